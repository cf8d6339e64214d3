"""What is known of one version of a document, be it a worksheet, a sketch or a database."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

from mmcore import _core
from mmcore.database.proofs import Pairs
from mmcore.proving.cause import Cause, is_refutation
from mmcore.proving.engine import IsCancelled
from mmcore.proving.result import resting_on
from mmcore.service.documents.text import Edit, Text
from mmcore.service.loading import Loaded, Stamps

Facts = frozenset[tuple[str, str]]
"""The names and formulas of some steps."""


class Fault(NamedTuple):
    start: int
    end: int
    message: str
    missing_pair: tuple[str, str] | None = None
    """The `$d` pair that would mend it."""

    @classmethod
    def of(cls, fault: _core.PlacedFault) -> "Fault":
        return cls(fault.start, fault.end, fault.message, fault.missing_pair)


class Mark(NamedTuple):
    """What a search has shown of some bytes."""

    start: int
    end: int
    status: str
    """One of proved, conditional, open and false."""
    message: str


@dataclass(frozen=True)
class Target:
    """An open step of a worksheet or a sketch, or an open theorem of a database."""

    name: str
    start: int
    end: int
    key: Hashable
    """It changes with any edit that outdates all work on the target."""
    facts: Facts = frozenset()
    """What a search may cite."""


@dataclass(frozen=True)
class Attempt:
    """How a search for a target ended."""

    seconds: float
    """The budget that it had."""
    facts: Facts
    """What its proof cites, or else all that it could have cited."""
    proof: str | None
    """A step's new text, or a theorem's proof. `Snapshot.fix` makes an edit of it."""
    reason: str | None = None
    cause: Cause | None = None
    note: str = ""
    """Which lemmas its proof cites."""
    disjoint: Pairs = ()
    """The `$d` pairs that a theorem's proof needs."""
    rests_on: tuple[str, ...] = ()
    """The open theorems that the proof depends on."""

    @property
    def is_refutation(self) -> bool:
        return is_refutation(self.cause)

    @property
    def refutation(self) -> str:
        """When the target is false, in words such as `false for A = 2`."""
        assert self.cause is not None
        return f"false {self.cause.counterexample}"

    def holds_for(self, target: Target) -> bool:
        return self.facts <= target.facts if self.proof else self.facts == target.facts


class Snapshot(ABC):
    """Its methods may take long, and may run on any thread."""

    text: Text
    loaded: Loaded | None
    faults: list[Fault]
    targets: list[Target]
    stamps: Stamps
    """Those of the other files that it was read from, except the database that the server keeps."""

    @abstractmethod
    def attempt(self, target: Target, seconds: float, is_cancelled: IsCancelled) -> Attempt: ...

    def marks(self, attempt_at: Callable[[Target], Attempt | None]) -> list[Mark]:
        """A mark on each target that has a proof ready, or is false."""
        marks = []
        for target in self.targets:
            attempt = attempt_at(target)
            span = (target.start, target.end)
            if attempt and attempt.proof and attempt.rests_on:
                message = f"a conditional proof is ready; it {resting_on(attempt.rests_on)}"
                marks.append(Mark(*span, "conditional", message))
            elif attempt and attempt.proof:
                marks.append(Mark(*span, "proved", "a proof is ready"))
            elif attempt and attempt.is_refutation:
                step = attempt.cause.step if attempt.cause else None
                subject = "" if step is None else f"step `{step}` is "
                marks.append(Mark(*span, "false", subject + attempt.refutation))
        return marks

    def needed_targets(self, attempt_at: Callable[[Target], Attempt | None]) -> list[Target]:
        """The targets that its author should hear of if they stay open."""
        return self.targets

    @abstractmethod
    def fix(self, target: Target, attempt: Attempt) -> Edit:
        """The edit of this version for a proof, which may have been found for an earlier one."""

    @abstractmethod
    def with_all_proved(self, seconds: float, is_cancelled: IsCancelled) -> tuple[bytes, str]:
        """The text with all that could be proved, and a sentence on how that went."""

    @abstractmethod
    def with_disjoint(self, fault: Fault) -> bytes:
        """The text with the `$d` pair that `fault` misses, and the others that its proof does."""
