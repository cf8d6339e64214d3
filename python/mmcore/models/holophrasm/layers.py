"""Recurrence and attention over rows of different lengths.

Each layer has two implementations, which the tests hold equal: the core's for the CPU, and one made
of PyTorch's own operations for any other device.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from mmcore import _core
from mmcore.support.arrays import Floats, Integers


def is_native(tensor: Tensor) -> bool:
    return tensor.is_cpu


@dataclass(frozen=True, eq=False)
class Feed:
    """The input of a recurrent layer: at position `i`, `vectors[rows[i]]` and `features[i]`."""

    vectors: Tensor
    rows: Integers
    features: Floats
    offsets: Integers


class Gru(nn.Module):
    """One direction of one layer."""

    def __init__(self, inputs: int, width: int, *, reverse: bool = False) -> None:
        super().__init__()
        self.units, self.reverse = nn.GRU(inputs, width), reverse

    def forward(self, feed: Feed, initial: Tensor) -> tuple[Tensor, Tensor]:
        """The state at each position, and each sequence's last."""
        states = self._native(feed, initial) if is_native(initial) else self._packed(feed, initial)
        ends = feed.offsets[:-1] if self.reverse else feed.offsets[1:] - 1
        return states, select(states, ends)

    def _native(self, feed: Feed, initial: Tensor) -> Tensor:
        inputs, recurrent, input_bias, recurrent_bias = self.units.parameters()
        count = feed.vectors.shape[1]
        table = nn.functional.linear(feed.vectors, inputs[:, :count], input_bias)
        weights = table, inputs[:, count:].T, recurrent.T, recurrent_bias, initial
        return _recur(feed, self.reverse, *weights)

    def _packed(self, feed: Feed, initial: Tensor) -> Tensor:
        offsets, device = torch.from_numpy(feed.offsets), initial.device
        steps = torch.arange(int(offsets.diff().max()))[:, None]
        places = offsets[1:] - 1 - steps if self.reverse else offsets[:-1] + steps
        packed = pack_padded_sequence(places.to(device), offsets.diff(), enforce_sorted=False)
        features = torch.from_numpy(feed.features).to(device)
        inputs = torch.cat([select(feed.vectors, feed.rows), features], 1)
        packed_states, _ = self.units(packed._replace(data=inputs[packed.data]), initial[None])
        states: Tensor = packed_states.data
        return states[packed.data.argsort()]


@dataclass(frozen=True, eq=False)
class Memory:
    """What a decoder attends to. Example `i` reads two stretches, which `spans[i]` bounds."""

    vectors: Tensor
    tokens: Integers
    spans: Integers


def attend(queries: Tensor, examples: Integers, memory: Memory, size: int) -> tuple[Tensor, Tensor]:
    """For each query: the average of what it reads, and the weight on each of `size` tokens."""
    if is_native(queries):
        layout = memory.spans[examples].ravel(), memory.tokens, size
        return _attend(layout, queries, memory.vectors)
    places = torch.arange(len(memory.tokens), device=queries.device)
    a, b, c, d = torch.from_numpy(memory.spans[examples]).to(queries.device).T[:, :, None]
    is_read = (a <= places) & (places < b) | (c <= places) & (places < d)
    weights = (queries @ memory.vectors.T).masked_fill(~is_read, -torch.inf).softmax(1)
    tokens = torch.from_numpy(memory.tokens).to(queries.device)
    shares = queries.new_zeros(len(queries), size).index_add(1, tokens, weights)
    return weights @ memory.vectors, shares


def select(tensor: Tensor, rows: Integers) -> Tensor:
    return tensor.index_select(0, torch.from_numpy(rows).to(tensor.device))


def _empty(*shape: int) -> Tensor:
    """NumPy asks for huge pages. Faults on small ones would cost as much as the arithmetic."""
    return torch.from_numpy(np.empty(shape, np.float32))


def flat(tensor: Tensor) -> Floats:
    """A view, if the tensor is contiguous."""
    return tensor.detach().contiguous().view(-1).numpy()


class _Gru(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, feed: Feed, reverse: bool, *weights: Tensor) -> Tensor:
        arrays = [flat(weight) for weight in weights]
        ctx.layer = arrays, feed.rows, feed.features.ravel(), feed.offsets, reverse
        ctx.shapes = [weight.shape for weight in weights]
        states = _empty(len(feed.rows), weights[-1].shape[1])
        gates = _empty(4 * states.numel() if any(w.requires_grad for w in weights) else 0)
        _core.gru_forward(ctx.layer, flat(states), flat(gates))
        ctx.save_for_backward(states, gates)
        return states

    @staticmethod
    def backward(ctx: Any, pull: Tensor) -> tuple[Tensor | None, ...]:
        states, gates = map(flat, ctx.saved_tensors)
        gradients = [torch.zeros(shape) for shape in ctx.shapes]
        _core.gru_backward(ctx.layer, states, gates, flat(pull), list(map(flat, gradients)))
        return None, None, *gradients


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, layout: tuple[Integers, Integers, int], queries: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        ctx.layer = flat(queries), flat(memory), *layout
        ctx.shapes = queries.shape, memory.shape
        averages, shares = torch.zeros(queries.shape), torch.zeros(len(queries), layout[2])
        _core.attention_forward(ctx.layer, flat(averages), flat(shares))
        return averages, shares

    @staticmethod
    def backward(ctx: Any, *pulls: Tensor) -> tuple[None, Tensor, Tensor]:
        (averages, shares), (queries, memory) = map(flat, pulls), map(torch.zeros, ctx.shapes)
        _core.attention_backward(ctx.layer, averages, shares, flat(queries), flat(memory))
        return None, queries, memory


_recur: Callable[..., Tensor] = _Gru.apply
_attend: Callable[..., tuple[Tensor, Tensor]] = _Attention.apply
