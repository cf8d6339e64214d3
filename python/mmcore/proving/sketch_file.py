"""A sketch, read against a database: its theorems, and its faults."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from mmcore import _core
from mmcore.database.proofs import Pairs
from mmcore.errors import Error
from mmcore.proving.sketch_of_proof import notation_of
from mmcore.support.files import StrPath, read_text

# These would import NumPy, which the commands put off until they need it.
if TYPE_CHECKING:
    from mmcore.database.database import Database
    from mmcore.proving.engine import Engine

_GLUE_LEMMA = re.compile(r"^([\w.]+:[\w.,]+:)\S+", re.M)


@dataclass(frozen=True)
class SketchFault:
    """Something in a sketch that cannot be read, or does not fit the database."""

    line: int
    start: int
    """Its first byte in the sketch's UTF-8."""
    end: int
    message: str
    report: str
    """The message with the file's name and the line's text, for a terminal."""


def stated_pairs(theorem: _core.SketchTheorem) -> Pairs:
    """The inferred `$d` pairs among the variables of a theorem's statement."""
    stating = (step for step in theorem.steps() if step.kind == "hypothesis" or step.name == "qed")
    own = {symbol for step in stating for symbol in step.formula.split()}
    groups = ([variable for variable in group if variable in own] for group in theorem.disjoint)
    return tuple(sorted({pair for group in groups for pair in combinations(group, 2)}))


class SketchFile:
    @classmethod
    def read(
        cls, database: "Database", path: StrPath | None, text: str | None = None
    ) -> "SketchFile":
        """The sketch in a file. With `text`, `path` only names it in messages."""
        if text is None:
            if path is None:
                raise Error("give the path of a sketch, or its text")
            text = read_text(Path(path))
        return cls(database, Path(path or "<sketch>"), re.sub(r"\r(?!\n)", "\n", text))

    def __init__(self, database: "Database", path: Path, text: str) -> None:
        self.database = database
        self.path = path
        self._data = text.encode(errors="replace")
        self.theorems, faults = notation_of(database).read_sketch(path, self._data.decode())
        self.faults = [
            SketchFault(line, start, end, message, report)
            for start, end, line, message, report in faults
        ]
        self.stated: list[_core.SketchTheorem] = []
        """The theorems that can be tried, although some of their steps may have faults."""
        for theorem in self.theorems:
            if theorem.steps() and self._fits_database(theorem):
                self.stated.append(theorem)
        self.faults.sort(key=lambda fault: fault.start)

    def is_new(self, theorem: _core.SketchTheorem) -> bool:
        return self.database._core.number(theorem.label) is None

    @cached_property
    def unproved(self) -> list[str]:
        """The labels of the theorems before the last, of which the database has no proof."""
        earlier = self.stated[:-1]
        stored_open = set(self.database.open_theorems()) if earlier else set()
        return [each.label for each in earlier if self.is_new(each) or each.label in stored_open]

    def worksheet(
        self, theorem: _core.SketchTheorem, engine: "Engine", without: Collection[str] = ()
    ) -> _core.Worksheet:
        """A theorem's worksheet, for an engine that has the statements of those before it.

        It lacks the steps whose names are in `without`.
        """
        lines = theorem.worksheet(self.predecessor(theorem, self.unproved)).split("\n")
        text = "\n".join(line for line in lines if line.partition(":")[0] not in without)
        if engine.avoid:
            # A written step may cite anything, so the glue is left to the search, which may not.
            text = _GLUE_LEMMA.sub(r"\1", text)
        return _core.Worksheet(engine.database._core, self.path, text)

    def exported(self, theorem: _core.SketchTheorem) -> str:
        """A theorem's worksheet for other programs, which follows the sketch's earlier theorems."""
        return theorem.worksheet(self.predecessor(theorem, self.unproved), with_hints=False)

    def has_faults(self, theorem: _core.SketchTheorem) -> bool:
        start, end = theorem.span
        return any(start <= fault.start <= end for fault in self.faults)

    def predecessor(self, theorem: _core.SketchTheorem, added: Collection[str]) -> str | None:
        """What a new theorem follows, if the database gains the theorems that are `added`.

        That is what its `after` names, or else the theorem before it in the sketch.
        """
        for other in reversed(self.theorems[: self.theorems.index(theorem) + 1]):
            is_present = other.label in added or not self.is_new(other)
            if other is not theorem and other in self.stated and is_present:
                return other.label
            if other.after is not None:
                return other.after
        return None

    def lines_of(self, theorem: _core.SketchTheorem) -> list[tuple[int, str]]:
        """The lines of a theorem as its author wrote them, each with its number."""
        start, end = theorem.span
        first = self._data.count(b"\n", 0, start) + 1
        rest = self._data[end:].partition(b"\n")[0]
        lines = (self._data[start:end] + rest).decode().split("\n")
        return [(number, line.rstrip()) for number, line in enumerate(lines, first)]

    def _fits_database(self, theorem: _core.SketchTheorem) -> bool:
        """Whether a worksheet of the theorem can be stated. If not, that is a fault."""
        steps, label = theorem.steps(), theorem.label
        if not self.is_new(theorem):
            given = {step.formula for step in steps if step.kind == "hypothesis"}
            stored = set(self.database._given(label)), self.database.formula(label)
            if stored != (given, f"|- {steps[-1].formula}"):
                problem = f"the database has another theorem called `{label}`, which ends in"
                self._refuse(theorem, f"{problem} `{stored[1]}`")
                return False
        text = theorem.worksheet(self.predecessor(theorem, ()), with_hints=False)
        _, _, faults = _core.Worksheet.check(self.database._core, self.path, text)
        if faults:
            self._refuse(theorem, faults[0].message)
        return not faults

    def _refuse(self, theorem: _core.SketchTheorem, message: str) -> None:
        start = theorem.span[0]
        (line, _) = self.lines_of(theorem)[0]
        end = self._data.index(theorem.label.encode(), start + len("theorem")) + len(theorem.label)
        self.faults.append(
            SketchFault(line, start, end, message, f"{message}\n --> {self.path}:{line}")
        )
