"""Reading files, and writing them so that a failure or a kill leaves the old content whole."""

import errno
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from mmcore.errors import Error
from mmcore.support.interrupts import deferred_interrupt

StrPath = str | os.PathLike[str]

_IS_WINDOWS = sys.platform == "win32"
# Windows will not replace a file that any program has open. A virus scanner or a reader soon
# closes it, so these pauses come between the attempts. They are in seconds.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, with its line ends as they are."""
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Error(f"cannot read {path}: save it as UTF-8 ({error})") from error


def holds(path: Path, content: bytes) -> bool:
    """Whether `path` is a regular file with exactly this content."""
    try:
        is_same_size = path.is_file() and path.stat().st_size == len(content)
        return is_same_size and path.read_bytes() == content
    except OSError:
        return False


def same_file(a: Path, b: Path) -> bool:
    """Whether two paths name one file, through links of either kind. It need not exist."""
    try:
        return a.samefile(b)
    except OSError:
        return os.path.realpath(a) == os.path.realpath(b)


def write_atomically(path: Path, content: bytes, *, expected: bytes | None = None) -> bool:
    """Replace `path` by `content` in one step, keeping its permissions and symbolic links to it.

    A file that has this content already is not touched. With `expected`, a file that holds
    anything else at the last moment is left alone, and the answer is false.
    """
    if holds(path, content):
        return True
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = _draft_for(target)
    try:
        with deferred_interrupt():
            try:
                _create(draft, content)
                if target.exists():
                    shutil.copymode(target, draft)
                return _replace(target, draft, expected)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from error


def _replace(target: Path, draft: Path, expected: bytes | None) -> bool:
    """Put `draft` in the place of `target`, unless that holds something else than `expected`."""

    def is_edited() -> bool:
        return expected is not None and target.exists() and not holds(target, expected)

    for pause in _PAUSES:
        if is_edited():
            return False
        try:
            draft.replace(target)
            return True
        except PermissionError:
            if not _IS_WINDOWS:
                raise
        time.sleep(pause)
    if is_edited():
        return False
    _overwrite(target, draft.read_bytes())
    return True


def _overwrite(path: Path, content: bytes) -> None:
    """Write into a file that an editor keeps open on Windows.

    That is not one step, so a whole copy stands beside the file until it is done.
    """
    with path.open("r+b", buffering=0) as file:
        copy = write_beside(path, "whole", content)
        try:
            if file.write(content) != len(content):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            file.truncate()
            os.fsync(file.fileno())
        except OSError as error:
            problem = f"cannot write {path}: {error.strerror}"
            raise Error(
                f"{problem}; it may be damaged, but its new content is in {copy}"
            ) from error
    with suppress(OSError):
        copy.unlink()


@contextmanager
def creating(path: Path) -> Iterator[BinaryIO]:
    """A file for content too large to hold. It gets the new name `path` once it is whole."""
    refusal = Error(f"will not replace {path}: delete it, or give another name")
    if os.path.lexists(path):
        raise refusal
    draft = _draft_for(path)
    try:
        with draft.open("xb") as file:
            yield file
        if os.path.lexists(path):
            raise refusal
        draft.replace(path)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _draft_for(path: Path) -> Path:
    return path.with_name(f".mmcore-{os.urandom(8).hex()}.tmp")


def write_beside(path: Path, tag: str, content: bytes) -> Path:
    """Write a new file, such as `set.TAG-1.mm` for `set.mm`, and return its path.

    It goes into the folder for temporary files if the folder of `path` will not take it.
    """
    for folder in path.parent, Path(tempfile.gettempdir()):
        for number in count(1):
            new = folder / f"{path.stem}.{tag}-{number}{path.suffix}"
            try:
                _create(new, content)
            except FileExistsError:
                continue
            except OSError as error:
                cause = error.strerror
                break
            return new
    raise Error(f"cannot write a file beside {path}: {cause}")


def _create(path: Path, content: bytes) -> None:
    """Write a file that does not exist yet, wholly or not at all."""
    file = path.open("xb")
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        path.unlink()
        raise


def check_writable(path: Path) -> None:
    """Raise now the error that writing `path` would raise after long work."""
    try:
        if path.exists() and not path.is_file():
            raise Error(f"cannot write {path}: it is not a regular file")
        if path.exists():
            path.open("ab").close()
        # On Windows, `tempfile` would try billions of names in a folder that takes none.
        probe = _draft_for(Path(os.path.realpath(path)))
        with deferred_interrupt():
            probe.touch(exist_ok=False)
            probe.unlink()
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from error


def check_output(path: Path, inputs: Iterable[Path]) -> bytes:
    """Refuse an output that cannot be written, or is one of `inputs`. Return what it holds now.

    The caller must still refuse content that is not its own earlier output.
    """
    for source in inputs:
        if same_file(path, source):
            name = "it" if path == source else f"it is {source}, and that"
            raise Error(f"will not replace {path}: {name} is an input of this run")
    check_writable(path)
    return read_bytes(path) if path.exists() else b""


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"cannot make the folder {path}: {error.strerror}") from error
