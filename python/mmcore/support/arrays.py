"""The array types in which batches cross the boundary."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]


def integers(values: ArrayLike) -> Integers:
    """`values` as a flat array. Fractions are refused, not rounded."""
    array = np.asarray(values).ravel()
    return array.astype(np.int64, casting="same_kind" if array.size else "unsafe", copy=False)


@dataclass(frozen=True, eq=False)
class Ragged:
    """Rows of integers of different lengths: row `i` is `values[offsets[i] : offsets[i + 1]]`."""

    values: Integers
    offsets: Integers

    @classmethod
    def from_rows(cls, rows: Iterable[ArrayLike]) -> "Ragged":
        arrays = [integers(row) for row in rows]
        offsets = np.cumsum([0, *map(len, arrays)], dtype=np.int64)
        return cls(np.concatenate([integers([]), *arrays]), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Integers:
        row = range(len(self))[index]
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    def __iter__(self) -> Iterator[Integers]:
        return (self[row] for row in range(len(self)))

    def owners(self) -> Integers:
        """For each value, the number of its row."""
        return np.repeat(np.arange(len(self), dtype=np.int64), np.diff(self.offsets))
