"""Where else each subterm of a goal occurs. A GRU is slow to learn that two terms are equal."""

import numpy as np
from numpy.typing import NDArray

from mmcore.models.holophrasm.tokens import Inputs, Sequences
from mmcore.support.arrays import Floats, Integers

MATCHES = 5
# The core multiplies a token's features by this.
_SCALE = 0.1
_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)

_Hashes = NDArray[np.uint64]


def matches(inputs: Inputs) -> Floats:
    """For each position of the bodies, these facts about the subterm that begins there.

    Its size, as a logarithm; whether it is a hypothesis; whether it is the last operand of one;
    whether it occurs in one; and whether it occurs again in its own goal.
    """
    contexts, bodies = inputs.contexts, inputs.bodies
    (known, known_sizes), (own, sizes) = _subterms(contexts), _subterms(bodies)
    known += _numbers(contexts).astype(np.uint64)
    goals = _numbers(bodies)
    asked = own + inputs.owners[goals].astype(np.uint64)
    _, kinds, counts = np.unique(
        own + goals.astype(np.uint64), return_inverse=True, return_counts=True
    )
    depths = np.rint(contexts.features[:, 0] / _SCALE)
    is_last = depths[(np.arange(len(known)) + known_sizes) % len(known)] == 0
    columns = (
        np.log(sizes) / 2,
        np.isin(asked, known[depths == 0]),
        np.isin(asked, known[(depths == 1) & is_last]),
        np.isin(asked, known),
        counts[kinds] > 1,
    )
    return np.stack(columns, 1, dtype=np.float32)


def _numbers(sequences: Sequences) -> Integers:
    """By position: the number of its sequence."""
    return np.repeat(np.arange(len(sequences)), np.diff(sequences.offsets))


def _subterms(sequences: Sequences) -> tuple[_Hashes, Integers]:
    """By position: a polynomial hash of the subterm that begins there, and its size."""
    count = len(sequences.tokens)
    degrees = np.rint(sequences.features[:, 1] / _SCALE).astype(np.int64)
    # A subterm ends at the first later place where one more term is finished than at its start.
    finished, places = np.append(0, np.cumsum(1 - degrees)), np.arange(count + 1)
    keys = (finished - finished.min()) * len(places) + places
    ordered = np.sort(keys)
    ends = ordered[ordered.searchsorted(keys[:-1] + len(places))] % len(places)

    def powers(base: int) -> _Hashes:
        return np.full(count, base, np.uint64).cumprod()

    sums = np.append(
        np.uint64(0), (powers(_BASE) * (sequences.tokens + 1).astype(np.uint64)).cumsum()
    )
    hashes = (sums[ends] - sums[:-1]) * powers(_INVERSE) * np.uint64(_BASE)
    return hashes, ends - places[:-1]
