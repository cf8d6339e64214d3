"""Recurrence and attention over sequences of different lengths.

A batch holds its sequences one after another, without padding, and a *position* is a place in that
long row. Indices are worked out in NumPy, so a GPU never has to report a shape back.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from mmcore.models.holophrasm.tokens import Sequences
from mmcore.support.arrays import Floats, Integers

# A block of time steps ends when no more than this share of its sequences is still running.
BLOCK_SHARE = 0.75
# About how many sequences attend together. They are padded to the longest prompt among them.
ATTENTION_GROUP = 32


def beside(tensor: Tensor, array: ArrayLike) -> Tensor:
    """`array` as a tensor on the device of `tensor`."""
    return torch.as_tensor(array, device=tensor.device)


def select(tensor: Tensor, rows: Integers) -> Tensor:
    """`tensor[rows]`, with a gradient that is quicker to compute on a CPU."""
    return torch.unflatten(tensor.index_select(0, beside(tensor, rows.ravel())), 0, rows.shape)


@dataclass(frozen=True, eq=False)
class GruInput:
    """At position `i`, a recurrent layer reads `vectors[rows[i]]` and then `features[i]`."""

    vectors: Tensor
    rows: Integers
    features: Floats
    offsets: Integers
    """Where each sequence starts, and where the last ends. No sequence is empty."""

    @classmethod
    def of_tokens(cls, embedding: nn.Embedding, sequences: Sequences) -> "GruInput":
        return cls(embedding.weight, sequences.tokens, sequences.features, sequences.offsets)

    @classmethod
    def of_states(cls, states: Tensor, offsets: Integers) -> "GruInput":
        """The input of a layer above the first."""
        return cls(states, np.arange(len(states)), np.empty((len(states), 0), np.float32), offsets)

    def last_positions(self, reverse: bool) -> Integers:
        return self.offsets[:-1] if reverse else self.offsets[1:] - 1


class Gru(nn.Module):
    """One direction of one layer: `torch.nn.GRU`, fed a few padded blocks of time steps.

    Padding the whole batch would waste most of the work. A `PackedSequence` wastes none, but on a
    CPU its backward pass fills a gradient of the whole batch at every time step.
    """

    def __init__(self, inputs: int, width: int, *, reverse: bool = False) -> None:
        super().__init__()
        self.units = nn.GRU(inputs, width)
        self.reverse = reverse

    def forward(self, inputs: GruInput, initial: Tensor) -> tuple[Tensor, Tensor]:
        """From `initial` [sequences, width]: the state at each position, and each one's last."""
        lengths = np.diff(inputs.offsets)
        order = np.argsort(-lengths, kind="stable")
        blocks = list(_blocks(lengths[order], inputs.offsets[order], self.reverse))
        positions = np.concatenate([block.ravel() for block in blocks])
        # Padding reads position -1. It comes after a sequence's end, so it changes no real state.
        features = beside(initial, inputs.features[positions])
        padded = torch.cat([select(inputs.vectors, inputs.rows[positions]), features], 1)

        state = select(initial, order)[None]
        outputs = []
        parts = torch.split(padded, [block.size for block in blocks])
        for block, part in zip(blocks, parts, strict=True):
            output, state = self.units(
                torch.unflatten(part, 0, block.shape), state[:, : block.shape[1]]
            )
            outputs.append(output.flatten(0, 1))
        # Sorting puts the padding first, and then the positions in their own order.
        states = select(torch.cat(outputs), positions.argsort()[-len(inputs.rows) :])
        return states, select(states, inputs.last_positions(self.reverse))


def _blocks(lengths: Integers, starts: Integers, reverse: bool) -> Iterator[Integers]:
    """The positions to read, as arrays [time steps, sequences still running], with -1 to pad.

    The sequences must come longest first.
    """
    first = 0
    while running := np.count_nonzero(lengths > first):
        lengths = lengths[:running]
        starts = starts[:running]
        steps = np.arange(first, lengths[int(BLOCK_SHARE * running)])[:, None]
        yield np.where(steps < lengths, starts + (lengths - 1 - steps if reverse else steps), -1)
        first += len(steps)


@dataclass(frozen=True, eq=False)
class Memory:
    """What the decoder attends to: the encoder's output for a batch of prompts."""

    vectors: Tensor  # [positions, width]
    tokens: Integers  # [positions]
    spans: Integers  # [prompts, 4] the start and end of its context, and then of its body


def attend(
    queries: Tensor, offsets: Integers, prompts: Integers, memory: Memory, tokens: int
) -> tuple[Tensor, Tensor]:
    """Dot-product attention. The queries from `offsets[i]` to `offsets[i + 1]` read `prompts[i]`.

    For each query this gives the weighted average of what it reads [queries, width], and the weight
    that falls on each token [queries, tokens].
    """
    spans = memory.spans[prompts]
    context_sizes = spans[:, 1] - spans[:, 0]
    sizes = context_sizes + spans[:, 3] - spans[:, 2]
    groups = np.array_split(sizes.argsort(kind="stable"), math.ceil(len(sizes) / ATTENTION_GROUP))
    averages = []
    weights = []
    targets = []
    order = []
    for group in groups:
        # Shapes: G sequences, each padded to Q queries and P positions of the memory.
        along = np.arange(sizes[group].max())
        past_context, is_read = along - context_sizes[group, None], along < sizes[group, None]
        places = np.where(past_context < 0, spans[group, 1:2], spans[group, 2:3]) + past_context
        places = np.where(is_read, places, 0)  # [G, P]
        rows = offsets[group, None] + np.arange(np.diff(offsets)[group].max())  # [G, Q]
        is_asked = rows < offsets[group + 1, None]

        vectors = select(memory.vectors, places)  # [G, P, width]
        scores = select(queries, np.where(is_asked, rows, 0)) @ vectors.mT  # [G, Q, P]
        padded = scores.masked_fill(beside(scores, ~is_read[:, None]), -torch.inf).softmax(2)

        asked = np.flatnonzero(is_asked)
        owners = is_asked.nonzero()[0]
        averages.append(select((padded @ vectors).flatten(0, 1), asked))
        weights.append(select(padded.flatten(0, 1), asked).flatten())
        targets.append((tokens * rows[is_asked, None] + memory.tokens[places][owners]).ravel())
        order.append(rows[is_asked])

    shares = queries.new_zeros(len(queries) * tokens).scatter_add(
        0, beside(queries, np.concatenate(targets)), torch.cat(weights)
    )
    return select(torch.cat(averages), np.concatenate(order).argsort()), shares.view(-1, tokens)
