"""The core's recurrence and attention against PyTorch's own, through whole networks."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import mmcore
from mmcore import _core
from mmcore.models.holophrasm import layers
from mmcore.models.holophrasm.guide import Advisor
from mmcore.models.holophrasm.lessons import GenerativeLesson, PayoffLesson, RelevanceLesson
from mmcore.models.holophrasm.model import Holophrasm
from mmcore.models.holophrasm.presets import NETWORKS, PRESETS
from mmcore.models.holophrasm.steps import Steps


def advisor_for(database, preset):
    keys = _core.Vocabulary.keys(database._core), _core.Terms(database._core).rule_keys()[:9]
    model = Holophrasm(preset.architecture, *keys)
    generator = torch.Generator().manual_seed(0)
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.1, generator=generator)
    advisor = Advisor(model, database)
    advisor.prepare(len(database.labels))
    return advisor


@pytest.fixture(scope="module")
def database(propositional):
    return mmcore.Database(propositional)


@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize("name", ["tiny", "paper"])
def test_costs_and_gradients_equal_pytorchs(database, monkeypatch, name, network):
    preset = PRESETS[name]
    advisor, steps = advisor_for(database, preset), Steps(database, "train")
    lesson = {
        "relevance": RelevanceLesson(advisor.model, advisor.reader, preset, steps),
        "generative": GenerativeLesson(advisor.model, advisor.reader, preset),
        "payoff": PayoffLesson(advisor, preset),
    }[network]
    random = np.random.default_rng(0)
    batch = lesson.batch(steps, lesson.epoch(steps, random)[:23], random)
    weights = [weight for weight in lesson.network.parameters() if weight.numel()]

    def outcome():
        costs = batch().costs
        return costs, torch.autograd.grad(costs.sum(), weights)

    costs, gradients = native = outcome()
    monkeypatch.setattr(layers, "is_native", lambda _: False)
    torch.testing.assert_close(native, outcome(), atol=1e-3, rtol=1e-3)
    assert costs.std() > 0 and all(gradient.any() for gradient in gradients)


@pytest.mark.parametrize("depth", [1, 2])
def test_remembered_hypotheses_change_no_answer(database, depth):
    preset = PRESETS["tiny"]
    preset = replace(preset, architecture=replace(preset.architecture, layers=depth))
    advisor, steps = advisor_for(database, preset), Steps(database, "train")
    expected = advisor.payoffs(steps.goals(np.arange(len(steps))))
    advisor.model.freeze()
    for chosen in np.arange(len(steps) // 2), np.arange(len(steps))[::-1]:
        np.testing.assert_allclose(
            advisor.payoffs(steps.goals(chosen)), expected[chosen], atol=1e-5
        )


@pytest.mark.parametrize("name", ["tiny", "paper"])
def test_the_cores_beam_search_equals_pytorchs(database, monkeypatch, name):
    steps = Steps(database, "train")
    chosen = np.flatnonzero(steps.are_generated)[:12]
    rules = steps.rules[chosen]
    known = mmcore.Ragged(*steps.corpus.constrained(chosen, rules))
    question = steps.theorems[chosen], rules, known, 3
    questions, scores, values = advisor_for(database, PRESETS[name]).proposals(*question)
    monkeypatch.setattr(layers, "is_native", lambda tensor: False)
    expected = advisor_for(database, PRESETS[name]).proposals(*question)
    assert len(questions) >= 12 and np.array_equal(questions, expected[0])
    np.testing.assert_allclose(scores, expected[1], atol=1e-3)
    assert np.array_equal(values.values, expected[2].values)
