"""An open document: its latest text, what is known of it, and the searches for its targets."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from mmcore.proving.engine import IsCancelled
from mmcore.service.documents.snapshot import Attempt, Snapshot, Target
from mmcore.service.documents.text import Edit, Text

# Every target gets this many seconds before any gets the whole budget.
BRIEF = 1.0

_Result = TypeVar("_Result")


async def on_thread(work: Callable[[IsCancelled], _Result]) -> _Result:
    """Run `work` beside the event loop. Cancelling the caller tells it to stop."""
    cancelled = threading.Event()
    try:
        return await asyncio.to_thread(work, cancelled.is_set)
    finally:
        cancelled.set()


@dataclass(eq=False)
class Document:
    uri: str
    path: Path
    text: Text
    version: int
    cursor: int = 0
    """An editor does not tell where the cursor is, so this is the latest edit or request."""
    snapshot: Snapshot | None = None
    """That of the latest text, or of an earlier one while `checking` runs."""
    problem: str | None = None
    """Why there is no snapshot."""
    checking: asyncio.Task[None] | None = None
    is_due: bool = False
    """Whether it needs a check that has not started yet."""
    attempts: dict[Hashable, Attempt] = field(default_factory=dict)
    """By the key of a target."""

    @property
    def is_worksheet(self) -> bool:
        """Whether it is read against a loaded database, as a sketch is too."""
        return self.path.suffix != ".mm"

    @property
    def is_sketch(self) -> bool:
        return self.path.suffix == ".mms"

    def edit(self, edit: Edit) -> None:
        self.text = self.text.edited(edit)
        self.cursor = edit.start

    async def current(self) -> Snapshot | None:
        """The snapshot of the latest text."""
        while self.checking and not self.checking.done():
            await asyncio.shield(self.checking)
        return self.snapshot

    def take(self, snapshot: Snapshot | None, problem: str | None) -> None:
        """Forget the attempts that a new snapshot outdates."""
        self.snapshot = snapshot
        self.problem = problem
        if snapshot is not None and (snapshot.targets or not snapshot.faults):
            valid = {}
            for target in snapshot.targets:
                if attempt := self.attempt_at(target):
                    valid[target.key] = attempt
            self.attempts = valid

    def attempt_at(self, target: Target) -> Attempt | None:
        attempt = self.attempts.get(target.key)
        return attempt if attempt and attempt.holds_for(target) else None

    def next_search(self, seconds: float) -> tuple[Target, float] | None:
        """The target with the least budget so far that is nearest the cursor, and its budget."""

        def spent(target: Target) -> float:
            attempt = self.attempt_at(target)
            if attempt is None:
                return 0
            return seconds if attempt.proof or attempt.is_refutation else attempt.seconds

        def order(target: Target) -> tuple[float, int]:
            return spent(target), max(target.start - self.cursor, self.cursor - target.end)

        target = min(self.snapshot.targets if self.snapshot else [], key=order, default=None)
        if target is None or spent(target) >= seconds:
            return None
        return target, seconds if spent(target) else min(seconds, BRIEF)
