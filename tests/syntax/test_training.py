import dataclasses

import numpy as np
import pytest

from mmcore.syntax import Settings
from mmcore.syntax import _english as english
from mmcore.syntax._backend import NumpyBackend, TorchBackend
from mmcore.syntax._corpus import Corpus
from mmcore.syntax._dataset import Dataset
from mmcore.syntax._evaluation import evaluate
from mmcore.syntax._settings import ARCHITECTURES, Cell
from mmcore.syntax._training import Experiment, advance, start


def experiment(settings, architecture="gru-attention", **changes):
    settings = dataclasses.replace(settings, **changes)
    dataset = Dataset.of(english.generate("agreement", settings))
    return Experiment(Cell("agreement", architecture), settings, dataset)


def train(experiment, seeds, backend=None):
    checkpoints = [start(experiment, seed) for seed in seeds]
    for _ in range(experiment.settings.windows):
        checkpoints = advance(experiment, checkpoints, backend or NumpyBackend())
    return checkpoints


def assert_alike(one, other):
    assert one.losses == pytest.approx(other.losses, rel=1e-5)
    for name, weight in one.best.items():
        np.testing.assert_allclose(weight, other.best[name], atol=1e-5, err_msg=name)


@pytest.mark.parametrize(
    ("architecture", "attention"),
    [*((name, "position") for name in ARCHITECTURES), ("gru-attention", "content")],
)
def test_a_seed_in_a_stack_equals_that_seed_alone(tiny, architecture, attention):
    trial = experiment(tiny, architecture, attention=attention)
    stacked = train(trial, [0, 1, 2])
    for checkpoint in stacked:
        assert_alike(checkpoint, *train(trial, [checkpoint.seed]))
    assert len({checkpoint.losses for checkpoint in stacked}) == 3


def test_the_gpu_code_trains_and_scores_alike_when_run_on_a_cpu(tiny):
    trial, backend = experiment(tiny), TorchBackend("cpu")
    for one, other in zip(train(trial, [0, 1]), train(trial, [0, 1], backend), strict=True):
        assert_alike(one, other)
    assert evaluate(trial, one, backend) == evaluate(trial, one, NumpyBackend())


def test_the_window_of_least_loss_is_kept(tiny):
    trial = experiment(tiny)
    [first] = advance(trial, [start(trial, 0)], NumpyBackend())
    [better] = advance(trial, [first._replace(losses=(100.0,))], NumpyBackend())
    [worse] = advance(trial, [first._replace(losses=(0.0,))], NumpyBackend())
    assert better.best is better.latest
    assert worse.best is first.best


def test_a_network_learns_a_few_sentences_and_is_scored_for_it():
    sentences = ["my yak can eat", "the newt will swim", "her raven near my yak could read"]
    examples = [
        task(tuple(sentence.split()))
        for sentence in sentences
        for task in (english.identity, english.question)
    ]
    unseen = [english.question(("my", "zebra", "who", "can", "eat", "would", "wait"))]
    trial = Experiment(
        Cell("few", "gru-attention"),
        Settings(size=24, batches=400, window=200, rate=0.02, dropout=0),
        Dataset.of(Corpus(examples, examples, unseen)),
    )
    scores = evaluate(trial, *train(trial, [0]), NumpyBackend())
    assert (scores["test_exact"], scores["generalisation_exact"]) == (1, 0)


def test_the_rates_are_the_papers_unless_one_is_given():
    rates = [Cell("x", name).rate(Settings()) for name in ARCHITECTURES]
    assert rates == [0.001, 0.001, 0.01, 0.01, 0.01, 0.01]
    assert Cell("x", "srn").rate(Settings(rate=0.5)) == 0.5
