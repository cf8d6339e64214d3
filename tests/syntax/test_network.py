"""The networks against the same ones built from PyTorch's own cells, without padding."""

import numpy as np
import pytest
import torch
from torch.nn import functional

from mmcore.syntax import Settings
from mmcore.syntax._batches import dropout_factors, kept_entries
from mmcore.syntax._cells import GruCell, LstmCell, SrnCell
from mmcore.syntax._dataset import PADDING, START
from mmcore.syntax._network import Batch, NetworkConfig, Seq2Seq

CELLS = {SrnCell: torch.nn.RNNCell, GruCell: torch.nn.GRUCell, LstmCell: torch.nn.LSTMCell}
ROWS, SIZE, WORDS, LONGEST = 3, 6, 11, 7


def recur(cell, vector, state):
    values = cell.input.weight, cell.input.bias, cell.hidden.weight, cell.hidden.bias
    named = dict(zip(("weight_ih", "bias_ih", "weight_hh", "bias_hh"), values, strict=True))
    state = torch.func.functional_call(CELLS[type(cell)](SIZE, SIZE), named, (vector, state))
    return state, state[0] if isinstance(cell, LstmCell) else state


def attend(attention, kind, vector, hidden, memory):
    scores = attention.query(torch.cat([vector, hidden], 1))
    if kind == "position":
        memory = functional.pad(memory, (0, 0, 0, LONGEST - memory.shape[1]))
    else:
        scores = attention.score(torch.tanh(scores[:, None] + attention.key(memory)))[..., 0]
    average = torch.einsum("rp,rps->rs", scores.softmax(1), memory)
    return attention.merge(torch.cat([vector, average], 1))


def reference(network, kind, batch):
    state, states, logits = None, [], []
    for words in batch.sources.T:
        state, hidden = recur(network.encoder, network.source_embedding(words), state)
        states.append(hidden)
    words = torch.full([ROWS], START)
    for target, factors in zip(batch.targets.T, batch.dropout.unbind(1), strict=True):
        vector = network.target_embedding(words) * factors
        if kind:
            vector = attend(network.attention, kind, vector, hidden, torch.stack(states, 1))
        state, hidden = recur(network.decoder, vector.relu(), state)
        logits.append(network.output(hidden))
        words = target if batch.is_forced else logits[-1].argmax(1)
    return torch.stack(logits, 1), states[-1]


@pytest.mark.parametrize("is_forced", [False, True])
@pytest.mark.parametrize("kind", [None, "position", "content"])
@pytest.mark.parametrize("cell", CELLS)
def test_a_padded_batch_gets_the_outputs_of_pytorchs_cells(cell, kind, is_forced):
    torch.manual_seed(0)
    network = Seq2Seq(NetworkConfig(SIZE, WORDS, LONGEST, kind), cell, attends=kind is not None)
    sources, targets = (torch.randint(max(PADDING, START) + 1, WORDS, (ROWS, n)) for n in (4, 6))
    dropout = drawn_factors(ROWS, 6, Settings(size=SIZE))
    batch = Batch(sources, targets, dropout, torch.tensor(is_forced))
    padded = batch._replace(sources=functional.pad(sources, (0, 2), value=PADDING))
    torch.testing.assert_close(tuple(network(padded)), reference(network, kind, batch))


def drawn_factors(rows, steps, settings):
    is_kept = kept_entries(np.random.default_rng(0), rows, steps, settings)
    return dropout_factors(torch.tensor(is_kept), settings)


def test_dropout_keeps_the_mean():
    factors = drawn_factors(20, 20, Settings()).numpy()
    assert (factors == 0).mean() == pytest.approx(0.1, abs=0.005)
    assert factors.mean() == pytest.approx(1, abs=0.005)
