"""How each written step of a proof stands."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Literal

from mmcore import _core
from mmcore.proving.cause import Cause, cause_from_core
from mmcore.support import notebooks

Status = Literal["proved", "conditional", "open", "false", "faulty"]

# The most lemmas that a note names.
LISTED = 4


@dataclass(frozen=True, kw_only=True)
class StepReport:
    """One step of a worksheet or a sketch, or one `?` of a partial proof."""

    name: str
    line: int
    """In its file, counted from one."""
    formula: str
    """In the database's spelling, without `|-`."""
    status: Status
    """A conditional step follows from steps or theorems that are not proved. A false one has a
    counterexample. A faulty one cannot be read, or does not follow in the way that it says."""
    reason: str | None = None
    """The counterexample, the missing condition, the fault, or why the search ended."""
    open_steps: tuple[str, ...] = ()
    """The open, false or faulty steps that it depends on."""
    rests_on: tuple[str, ...] = ()
    """The open theorems that it depends on."""
    subgoals: tuple[str, ...] = ()
    """Where its search was stuck."""
    lemmas: tuple[str, ...] = ()
    """The lemmas of its own proof that are more than glue, the latest in the database first."""
    seconds: float = 0.0
    """CPU time in its searches. It is zero for a proof that was remembered."""
    was_open: bool = True
    """Whether its author left anything of it to the prover."""
    cause: Cause | None = None
    """What `reason` says, as data."""

    @property
    def note(self) -> str:
        """The one thing that its author most needs to know."""
        if self.status == "conditional":
            return f"rests on {_some([*self.open_steps, *self.rests_on])}"
        if self.status == "proved":
            return f"by {_some(list(self.lemmas))}" if self.lemmas else ""
        if self.status == "false" and self.cause is not None:
            return self.cause.counterexample or ""
        lacking = f"; the best attempt lacks {self.subgoals[0]}" if self.subgoals else ""
        return (self.reason or "") + lacking

    def _repr_html_(self) -> str:
        return html_table([self])


def html_table(steps: Iterable[StepReport]) -> str:
    """For Jupyter. A sketch's steps are shown as their author wrote them."""
    rows: list[list[str | notebooks.Code]] = []
    for step in steps:
        text = notebooks.Code(getattr(step, "text", "") or step.formula)
        rows.append([str(step.line), step.status, text, step.note])
    return notebooks.table(rows, ["line", "status", "step", ""]) if rows else ""


def from_step(step: _core.StepOutcome) -> StepReport:
    values = {field.name: getattr(step, field.name) for field in fields(StepReport)}
    for name in "open_steps", "rests_on", "subgoals", "lemmas":
        values[name] = tuple(values[name])
    values["cause"] = cause_from_core(step.cause)
    return StepReport(**values)


def table(steps: tuple[StepReport, ...]) -> list[str]:
    """A line for each step, except those that their author has proved alone."""
    shown = [step for step in steps if step.was_open or step.status != "proved"]
    if not shown:
        return []
    rows = [("line", "step", "status", "time", "")]
    rows += [(str(s.line), s.name, s.status, f"{s.seconds:.2f} s", s.note) for s in shown]
    line_width, name_width, status_width, time_width, _ = (
        max(map(len, column)) for column in zip(*rows, strict=True)
    )
    return [
        f"{line:>{line_width}}  {name:<{name_width}}  {status:<{status_width}}  "
        f"{time:>{time_width}}  {note}".rstrip()
        for line, name, status, time, note in rows
    ]


def _some(names: list[str]) -> str:
    more = f" and {len(names) - LISTED} more" if len(names) > LISTED else ""
    return ", ".join(names[:LISTED]) + more
