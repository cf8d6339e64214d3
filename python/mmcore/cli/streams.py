"""Standard output and error that never raise, so that a lost reader costs no work.

The disk may be full, a pipe closed or the terminal gone. The command then goes on to save what it
has, and reports the failure at its end.
"""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_failures: dict[int, OSError] = {}


class _Stream(io.RawIOBase):
    """Notes its first failure, and drops all that comes after."""

    def __init__(self, descriptor: int) -> None:
        # For a Windows console, `open` gives a file that takes UTF-8 under any code page.
        self._file = open(descriptor, "wb", buffering=0, closefd=False)  # noqa: SIM115
        self.name = descriptor

    def fileno(self) -> int:
        return self._file.fileno()

    def isatty(self) -> bool:
        return self._file.isatty()

    def writable(self) -> bool:
        return True

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            if self.fileno() not in _failures:
                return self._write(data)
        except OSError as error:
            _failures[self.fileno()] = error
        return memoryview(data).nbytes

    def _write(self, data: "ReadableBuffer") -> int:
        try:
            count: int | None = self._file.write(data)
        except OSError as error:
            # This is how Windows reports a pipe whose reader has left.
            if sys.platform == "win32" and error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise
        if count is None:
            raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        return count


def install() -> None:
    """Replace both streams.

    They are UTF-8 in any locale and change no line end, so a printed worksheet is as its file.
    """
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
    stream = io.BufferedWriter(_Stream(descriptor))
    return io.TextIOWrapper(stream, "utf-8", errors, newline="\n", line_buffering=True)
