"""Arrays that are slow to make, kept on disk from one epoch to the next."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import IO, Any

import safetensors.numpy
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


class Cache:
    """It fills `file`, which must be empty and unbuffered. Threads may share it.

    If the disk fills up, it gives its room back to the checkpoints, and keeps nothing more.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._places: dict[Hashable, tuple[int, int]] = {}
        self._has_room = True

    def get(self, key: Hashable, make: Callable[[], Arrays]) -> Arrays:
        with self._lock:
            if key in self._places:
                start, size = self._places[key]
                self._file.seek(start)
                return safetensors.numpy.load(self._file.read(size))
        arrays = make()
        with self._lock:
            if self._has_room:
                self._add(key, safetensors.numpy.save(arrays))
        return arrays

    def _add(self, key: Hashable, content: bytes) -> None:
        start = self._file.seek(0, 2)
        with suppress(OSError):
            if self._file.write(content) == len(content):
                self._places[key] = start, len(content)
                return
        self._has_room = False
        self._places.clear()
        self._file.truncate(0)
