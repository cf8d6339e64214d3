"""The bidirectional GRU with which each network reads hypotheses and then a body."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from mmcore.models.holophrasm.layers import Feed, Gru, Memory, select
from mmcore.models.holophrasm.presets import Architecture
from mmcore.models.holophrasm.tokens import FEATURES, Inputs, Sequences, distinct
from mmcore.support.arrays import Integers

# How many theorems' hypotheses a frozen encoder remembers. A search has at most 64 in progress.
REMEMBERED = 256


def embedded(embedding: nn.Embedding, sequences: Sequences) -> Feed:
    tokens, rows = distinct(sequences.tokens)
    return Feed(select(embedding.weight, tokens), rows, sequences.features, sequences.offsets)


def stacked(states: Tensor, offsets: Integers) -> Feed:
    """The input of a layer above the first."""
    return Feed(states, np.arange(len(states)), np.empty((len(states), 0), np.float32), offsets)


@dataclass(frozen=True, eq=False)
class Reading:
    """The states for one section of a batch."""

    states: tuple[Tensor, Tensor]
    """By direction and position, in the top layer."""
    ends: Tensor
    """By sequence, layer and direction."""

    @classmethod
    def joined(cls, parts: Sequence["Reading"]) -> Self:
        forward, backward = (torch.cat([part.states[way] for part in parts]) for way in (0, 1))
        return cls((forward, backward), torch.cat([part.ends for part in parts]))


@dataclass(frozen=True, eq=False)
class Encoding:
    inputs: Inputs
    context: Reading
    body: Reading
    summary: Tensor
    """By example: where the two directions of the top layer ended."""

    def memory(self) -> Memory:
        """The sum of the two directions at each position."""
        contexts, bodies, owners = self.inputs.contexts, self.inputs.bodies, self.inputs.owners
        starts, places = contexts.offsets, bodies.offsets + len(contexts.tokens)
        return Memory(
            torch.cat([torch.add(*self.context.states), torch.add(*self.body.states)]),
            np.concatenate([contexts.tokens, bodies.tokens]),
            np.stack([starts[owners], starts[owners + 1], places[:-1], places[1:]], 1),
        )


class Section(nn.Module):
    """The weights for one section of the input, by layer."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        sizes = [width + FEATURES] + [2 * width] * (architecture.layers - 1)
        self.rightward = nn.ModuleList(Gru(size, width) for size in sizes)
        self.leftward = nn.ModuleList(Gru(size, width, reverse=True) for size in sizes)

    def forward(self, feed: Feed, initial: Tensor) -> Reading:
        ends = []
        for layer, (rightward, leftward) in enumerate(
            zip(self.rightward, self.leftward, strict=True)
        ):
            right, right_end = rightward(feed, initial[:, layer, 0])
            left, left_end = leftward(feed, initial[:, layer, 1])
            ends.append(torch.stack([right_end, left_end], 1))
            if layer + 1 < len(self.rightward):
                feed = stacked(torch.cat([right, left], 1), feed.offsets)
        return Reading((right, left), torch.stack(ends, 1))


class Encoder(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.context, self.body = Section(architecture), Section(architecture)
        self.remembered: dict[int, Reading] | None = None
        """By theorem. Make it a dictionary once the weights have stopped changing."""

    def forward(self, embedding: nn.Embedding, inputs: Inputs) -> Encoding:
        if not self.architecture.shares_contexts:
            return self._read_as_one(embedding, inputs)
        if self.remembered is None:
            context = self._read_contexts(embedding, inputs.contexts)
        else:
            context = self._recall(embedding, inputs, self.remembered)
        body = self.body(embedded(embedding, inputs.bodies), select(context.ends, inputs.owners))
        return Encoding(inputs, context, body, body.ends[:, -1].flatten(1))

    def _read_contexts(self, embedding: nn.Embedding, contexts: Sequences) -> Reading:
        shape = len(contexts), self.architecture.layers, 2, self.architecture.width
        feed, initial = embedded(embedding, contexts), embedding.weight.new_zeros(shape)
        reading: Reading = self.context(feed, initial)
        return reading

    def _recall(
        self, embedding: nn.Embedding, inputs: Inputs, known: dict[int, Reading]
    ) -> Reading:
        theorems = inputs.theorems.tolist()
        found = {theorem: part for theorem in theorems if (part := known.get(theorem))}
        if missing := [row for row, theorem in enumerate(theorems) if theorem not in found]:
            contexts = inputs.contexts.take(np.array(missing))
            read, lengths = self._read_contexts(embedding, contexts), np.diff(contexts.offsets)
            rights, lefts = (torch.split(states, lengths.tolist()) for states in read.states)
            for row, right, left, ends in zip(missing, rights, lefts, read.ends, strict=True):
                found[theorems[row]] = Reading((right, left), ends[None])
            if len(known) > REMEMBERED:
                known.clear()
            known.update(found)
        return Reading.joined([found[theorem] for theorem in theorems])

    def _read_as_one(self, embedding: nn.Embedding, inputs: Inputs) -> Encoding:
        """Each body has a context of its own, and the leftward direction starts from the body."""
        context, body = embedded(embedding, inputs.contexts), embedded(embedding, inputs.bodies)
        zeros = embedding.weight.new_zeros(len(inputs.bodies), self.architecture.width)
        for layer in range(self.architecture.layers):
            context_right, middle = self.context.rightward[layer](context, zeros)
            body_right, right_end = self.body.rightward[layer](body, middle)
            body_left, middle = self.body.leftward[layer](body, zeros)
            context_left, left_end = self.context.leftward[layer](context, middle)
            context = stacked(torch.cat([context_right, context_left], 1), context.offsets)
            body = stacked(torch.cat([body_right, body_left], 1), body.offsets)
        ends = torch.stack([right_end, left_end], 1)[:, None]
        readings = (
            Reading((context_right, context_left), ends),
            Reading((body_right, body_left), ends),
        )
        return Encoding(inputs, *readings, ends.flatten(1))
