import dataclasses

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from mmcore import Error
from mmcore.syntax import Architecture, Output, Settings, report
from mmcore.syntax import _english as english
from mmcore.syntax._architectures import ARCHITECTURES, PAPER
from mmcore.syntax._corpus import Corpus
from mmcore.syntax._dataset import Dataset
from mmcore.syntax._evaluation import evaluate
from mmcore.syntax._folder import Folder
from mmcore.syntax._settings import Condition
from mmcore.syntax._training import Experiment, first_checkpoint, train_window


def experiment(settings, architecture="gru-attention", **changes):
    settings = dataclasses.replace(settings, **changes)
    dataset = Dataset.of(english.generate("agreement", settings))
    return Experiment(Condition("agreement", architecture), settings, dataset)


def train(experiment, seeds, device="cpu"):
    checkpoints = [first_checkpoint(experiment, seed) for seed in seeds]
    for _ in range(experiment.settings.windows):
        checkpoints = train_window(experiment, checkpoints, device)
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


class BagOfWords(torch.nn.Module):
    def __init__(self, config):
        super().__init__()
        self.embedding = torch.nn.Embedding(config.words, config.size)
        self.output = torch.nn.Linear(config.size, config.words)

    def forward(self, batch):
        encodings = self.embedding(batch.sources).mean(1)
        return Output(self.output(encodings[:, None] * batch.dropout), encodings)


@pytest.mark.parametrize("stack", [1, 2])
def test_a_users_architecture_needs_only_a_forward_pass(sweep, tmp_path, stack):
    bag = Architecture("bag", BagOfWords)
    folder = Folder(sweep(tmp_path, architectures=[bag, "gru"], seeds=2, stack=stack))
    assert "| bag " in report(tmp_path).read_text()
    assert set(folder.scores()["agreement", "bag"]) == {0, 1}
    losses = load_file(tmp_path / "networks/agreement/bag/0.safetensors")["losses"]
    assert losses[-1] < losses[0]


@pytest.mark.parametrize(("name", "cause"), [("gru", "another"), ("../up", "cannot name")])
def test_a_users_architecture_needs_a_name_of_its_own(sweep, tmp_path, name, cause):
    with pytest.raises(Error, match=cause):
        sweep(tmp_path, architectures=[Architecture(name, BagOfWords)])


def test_the_authors_content_attention_has_their_rate_and_first_weights(tiny):
    trial = experiment(tiny, attention="authors-content", size=64)
    score = first_checkpoint(trial, 0).best["attention.score.weight"]
    assert trial.rate == 0.005 and 0.9 < np.abs(score).max() <= 1


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_replayed_step_equals_a_plain_one(tiny, architecture):
    trial = experiment(tiny, architecture)
    for replayed in train(trial, [0, 1], "cuda"):
        assert_alike(replayed, *train(trial, [replayed.seed]))


def test_the_window_of_least_loss_is_kept(tiny):
    trial = experiment(tiny)
    [first] = train_window(trial, [first_checkpoint(trial, 0)], "cpu")
    [better] = train_window(trial, [first._replace(losses=(100.0,))], "cpu")
    [worse] = train_window(trial, [first._replace(losses=(0.0,))], "cpu")
    assert better.best is better.latest
    assert worse.best is first.best


@pytest.mark.parametrize(
    ("architecture", "optimiser"), [("gru-attention", "sgd"), ("tree-gru", "adam")]
)
def test_a_network_learns_a_few_sentences_and_is_scored_for_it(architecture, optimiser):
    sentences = ["my yak can eat", "the newt will swim", "her raven near my yak could read"]
    examples = [
        task(tuple(sentence.split()))
        for sentence in sentences
        for task in (english.identity, english.question)
    ]
    unseen = [english.question(("my", "zebra", "who", "can", "eat", "would", "wait"))]
    trial = Experiment(
        Condition("few", architecture),
        Settings(size=24, batches=400, window=200, rate=0.02, dropout=0, optimiser=optimiser),
        Dataset.of(Corpus(examples, examples, unseen)),
    )
    scores = evaluate(trial, *train(trial, [0]), "cpu")
    assert (scores["test_exact"], scores["generalisation_exact"]) == (1, 0)


def test_the_rates_are_the_papers_unless_one_is_given(tiny):
    rates = [experiment(tiny, each.name).rate for each in PAPER]
    assert rates == [0.001, 0.001, 0.01, 0.01, 0.01, 0.01]
    assert experiment(tiny, "srn", rate=0.5).rate == 0.5
