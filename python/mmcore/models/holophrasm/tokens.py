"""The batches of tokens that the core writes for the networks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mmcore.support.arrays import Floats, Integers, Ragged

# Each token has its depth, its degree, its parent's degree, and its place under the parent.
FEATURES = 4

CoreSequences = tuple[Integers, Floats, Integers]
CoreInputs = tuple[CoreSequences, CoreSequences, Integers]


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence `i` has the tokens and rows of features from `offsets[i]` to `offsets[i + 1]`."""

    tokens: Integers
    features: Floats
    offsets: Integers

    @classmethod
    def of(cls, arrays: CoreSequences) -> Self:
        tokens, features, offsets = arrays
        return cls(tokens, features.reshape(-1, FEATURES), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1


@dataclass(frozen=True, eq=False)
class Inputs:
    """Examples for an encoder. Each is a context, which is a theorem's hypotheses, and a body."""

    contexts: Sequences
    bodies: Sequences
    owners: Integers
    """For each body, the number of its context."""

    @classmethod
    def of(cls, arrays: CoreInputs) -> Self:
        contexts, bodies, owners = arrays
        return cls(Sequences.of(contexts), Sequences.of(bodies), owners)


def take(ragged: Ragged, rows: Integers) -> Ragged:
    """Some of the rows, in any order and any number of times."""
    starts, lengths = ragged.offsets[rows], ragged.offsets[rows + 1] - ragged.offsets[rows]
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
    places = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
    return Ragged(ragged.values[places], offsets)


def joined(parts: list[Ragged]) -> Ragged:
    lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
    return Ragged(np.concatenate([part.values for part in parts]), np.cumsum(lengths))


def distinct(values: Integers) -> tuple[Integers, Integers]:
    """What `np.unique` gives with its inverse, in linear time for numbers that are not large."""
    present = np.flatnonzero(np.bincount(values))
    ranks = np.empty(present[-1] + 1 if len(present) else 0, np.int64)
    ranks[present] = np.arange(len(present))
    return present, ranks[values]


def pair(ragged: Ragged) -> tuple[Integers, Integers]:
    """Rows as the core takes them."""
    return ragged.values, ragged.offsets
