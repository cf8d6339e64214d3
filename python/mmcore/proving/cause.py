"""Why there is no proof, as data."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from mmcore import _core

CauseKind = Literal[
    "time",
    "passes",
    "memory",
    "exhausted",
    "false",
    "needs-conditions",
    "needs-disjoint",
    "needs-open",
    "rests-on-wrong",
    "faulty",
    "no-better",
    "protected",
    "unparsed",
    "unfinished",
    "interrupted",
    "failed",
]


@dataclass(frozen=True)
class Cause:
    """What a `reason` says, for programs. `docs/commands.md` explains each kind."""

    kind: CauseKind
    counterexample: str | None = None
    """If it is `false`: when, in words such as `for A = 2` or `by calculation`."""
    step: str | None = None
    """The formula of the step that is false, unless that is the goal itself."""
    conditions: tuple[str, ...] = ()
    """The formulas from which the goal would follow."""
    disjoint: tuple[tuple[str, str], ...] = ()
    """The `$d` pairs with which the goal would follow."""
    theorems: tuple[str, ...] = ()
    """The lemmas that stand in the way, because they are open, wrong, false or unparsed."""


def cause_from_core(cause: _core.Cause | None) -> Cause | None:
    if cause is None:
        return None
    return cause_from_values({field.name: getattr(cause, field.name) for field in fields(Cause)})


def cause_from_values(values: dict[str, Any]) -> Cause:
    """A cause from its fields, where lists may stand for tuples."""
    return Cause(
        values["kind"],
        values["counterexample"],
        values["step"],
        tuple(values["conditions"]),
        tuple((first, second) for first, second in values["disjoint"]),
        tuple(values["theorems"]),
    )


def is_refutation(cause: Cause | _core.Cause | None) -> bool:
    return cause is not None and cause.kind == "false"
