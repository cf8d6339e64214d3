"""Keeps two runs from changing one file at once.

The lock is the system's, so it ends with its process, even a killed one. On Linux and macOS it is
on the file itself: it leaves no file behind, and holds for every name of the file. Windows lets
nobody read a locked file or replace an open one, so there it is on a file such as `.set.mm.lock`
beside it, which the last run to hold it deletes.
"""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from mmcore.errors import Error
from mmcore.support.files import read_bytes, write_atomically

# How often `update` starts again when an editor, which takes no lock, saves the file under it.
ATTEMPTS = 5


def locked(path: Path, *, wait: bool, create: bool = False) -> AbstractContextManager[None]:
    """Hold the lock on a file. If another run has it, wait, or else raise an error.

    Replacing the file may end the protection, since the new file is not the locked one.
    """
    lock = _locked_beside if sys.platform == "win32" else _locked_itself
    return lock(path, wait, create)


@contextmanager
def _locked_itself(path: Path, wait: bool, create: bool) -> Iterator[None]:
    # Importing the library takes as long as a short command, so only a run that writes does it.
    from filelock import lock_descriptor

    while True:
        with _open(path, create) as file:
            try:
                if not lock_descriptor(file.fileno(), blocking=wait):
                    raise _in_use(path)
            except OSError as error:
                _warn_unlocked(path, error)
            # The run that held the lock may have put another file in this one's place.
            if path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat()):
                yield
                return


@contextmanager
def _locked_beside(path: Path, wait: bool, create: bool) -> Iterator[None]:
    from filelock import FileLock, Timeout

    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        # The library would make the folder.
        raise Error(f"cannot write {path}: there is no such folder")
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(blocking=wait)
    except Timeout as error:
        raise _in_use(path) from error
    except OSError as error:
        _warn_unlocked(path, error)
    try:
        _open(path, create).close()
        yield
    finally:
        lock.release()


def _open(path: Path, create: bool) -> BinaryIO:
    try:
        return path.open("ab" if create else "r+b")
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from error


def _in_use(path: Path) -> Error:
    return Error(f"{path} is in use by another run; wait for it, or give another file")


def _warn_unlocked(path: Path, error: OSError) -> None:
    """Some network drives have no locks."""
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
