"""The array library that the networks run on: NumPy on a CPU, PyTorch on a GPU.

A batch has five rows, so the time goes into small products and into the cost of each call. On a
CPU NumPy does both in half of PyTorch's time. The layers keep to the operations that the two
libraries spell alike, reached through `Backend.xp`; this module holds the rest.
"""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = Any
"""A NumPy array or a PyTorch tensor, as the backend has it."""


class Backend(Protocol):
    xp: Any

    def put(self, array: NDArray[Any]) -> Array:
        """A copy of `array` on this backend."""

    def get(self, array: Array) -> NDArray[Any]:
        """A copy of `array` in NumPy."""

    def times_transposed(self, rows: Array, weight: Array) -> Array:
        """(seeds, gates, rows, out) by (seeds, gates, in, out), summed to (seeds, rows, in)."""


def backend_for(device: str) -> Backend:
    return NumpyBackend() if device == "cpu" else TorchBackend(device)


class NumpyBackend:
    xp: Any = np

    # OpenBLAS multiplies by a transposed matrix without first copying it only if the result has
    # at most 1,200 entries. Five rows by 128 columns qualify, and take a fifth of the time.
    _BLOCK = 128

    def put(self, array: NDArray[Any]) -> Array:
        return array.copy()

    def get(self, array: Array) -> NDArray[Any]:
        return np.array(array)

    def times_transposed(self, rows: Array, weight: Array) -> Array:
        seeds, gates, inputs, outputs = weight.shape
        block = inputs if inputs % self._BLOCK else self._BLOCK
        blocks = weight.reshape(seeds, gates, -1, block, outputs)
        product = rows[:, :, None] @ blocks.swapaxes(3, 4)  # (seeds, gates, blocks, rows, block)
        total = product[:, 0] if gates == 1 else product.sum(1)
        return total.swapaxes(1, 2).reshape(seeds, -1, inputs)


class TorchBackend:
    def __init__(self, device: str) -> None:
        import torch

        self.xp: Any = torch
        self._device = device

    def put(self, array: NDArray[Any]) -> Array:
        return self.xp.tensor(array, device=self._device)

    def get(self, array: Array) -> NDArray[Any]:
        return np.array(array.cpu().numpy())

    def times_transposed(self, rows: Array, weight: Array) -> Array:
        return (rows @ weight.swapaxes(2, 3)).sum(1)
