"""Lets the proofs of one run cite each other, and no other open theorem.

A theorem's first search may cite any open theorem, since the run may yet prove that one. Its
outcome waits here until that is known. If it then cites what it may not, it gets a second search,
on the rest of its budget, among only the lemmas that are proved by then. Neither search depends on
how fast other threads were, so a run under a budget of passes still repeats exactly.
"""

from collections.abc import Callable

from mmcore import _core
from mmcore.database.database import Database


class Ledger:
    """Takes the outcomes of one run's searches, and passes each on once it is final."""

    def __init__(
        self,
        database: Database,
        labels: list[str],
        restrictor: _core.Restrictor,
        on_final: Callable[[_core.Outcome], object],
    ) -> None:
        self._database = database
        self._on_final = on_final
        self._restrictor = restrictor
        """The user's restrictions, under which the run's proofs so far count as stored."""
        self._undecided = set(labels)
        self._open = set(database.open_theorems()) if len(labels) > 1 else set[str]()
        self._waiting: dict[str, _core.Outcome] = {}
        self._doubtful: dict[str, _core.Outcome] = {}

    @property
    def strict(self) -> _core.Restrictor:
        """The restrictions for a second search."""
        return self._restrictor.with_open_lemmas(False)

    def add(self, outcome: _core.Outcome) -> None:
        """Take the outcome of a first search."""
        self._waiting[outcome.label] = outcome
        self._review()

    def next_doubtful(self) -> _core.Outcome | None:
        """The earliest outcome that needs a second search. Ask once all first ones have ended."""
        label = min(self._doubtful, key=self._database.number, default=None)
        return None if label is None else self._doubtful[label]

    def add_second(self, second: _core.Outcome) -> None:
        """Take the outcome of a second search. The first one's proof is the last resort."""
        first = self._doubtful.pop(second.label)
        if second.proof is not None:
            self._decide(second.after(first))
        elif self._is_permitted(first, self._restrictor):
            self._decide(first.after(second))
        elif needed := self._rests_on(first):
            self._decide(second.after(first).needing(needed))
        else:
            self._decide(second.after(first))
        self._review()

    def close(self) -> None:
        """After an interruption, pass on the outcomes that hold without what is unfinished."""
        held = self._waiting | self._doubtful
        self._waiting = {}
        self._doubtful = {}
        for label in sorted(held, key=self._database.number):
            if self._is_permitted(held[label], self._restrictor):
                self._decide(held[label])

    def _review(self) -> None:
        for label in sorted(self._waiting, key=self._database.number):
            outcome = self._waiting[label]
            if self._undecided.isdisjoint(outcome.rests_on):
                del self._waiting[label]
                if not outcome.rests_on or self._is_permitted(outcome, self.strict):
                    self._decide(outcome)
                else:
                    self._doubtful[label] = outcome

    def _decide(self, outcome: _core.Outcome) -> None:
        label, proof = outcome.label, outcome.proof
        self._undecided.discard(label)
        if outcome.rests_on:
            outcome = outcome.resting_on(self._rests_on(outcome))
        self._on_final(outcome)
        if proof is not None and label in self._open and self._undecided:
            self._restrictor = self._restrictor.after(self._database._core, label, proof)

    def _is_permitted(self, outcome: _core.Outcome, restrictor: _core.Restrictor) -> bool:
        return restrictor.permits(self._database._core, outcome.label, outcome.proof or "")

    def _rests_on(self, outcome: _core.Outcome) -> list[str]:
        return self._restrictor.rests_on(self._database._core, outcome.label, outcome.proof or "")
