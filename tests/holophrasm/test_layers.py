"""The layers against plain PyTorch, and the core's stand-ins against the layers."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import mmcore
from mmcore import _core
from mmcore.models.holophrasm import native
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.inference import FrozenNetworks
from mmcore.models.holophrasm.layers import Gru, GruInput, Memory, attend
from mmcore.models.holophrasm.model import Holophrasm, Tokenizer
from mmcore.training.holophrasm import objectives
from mmcore.training.holophrasm.payoff import PayoffObjective
from mmcore.training.holophrasm.presets import NETWORKS, PRESETS
from mmcore.training.holophrasm.steps import TrainingSteps


@pytest.fixture(scope="module")
def database(propositional):
    return mmcore.Database(propositional)


def random_model(database, architecture):
    keys = _core.Vocabulary.keys(database._core), _core.Terms(database._core).rule_keys()[:9]
    model, generator = Holophrasm(architecture, *keys), torch.Generator().manual_seed(0)
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.1, generator=generator)
    return model


@pytest.mark.parametrize("reverse", [False, True])
def test_a_batch_of_sequences_equals_each_one_alone(reverse):
    torch.manual_seed(0)
    offsets = np.cumsum([0, 3, 1, 9, 9, 4, 2, 17])
    gru, vectors, initial = Gru(5, 6, reverse=reverse), torch.randn(45, 5), torch.randn(7, 6)
    states, ends = gru(GruInput.of_states(vectors, offsets), initial)
    for number, part in enumerate(map(slice, offsets, offsets[1:])):
        order = [0] if reverse else []
        expected, end = gru.units(vectors[part].flip(order), initial[number, None])
        torch.testing.assert_close((states[part], ends[number]), (expected.flip(order), end[0]))


def test_attention_reads_its_own_context_and_body():
    torch.manual_seed(0)
    spans = np.array([[0, 2, 5, 9], [2, 5, 9, 10]])
    memory = Memory(torch.randn(10, 4), np.arange(10) % 3, spans)
    queries, prompts = torch.randn(6, 4), np.array([1, 0, 1])
    averages, shares = attend(queries, np.array([0, 1, 4, 6]), prompts, memory, 3)
    for row, (a, b, c, d) in enumerate(spans[[1, 0, 0, 0, 1, 1]]):
        places = np.r_[a:b, c:d]
        weights = (memory.vectors[places] @ queries[row]).softmax(0)
        by_token = torch.stack([weights[places % 3 == token].sum() for token in range(3)])
        torch.testing.assert_close(averages[row], weights @ memory.vectors[places])
        torch.testing.assert_close(shares[row], by_token)


@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize("name", ["tiny", "paper"])
def test_autograd_reaches_every_weight(database, name, network):
    preset, steps = PRESETS[name], TrainingSteps(database, "train")
    model = random_model(database, preset.architecture)
    guide = NetworkGuide.of(FrozenNetworks(model), database)
    objective = {
        "relevance": objectives.RelevanceObjective(model, guide.tokenizer, preset, steps),
        "generative": objectives.GenerativeObjective(model, guide.tokenizer, preset),
        "payoff": PayoffObjective(model, guide, preset),
    }[network]
    random = np.random.default_rng(0)
    costs = objective.batch(steps, objective.epoch(steps, random)[:23], random)().costs
    weights = [weight for weight in objective.network.parameters() if weight.numel()]
    assert costs.std() > 0
    assert all(gradient.any() for gradient in torch.autograd.grad(costs.sum(), weights))


@pytest.mark.parametrize(
    ("preset", "is_summed"),
    [(PRESETS["paper"], True), (PRESETS["tiny"], False)],
)
def test_only_the_papers_generative_loss_is_summed_over_tokens(database, preset, is_summed):
    model, steps = random_model(database, preset.architecture), TrainingSteps(database, "train")
    objective = objectives.GenerativeObjective(model, Tokenizer(model, database), preset)
    chosen = np.flatnonzero(steps.have_values)
    loss = objective.batch(steps, chosen, np.random.default_rng(0))()
    assert len(loss.costs) > len(chosen)
    divisor = len(chosen) if is_summed else len(loss.costs)
    torch.testing.assert_close(loss.value(), loss.costs.sum() / divisor)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", ["tiny", "paper"])
def test_a_guide_on_a_gpu_equals_one_on_the_cpu(database, name, monkeypatch):
    # By default cuDNN rounds a product's factors to ten bits.
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    model = random_model(database, PRESETS[name].architecture)
    guides = [NetworkGuide.of(FrozenNetworks(model.to(at)), database) for at in ("cpu", "cuda")]
    test_the_cores_encoders_equal_pytorchs(database, guides)
    test_the_cores_beam_search_equals_pytorchs(database, guides)


@pytest.fixture(params=[("tiny", 1), ("tiny", 2), ("paper", 2)], ids=str)
def guides(request, database, monkeypatch):
    """One model as a guide with the core's stand-ins, and as one without."""
    name, depth = request.param
    model = random_model(database, replace(PRESETS[name].architecture, layers=depth))
    assert native.can_run(model)
    with_stand_ins = NetworkGuide.of(FrozenNetworks(model), database, beam=3)
    monkeypatch.setattr(native, "can_run", lambda _: False)
    return with_stand_ins, NetworkGuide.of(FrozenNetworks(model), database, beam=3)


def test_the_cores_encoders_equal_pytorchs(database, guides):
    steps = TrainingSteps(database, "train")
    # The second batch finds some of its hypotheses in the cache.
    for chosen in np.arange(len(steps) // 2), np.arange(len(steps))[::-1]:
        goals, viable = steps.goals(chosen), mmcore.Ragged(*steps.corpus.viable(chosen))
        np.testing.assert_allclose(*(guide.payoffs(goals) for guide in guides), atol=1e-5)
        np.testing.assert_allclose(*(guide.theorems(goals, viable) for guide in guides), atol=1e-3)


def test_the_cores_beam_search_equals_pytorchs(database, guides):
    steps = TrainingSteps(database, "train")
    chosen = np.flatnonzero(steps.have_values)[:12]
    known = mmcore.Ragged(*steps.corpus.constrained(chosen, steps.lemmas[chosen]))
    (questions, scores, values), expected = (
        guide.propose(steps.theorems[chosen], steps.lemmas[chosen], known) for guide in guides
    )
    assert len(questions) >= 12 and np.array_equal(questions, expected[0])
    np.testing.assert_allclose(scores, expected[1], atol=1e-3)
    assert np.array_equal(values.values, expected[2].values)
