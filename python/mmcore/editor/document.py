"""An open document: its latest text, what is known of it, and the searches for its targets."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from lsprotocol import types

from mmcore.editor.snapshot import Attempt, IsCancelled, Snapshot, Target
from mmcore.editor.text import Edit, Text

SOURCE = "mmcore"
# Every target gets this many seconds before any gets the whole budget.
BRIEF = 1.0

_SEVERITIES = {
    "proved": types.DiagnosticSeverity.Hint,
    "conditional": types.DiagnosticSeverity.Warning,
    "open": types.DiagnosticSeverity.Warning,
    "false": types.DiagnosticSeverity.Error,
}

_Result = TypeVar("_Result")


async def on_thread(work: Callable[[IsCancelled], _Result]) -> _Result:
    """Run `work` beside the server. Cancelling the caller tells it to stop."""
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
    """The protocol does not tell where the cursor is, so this is the latest edit or request."""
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

    def change(self, change: types.TextDocumentContentChangeEvent) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted(map(self.text.offset, (change.range.start, change.range.end)))
            self.text, self.cursor = self.text.edited(Edit(start, end, change.text)), start
        else:
            self.text = Text.of(change.text, self.text.encoding)

    async def current(self) -> Snapshot | None:
        """The snapshot of the latest text."""
        while self.checking and not self.checking.done():
            await asyncio.shield(self.checking)
        return self.snapshot

    def take(self, snapshot: Snapshot | None, problem: str | None) -> None:
        """Forget the attempts that a new snapshot outdates."""
        self.snapshot, self.problem = snapshot, problem
        if snapshot is not None and (snapshot.targets or not snapshot.faults):
            found = ((target, self.attempts.get(target.key)) for target in snapshot.targets)
            self.attempts = {it.key: old for it, old in found if old and old.holds_for(it)}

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

    def diagnostics(self) -> list[types.Diagnostic]:
        error, snapshot = types.DiagnosticSeverity.Error, self.snapshot
        if snapshot is None:
            return [
                types.Diagnostic(self.text.range(0, 0), self.problem or "", error, source=SOURCE)
            ]
        found = [(*fault, error) for fault in snapshot.faults]
        for mark in snapshot.marks(self.attempt_at):
            found.append((mark.start, mark.end, mark.message, _SEVERITIES[mark.status]))
        return [
            types.Diagnostic(snapshot.text.range(start, end), message, severity, source=SOURCE)
            for start, end, message, severity in found
        ]
