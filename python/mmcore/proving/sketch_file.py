"""A sketch, read against a database: its theorems, and its faults."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.proving.sketch_of_proof import notation_of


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


class SketchFile:
    def __init__(self, database: Database, path: Path, text: str) -> None:
        self.database, self.path, self.text, self._data = database, path, text, text.encode()
        self.theorems, faults = notation_of(database).read_sketch(path, text)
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

    def has_faults(self, theorem: _core.SketchTheorem) -> bool:
        start, end = theorem.span
        return any(start <= fault.start <= end for fault in self.faults)

    def predecessor(self, theorem: _core.SketchTheorem, added: Collection[str]) -> str | None:
        """What a new theorem follows, if the database gains the theorems that are `added`.

        That is what its `after` names, or else the theorem before it in the sketch.
        """
        for other in reversed(self.theorems[: self.theorems.index(theorem) + 1]):
            if other is not theorem and other in self.stated:
                if other.label in added or not self.is_new(other):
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
        for *_, message in faults[:1]:
            self._refuse(theorem, message)
        return not faults

    def _refuse(self, theorem: _core.SketchTheorem, message: str) -> None:
        start, (line, _) = theorem.span[0], self.lines_of(theorem)[0]
        end = self._data.index(theorem.label.encode(), start + len("theorem")) + len(theorem.label)
        self.faults.append(SketchFault(line, start, end, message, f"{message}\n --> {self.path}:{line}"))
