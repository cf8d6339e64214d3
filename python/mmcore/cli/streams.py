"""Standard output and error that never raise, so that a lost reader costs no work.

The disk may be full, a pipe closed or the terminal gone. The command then goes on to save what it
has, and reports the failure at its end.
"""

import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_failures: dict[int, OSError] = {}


class _Stream(io.FileIO):
    """Notes its first failure, and drops all that comes after."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            if self.fileno() not in _failures:
                return os.write(self.fileno(), data)
        except OSError as error:
            _failures[self.fileno()] = error
        return memoryview(data).nbytes


def install() -> None:
    """Replace both streams. They are UTF-8 in any locale, as a printed worksheet must be."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _open(1, "surrogateescape")
    if sys.stderr is sys.__stderr__:
        sys.stderr = _open(2, "backslashreplace")


def output_failure() -> OSError | None:
    """Why some of what was printed did not reach standard output."""
    sys.stdout.flush()
    return _failures.get(1)


def _open(descriptor: int, errors: str) -> io.TextIOWrapper:
    try:
        os.fstat(descriptor)
    except OSError:
        # It is closed, so the next file to be opened would take its number and get the output.
        # Writing to this stand-in fails, as it should.
        os.dup2(os.open(os.devnull, os.O_RDONLY), descriptor)
    stream = io.BufferedWriter(_Stream(descriptor, "w", closefd=False))
    return io.TextIOWrapper(stream, encoding="utf-8", errors=errors, line_buffering=True)
