"""Finds a few steps of a stored proof from which the prover can finish it.

A step that the prover cannot reach is helped by the step halfway to it, and so on. Afterwards each
step and each hint is taken out again if the prover can do without it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mmcore import _core
from mmcore.models.budget import Budget
from mmcore.proving.sketch_of_proof import Line, ProofSteps, SketchWriter, notation_of

# These would import NumPy, which the commands put off until they need it.
if TYPE_CHECKING:
    from mmcore.proving.engine import Engine

# The most lemmas that a step names.
HINTS = 3
# A description ends in tags, of which this is the first.
_TAGS = re.compile(r"\s*\(Contributed by .*")


@dataclass(frozen=True)
class Distilled:
    steps: ProofSteps
    lines: list[Line]
    unreached: int
    """How many of its steps the prover did not reach, even from their premises."""


def distil(engine: "Engine", label: str, budget: Budget) -> Distilled:
    """A sketch of the stored proof of `label`, whose steps each take at most `budget`."""
    distiller = _Distiller(engine, label, budget)
    distiller.secure(distiller.steps.last)
    distiller.prune()
    comment = engine.database._core.comment(label).removeprefix("$(").removesuffix("$)")
    lines = distiller.writer.lines(distiller.hints, _TAGS.sub("", comment).strip())
    return Distilled(distiller.steps, lines, len(distiller.unreached))


class _Distiller:
    def __init__(self, engine: "Engine", label: str, budget: Budget) -> None:
        self._engine = engine
        self._budget = budget
        self.steps = ProofSteps(engine.database, label)
        self.writer = SketchWriter(self.steps)
        self.hints: dict[int, Sequence[str]] = {}
        """The steps of the sketch, each with the lemmas that it names."""
        self.unreached: set[int] = set()

    def secure(self, goal: int) -> None:
        """Add `goal`, and as many steps before it as the prover needs."""
        pending = [goal]
        while pending:
            step = pending[-1]
            piece = self.steps.piece(step, self.hints)
            hints = self._rarest_lemmas(step, self.hints)
            if not self._is_reached(step, self.hints | {step: hints}):
                if (middle := self.steps.middle(piece)) is not None:
                    pending.append(middle)
                    continue
                self.unreached.add(step)
            self.hints[pending.pop()] = hints

    def prune(self) -> None:
        for step in sorted(set(self.hints) - {self.steps.last}):
            others = {other: hints for other, hints in self.hints.items() if other != step}
            users = [
                each for each in others if each > step and step in self.steps.piece(each, others)
            ]
            others |= {user: self._rarest_lemmas(user, others) for user in users}
            if all(self._is_reached(user, others) for user in users):
                self.hints = others
                self.unreached -= {step, *users}
        for step in sorted(set(self.hints) - self.unreached):
            if self._is_reached(step, self.hints | {step: ()}):
                self.hints[step] = ()

    def _rarest_lemmas(self, step: int, kept: dict[int, Sequence[str]]) -> list[str]:
        """Of the lemmas on the way to `step`, the latest are the most particular."""
        cited = {self.steps.cited[each] for each in self.steps.piece(step, kept)}
        cited -= set(self._engine.database.hypotheses(self.steps.label))
        return sorted(cited, key=self._engine.database.number, reverse=True)[:HINTS]

    def _is_reached(self, step: int, hints: dict[int, Sequence[str]]) -> bool:
        """Whether the prover proves `step` in the sketch that `hints` describes."""
        database = self._engine.database
        lines = self.writer.lines({other: hints[other] for other in hints if other <= step})
        text = "\n".join(line.text for line in lines)
        [theorem], faults = notation_of(database).read_sketch("<sketch>", text)
        if faults:
            return False
        worksheet = _core.Worksheet(database._core, "<sketch>", theorem.worksheet())
        own = next(number for number, line in enumerate(lines, 1) if step in line.steps)
        number = max(at for at, each in enumerate(theorem.steps()) if each.line == own)
        job = _core.Job.step(worksheet, number)
        outcome = self._engine.run_on_worksheet(worksheet, job, self._budget)
        return outcome.worksheet is not None
