"""Reading text, and writing files so that a failure or a kill leaves the old content whole."""

import os
import shutil
import tempfile
from pathlib import Path

from mmcore.errors import Error

StrPath = str | os.PathLike[str]


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, with its line ends as they are."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise Error(f"cannot read {path}: save it as UTF-8 ({error})") from error


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` by `content` in one step, keeping its permissions and any link to it."""
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from error


def check_writable(path: Path) -> None:
    """Raise now the error that writing `path` would raise after long work."""
    try:
        if path.exists() and not path.is_file():
            raise Error(f"cannot write {path}: it is not a regular file")
        if path.exists():
            path.open("ab").close()
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"cannot make the folder {path}: {error.strerror}") from error
