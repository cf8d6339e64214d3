"""Writing files so that a failure or a kill leaves the old content whole."""

import os
import shutil
from pathlib import Path

from mmcore.errors import Error


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` by `content` in one step, keeping its permissions and any link to it."""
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
