"""The hand-written passes against the same network built from PyTorch's layers and autograd."""

import numpy as np
import pytest
import torch
from torch.nn import functional

from mmcore.syntax._backend import NumpyBackend, TorchBackend
from mmcore.syntax._layers import Stack
from mmcore.syntax._network import Batch, Design, Network, dropout_factors, initial_weights

CELLS = {"srn": torch.nn.RNNCell, "gru": torch.nn.GRUCell, "lstm": torch.nn.LSTMCell}
ROWS, WORDS, LONGEST, RATE = 3, 11, 7, 0.1


class Reference:
    """One network, with no stacking and no padding."""

    def __init__(self, design, weights):
        self.design = design
        self.weights = {name: torch.tensor(w, requires_grad=True) for name, w in weights.items()}
        self.cell = CELLS[design.unit](design.size, design.size)

    def affine(self, name):
        weight = self.weights[f"{name}.weight"].transpose(1, 2).flatten(0, 1)
        return weight, self.weights[f"{name}.bias"].flatten()

    def linear(self, name, *inputs):
        return functional.linear(torch.cat(inputs, -1), *self.affine(name))

    def recur(self, name, vector, state):
        values = (*self.affine(f"{name}.input"), *self.affine(f"{name}.hidden"))
        named = dict(zip(("weight_ih", "bias_ih", "weight_hh", "bias_hh"), values, strict=True))
        state = torch.func.functional_call(self.cell, named, (vector, state))
        return state, state[0] if self.design.unit == "lstm" else state

    def attend(self, vector, hidden, memory):
        scores = self.linear("attention.query", vector, hidden)
        if self.design.attention == "position":
            memory = functional.pad(memory, (0, 0, 0, LONGEST - memory.shape[1]))
        else:
            match = torch.tanh(scores[:, None] + self.linear("attention.key", memory))
            scores = self.linear("attention.judge", match)[..., 0]
        average = torch.einsum("rp,rps->rs", scores.softmax(1), memory)
        return self.linear("attention.merge", vector, average)

    def run(self, sources, targets, dropout, forced):
        state, states = None, []
        for words in torch.tensor(sources):
            vector = self.weights["encoder.embedding.weight"][words]
            state, hidden = self.recur("encoder", vector, state)
            states.append(hidden)
        words, loss, outputs = torch.zeros(ROWS, dtype=torch.long), 0, []
        for target, factors in zip(torch.tensor(targets), torch.tensor(dropout), strict=True):
            vector = self.weights["decoder.embedding.weight"][words] * factors
            if self.design.attention:
                vector = self.attend(vector, hidden, torch.stack(states, 1))
            state, hidden = self.recur("decoder", vector.relu(), state)
            scores = self.linear("output", hidden)
            loss = loss + functional.cross_entropy(scores, target, reduction="sum")
            outputs.append(scores.argmax(1))
            words = target if forced else outputs[-1]
        return loss, torch.stack(outputs, 1), states[-1]


def setting(unit, attention, size):
    rng = np.random.default_rng(0)
    design = Design(unit, attention, size, WORDS, LONGEST)
    members = [
        {name: weight.astype(np.float64) for name, weight in initial_weights(design, rng).items()}
        for _ in range(2)
    ]
    batch = Batch(
        sources=rng.integers(WORDS, size=(5, 2, ROWS)),
        source_lengths=np.array([3, 5]),
        targets=rng.integers(WORDS, size=(6, 2, ROWS)),
        target_lengths=np.array([6, 4]),
        dropout=dropout_factors(rng, (6, 2, ROWS, size), 0.2).astype(np.float64),
        forced=np.array([True, False]),
    )
    return design, members, batch


def check_step(backend, design, members, batch):
    stack = Stack(backend, members, learning=True)
    losses = Network(design, stack).learn(batch, RATE)
    for seed, learnt in enumerate(stack.members()):
        reference = Reference(design, members[seed])
        read, written = batch.source_lengths[seed], batch.target_lengths[seed]
        loss, _, _ = reference.run(
            batch.sources[:read, seed],
            batch.targets[:written, seed],
            batch.dropout[:written, seed],
            batch.forced[seed],
        )
        loss.backward()
        assert losses[seed] == pytest.approx(loss.item())
        for name, weight in reference.weights.items():
            expected = (weight - RATE * weight.grad).detach().numpy()
            np.testing.assert_allclose(learnt[name], expected, rtol=0, atol=1e-10, err_msg=name)


backends = pytest.mark.parametrize(
    "backend", [NumpyBackend(), TorchBackend("cpu")], ids=["numpy", "torch"]
)
attentions = pytest.mark.parametrize("attention", [None, "position", "content"])
units = pytest.mark.parametrize("unit", CELLS)


@backends
@attentions
@units
def test_a_step_is_sgd_on_autograds_gradient(unit, attention, backend):
    check_step(backend, *setting(unit, attention, size=6))


@pytest.mark.parametrize("rows", [1, 4, 5, 11])
@pytest.mark.parametrize("inputs", [7, 256])
def test_the_cores_products_equal_numpys(rows, inputs):
    random, backend = np.random.default_rng(0), NumpyBackend()
    shapes = (2, rows, inputs), (2, 3, inputs, 256), (2, 3, rows, 256)
    left, weight, out = (random.standard_normal(shape, np.float32) for shape in shapes)
    back = (out @ weight.swapaxes(2, 3)).sum(1)
    np.testing.assert_allclose(backend.times_transposed(out, weight), back, atol=1e-3)
    expected = out + left[:, None] @ weight
    backend.add_product(out, left, weight)
    np.testing.assert_allclose(out, expected, atol=1e-3)


@backends
@attentions
@units
def test_answers_are_greedy_and_encodings_are_final_states(unit, attention, backend):
    design, members, batch = setting(unit, attention, size=6)
    network = Network(design, Stack(backend, members, learning=False))
    words, encodings = network.answer(batch.sources, batch.dropout)
    for seed, weights in enumerate(members):
        _, expected, final = Reference(design, weights).run(
            batch.sources[:, seed], batch.targets[:, seed], batch.dropout[:, seed], forced=False
        )
        assert words[seed].tolist() == expected.tolist()
        np.testing.assert_allclose(encodings[seed], final.detach().numpy(), atol=1e-12)


def test_dropout_keeps_the_mean():
    factors = dropout_factors(np.random.default_rng(0), (100_000,), 0.1)
    assert (factors == 0).mean() == pytest.approx(0.1, abs=0.005)
    assert factors.mean() == pytest.approx(1, abs=0.005)
