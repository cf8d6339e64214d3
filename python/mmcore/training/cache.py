"""Arrays that are slow to make, kept on disk from one epoch to the next."""

import threading
from collections.abc import Callable, Hashable
from typing import IO, Any

import safetensors.numpy
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


class Cache:
    """It fills `file`, which must be empty and unbuffered. Threads may share it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._lock = file, threading.Lock()
        self._places: dict[Hashable, tuple[int, int]] = {}
        self._end = 0

    def get(self, key: Hashable, make: Callable[[], Arrays]) -> Arrays:
        if key not in self._places:
            arrays = make()
            content = safetensors.numpy.save(arrays)
            with self._lock:
                self._file.seek(self._end)
                try:
                    is_whole = self._file.write(content) == len(content)
                except OSError:  # On a full disk, training is only slower.
                    is_whole = False
                if is_whole:
                    self._places[key] = self._end, len(content)
                    self._end += len(content)
            return arrays
        start, size = self._places[key]
        with self._lock:
            self._file.seek(start)
            return safetensors.numpy.load(self._file.read(size))
