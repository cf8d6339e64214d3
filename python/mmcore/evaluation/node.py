"""What a node of a cluster is sent, and what it does with that. No node needs a shared disk."""

import re
import tempfile
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.models.protocol import Model
from mmcore.proving.engine import Engine
from mmcore.proving.result import Result

_COMMENT = rb"\$\((?>.*?\$\))"
# Comments are matched too, so that an include inside one is passed over.
_COMMENT_OR_INCLUDE = re.compile(
    rb"%b|\$\[(?:\s|%b)+(\S+)(?:\s|%b)+\$\]" % (_COMMENT, _COMMENT, _COMMENT), re.DOTALL
)


@dataclass(frozen=True)
class Shortening:
    """The arguments of `Prover` and of its `shorten` that say what a new proof must be like."""

    rules: bool
    avoid: list[str]
    using: str | None
    fewer_axioms: bool | str

    def job(self, engine: Engine) -> _core.Job:
        return engine.shortening_job(self.using, self.fewer_axioms)


@dataclass(frozen=True)
class Assignment:
    """All that a node needs to prove the theorems `labels`."""

    database: bytes
    """Its text, with the included files in their places."""
    model: dict[str, bytes]
    """The files of the model's folder, by name."""
    labels: list[str]
    budget: Budget
    version: str
    shortening: Shortening | None = None
    """If it is given, the theorems are shortened. If not, they are proved for the benchmark."""

    @classmethod
    def of(
        cls, database: Database, model: Model, labels: list[str], budget: Budget
    ) -> "Assignment":
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder))
            files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return cls(_as_one_text(database), files, labels, budget, _core.VERSION)


class NodeProver:
    """The actor on one node. Its threads share one engine."""

    def load(self, assignment: Assignment) -> None:
        if assignment.version != _core.VERSION:
            raise Error(f"a node has mmcore {_core.VERSION}, not {assignment.version}")
        with tempfile.TemporaryDirectory() as folder:
            for name, content in {**assignment.model, "database.mm": assignment.database}.items():
                Path(folder, name).write_bytes(content)
            database = Database(Path(folder, "database.mm"), threads=1)
            if (wish := assignment.shortening) is None:
                self.engine = Engine.for_benchmark(database, folder)
                self.job = _core.Job.prove()
            else:
                self.engine = Engine(database, folder, rules=wish.rules, avoid=wish.avoid)
                self.job = wish.job(self.engine)
        self.engine.prepare(assignment.labels)
        self.budget = assignment.budget

    def prove(self, label: str) -> Result:
        [result] = self.engine.results([label], self.job, self.budget)
        return result


def _as_one_text(database: Database) -> bytes:
    """The root file with each include replaced by its text, wherever that was found.

    The sources are in the order of their first inclusion. So an include names either the next of
    them, or a file that has been read before and counts for nothing.
    """
    sources = deque(database._core.sources())
    root, text = sources.popleft()

    def expand(match: re.Match[bytes]) -> bytes:
        if match[1] is None:
            return match[0]
        name = Path(match[1].decode())
        if not sources:
            return b""
        path, included = sources[0]
        if path not in (root.parent / name, name):
            return b""
        sources.popleft()
        return _COMMENT_OR_INCLUDE.sub(expand, included)

    return _COMMENT_OR_INCLUDE.sub(expand, text)
