"""The array library that the networks run on: NumPy on a CPU, PyTorch on a GPU.

A batch has five rows, so the time goes into small products and into the cost of each call. On a
CPU the core does the wide products, and NumPy's calls cost half of PyTorch's. The layers keep to
the operations that the two libraries spell alike, reached through `Backend.xp`; this module holds
the rest.
"""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mmcore import _core

Array: TypeAlias = Any
"""A NumPy array or a PyTorch tensor, as the backend has it."""


class Backend(Protocol):
    xp: Any

    def put(self, array: NDArray[Any]) -> Array:
        """A copy of `array` on this backend."""

    def get(self, array: Array) -> NDArray[Any]:
        """A copy of `array` in NumPy."""

    def add_product(self, out: Array, rows: Array, weight: Array) -> None:
        """Add (seeds, rows, in) by (seeds, gates, in, out) to `out`, which is in C order."""

    def times_transposed(self, rows: Array, weight: Array) -> Array:
        """(seeds, gates, rows, out) by (seeds, gates, in, out), summed to (seeds, rows, in)."""


def backend_for(device: str) -> Backend:
    return NumpyBackend() if device == "cpu" else TorchBackend(device)


class NumpyBackend:
    xp: Any = np

    def put(self, array: NDArray[Any]) -> Array:
        return array.copy()

    def get(self, array: Array) -> NDArray[Any]:
        return np.array(array)

    def add_product(self, out: Array, rows: Array, weight: Array) -> None:
        if _suits_core(weight):
            _core.add_products(out, np.ascontiguousarray(rows), np.ascontiguousarray(weight), False)
        else:
            out += rows[:, None] @ weight

    def times_transposed(self, rows: Array, weight: Array) -> Array:
        if not _suits_core(weight):
            return (rows @ weight.swapaxes(2, 3)).sum(1)
        out = np.zeros((len(weight), rows.shape[2], weight.shape[2]), np.float32)
        _core.add_products(out, np.ascontiguousarray(rows), weight, True)
        return out


def _suits_core(weight: Array) -> bool:
    return bool(weight.dtype == np.float32 and weight.shape[3] % _core.WIDTH_STEP == 0)


class TorchBackend:
    def __init__(self, device: str) -> None:
        import torch

        self.xp: Any = torch
        self._device = device

    def put(self, array: NDArray[Any]) -> Array:
        return self.xp.tensor(array, device=self._device)

    def get(self, array: Array) -> NDArray[Any]:
        return np.array(array.cpu().numpy())

    def add_product(self, out: Array, rows: Array, weight: Array) -> None:
        out += rows[:, None] @ weight

    def times_transposed(self, rows: Array, weight: Array) -> Array:
        return (rows @ weight.swapaxes(2, 3)).sum(1)
