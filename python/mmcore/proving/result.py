"""How the search for one theorem ended."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from mmcore import _core
from mmcore.errors import Error
from mmcore.proving.cause import Cause, CauseKind, cause_from_core
from mmcore.proving.steps import StepReport, from_step, html_table
from mmcore.support.notebooks import Code, table


@dataclass(frozen=True, kw_only=True)
class Result:
    """How the search for one theorem ended."""

    label: str
    proof: str | None
    """A compressed proof that the kernel has accepted."""
    disjoint: tuple[tuple[str, str], ...]
    """The `$d` pairs that its dummy variables need."""
    reason: str | None
    """Why there is no proof, in words. `cause` has the same as data."""
    gaps: tuple[str, ...]
    """The formulas of the steps that stay open, where a partial proof was given."""
    seconds: float
    """CPU time over all threads."""
    passes: int
    """Descents from the root of the tree."""
    expanded: int
    """Goals whose moves were ranked."""
    steps: int
    """Distinct steps of the proof that apply an assertion."""
    tree_goals: int
    """Goals of the tree, below the root, that the proof passes through."""
    rests_on: tuple[str, ...] = ()
    """The open theorems that this proof depends on, directly or not. With any, it is conditional.

    Those that the same run has proved do not count.
    """
    settings_digest: str = ""
    """Identifies the constants of the search. It is empty in rows that did not record it."""
    subgoals: tuple[str, ...] = ()
    """Where a search that failed was stuck: the open subgoals of its most promising attempt."""
    unused_hypotheses: tuple[str, ...] = ()
    """The labels of the theorem's hypotheses that this proof does without."""
    step_reports: tuple[StepReport, ...] = ()
    """For each step of a worksheet but its hypotheses, or each `?` of a partial proof."""
    cause: Cause | None = None
    """It is `None` if there is a proof, and in rows that did not record it."""

    @property
    def is_proved(self) -> bool:
        """Whether there is a proof that rests on nothing open."""
        return self.proof is not None and not self.rests_on

    def _repr_html_(self) -> str:
        rows: list[tuple[str, str | Code]] = [(self.label, verdict(self))]
        rows.append(("cost", f"{self.seconds:.2f} CPU seconds, {self.passes:,} passes"))
        rows += [("lacks", Code(goal)) for goal in (*self.gaps, *self.subgoals)]
        if self.proof is not None:
            rows.append(("proof", Code(textwrap.shorten(self.proof, 1000))))
        return table(rows) + html_table(self.step_reports)

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        """IPython shows each result of a list in this way."""
        printer.text(f"<Result {self.label}: {verdict(self)}>")


def verdict(outcome: Result | _core.Outcome) -> str:
    """The few words in which every report says how a search ended."""
    if outcome.proof is None:
        return f"open, {outcome.reason}"
    if outcome.rests_on:
        return f"conditional, {resting_on(outcome.rests_on)}"
    return "proved"


def resting_on(labels: Sequence[str]) -> str:
    return f"rests on open theorems: {' '.join(labels)}"


def from_outcome(outcome: _core.Outcome) -> Result:
    names = (field.name for field in fields(Result))
    values = {name: getattr(outcome, name) for name in names}
    values["step_reports"] = tuple(map(from_step, outcome.step_reports))
    values["cause"] = cause_from_core(outcome.cause)
    return from_values(values)


def not_tried(label: str, reason: str, kind: CauseKind) -> Result:
    """The result for a theorem that no search could start on."""
    return Result(
        label=label,
        proof=None,
        disjoint=(),
        reason=reason,
        cause=Cause(kind),
        gaps=(),
        seconds=0.0,
        passes=0,
        expanded=0,
        steps=0,
        tree_goals=0,
    )


def from_values(values: dict[str, Any]) -> Result:
    """A result from its fields, where lists may stand for tuples."""
    values["disjoint"] = tuple(map(tuple, values["disjoint"]))
    for name in "gaps", "rests_on", "subgoals", "unused_hypotheses":
        values[name] = tuple(values.get(name, ()))
    return Result(**values)


class WorksheetError(Error):
    """A worksheet has faults. The message names them all, and its other steps have been tried."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message, result)
        self.result = result
        """Its `step_reports` say how each step stands."""

    def __str__(self) -> str:
        return str(self.args[0])
