"""A database that stays loaded, with a prover that is made at first need."""

import re
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mmcore.database.database import Database
from mmcore.proving.prover import Prover

MakeProver = Callable[[Database], Prover]
Stamps = dict[Path, tuple[int, int, int] | None]


_INCLUDE = re.compile(rb"\$\[\s+([!-~]+)\s+\$\]")


def stamps(paths: list[Path]) -> Stamps:
    """What changes whenever one of the files does."""
    found: Stamps = dict.fromkeys(paths)
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found[path] = status.st_ino, status.st_size, status.st_mtime_ns
    return found


def stamps_of_included(root: Path, text: bytes) -> Stamps:
    """The stamps of all that `text` may include, directly or not, if it stands at `root`.

    This does not need a database that can be read, so that mending one of its files is noticed.
    """
    found: Stamps = {}
    texts = [text]
    while texts:
        for name in _INCLUDE.findall(texts.pop()):
            for path in root.parent / name.decode(), Path(name.decode()):
                if path not in found:
                    found |= stamps([path])
                    texts.append(_content(path))
    return found


def stamps_of_database(path: Path) -> Stamps:
    return stamps([path]) | stamps_of_included(path, _content(path))


def has_changed(before: Stamps) -> bool:
    return stamps(list(before)) != before


def _content(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            return path.read_bytes()
    return b""


class Loaded:
    """Threads may share it."""

    def __init__(self, database: Database, make_prover: MakeProver, before: Stamps) -> None:
        """`before` has the stamps that some of its files had before they were read."""
        self.database = database
        self._make_prover = make_prover
        self.sources = database._core.sources()
        self.stamps = stamps([path for path, _ in self.sources]) | before
        self._prover: Prover | None = None
        self._lock = threading.Lock()

    @classmethod
    def from_disk(cls, path: Path, threads: int | None, make_prover: MakeProver) -> "Loaded":
        before = stamps_of_database(path)
        return cls(Database(path, threads=threads), make_prover, before)

    def is_stale(self) -> bool:
        return has_changed(self.stamps)

    def prover(self) -> Prover:
        with self._lock:
            if self._prover is None:
                prover = self._make_prover(self.database)
                prover.engine.prepare_all()
                self._prover = prover
            return self._prover
