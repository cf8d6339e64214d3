"""Keeps two runs from changing one file at once.

The lock is the system's `flock` on the file itself. So it leaves no file behind, holds for every
name of the file, and ends with its process, even a killed one.
"""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from mmcore.errors import Error
from mmcore.support.files import read_bytes, write_atomically

# How often `update` starts again when an editor, which takes no lock, saves the file under it.
ATTEMPTS = 5


@contextmanager
def locked(path: Path, *, wait: bool, create: bool = False) -> Iterator[None]:
    """Hold the lock on a file. If another run has it, wait, or else raise an error.

    Replacing the file ends the protection, since the new file is not the locked one.
    """
    if sys.platform == "win32":  # It has no `flock`, and cannot replace a file that is open.
        yield
        return
    while True:
        try:
            file = path.open("ab" if create else "r+b")
        except OSError as error:
            raise Error(f"cannot write {path}: {error.strerror}") from error
        with file:
            _lock(file, path, wait)
            # The run that held the lock may have put another file in this one's place.
            if path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat()):
                yield
                return


def _lock(file: BinaryIO, path: Path, wait: bool) -> None:
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise Error(
            f"{path} is in use by another run; wait for it, or give another file"
        ) from error
    except OSError as error:
        message = f"cannot lock {path} ({error.strerror}), so let no other run write it"
        warnings.warn(message, stacklevel=1)


def replace_if_unchanged(path: Path, old: bytes, new: bytes) -> bool:
    """Write `new`, unless the file exists and no longer holds `old`. Return whether it did."""
    with locked(path, wait=True) if path.exists() else nullcontext():
        return write_atomically(path, new, expected=old)


def update(path: Path, change: Callable[[bytes], bytes]) -> None:
    """Replace a file's content by `change` of it, without losing what anyone else saves."""
    for _ in range(ATTEMPTS):
        with locked(path, wait=True):
            old = read_bytes(path)
            new = change(old)
            if new == old or write_atomically(path, new, expected=old):
                return
    raise Error(f"{path} keeps changing")
