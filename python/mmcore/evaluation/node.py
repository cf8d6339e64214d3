"""What a node of a cluster is sent, and what it does with that. No node needs a shared disk."""

import re
import tempfile
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.models.protocol import Model
from mmcore.proving.prover import Prover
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

    def run(
        self,
        prover: Prover,
        labels: list[str],
        budget: Budget,
        on_result: Callable[[Result], None] | None = None,
    ) -> list[Result]:
        return prover.shorten(
            labels,
            time=budget.time,
            passes=budget.passes,
            using=self.using,
            fewer_axioms=self.fewer_axioms,
            on_result=on_result,
        )


@dataclass(frozen=True)
class Job:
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
    def of(cls, database: Database, model: Model, labels: list[str], budget: Budget) -> "Job":
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder))
            files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return cls(_as_one_text(database), files, labels, budget, _core.VERSION)


class NodeProver:
    """The actor on one node. Its threads share one prover."""

    def load(self, job: Job) -> None:
        if job.version != _core.VERSION:
            raise Error(f"a node has mmcore {_core.VERSION}, not {job.version}")
        with tempfile.TemporaryDirectory() as folder:
            for name, content in {**job.model, "database.mm": job.database}.items():
                Path(folder, name).write_bytes(content)
            database = Database(Path(folder, "database.mm"), threads=1)
            if (wish := job.shortening) is None:
                self.prover = Prover._for_benchmark(database, folder)
            else:
                self.prover = Prover(database, folder, rules=wish.rules, avoid=wish.avoid)
        self.prover._prepare(job.labels)
        self.budget, self.shortening = job.budget, job.shortening

    def prove(self, label: str) -> Result:
        if self.shortening is not None:
            return self.shortening.run(self.prover, [label], self.budget)[0]
        time, passes = self.budget.time, self.budget.passes
        return self.prover.prove(label, time=time, passes=passes, keep_steps=False)[0]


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
        if sources and sources[0][0] in (root.parent / name, name):
            return _COMMENT_OR_INCLUDE.sub(expand, sources.popleft()[1])
        return b""

    return _COMMENT_OR_INCLUDE.sub(expand, text)
