"""Proofs that a program builds move by move."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.budget import MEMORY, Budget
from mmcore.proving.claims import Claim, listed
from mmcore.proving.prover import Prover
from mmcore.proving.result import Result, from_outcome


@dataclass(frozen=True)
class Refusal:
    """The answer to a move that cannot be made. It is false, where a state is true."""

    reason: str

    def __bool__(self) -> Literal[False]:
        return False


class State:
    """The goals that are left to prove. A state never changes: each move returns a new one.

    A move works on the first goal, or on the one at the place `goal`. Its new goals take that
    place, and those that are hypotheses or known facts are closed at once.
    """

    __slots__ = ("_core", "_count", "_hypotheses", "_number")

    def __init__(
        self, core: _core.Environment, hypotheses: tuple[str, ...], number: int, count: int
    ) -> None:
        """States come from an `Environment`, and from each other."""
        self._core, self._hypotheses, self._number, self._count = core, hypotheses, number, count

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """The formulas of the theorem's hypotheses."""
        return self._hypotheses

    @property
    def goals(self) -> tuple[str, ...]:
        """Each goal as text. They share their work variables."""
        return tuple(self._core.goals(self._number))

    @property
    def is_proved(self) -> bool:
        """Whether no goal is left. The kernel has then accepted the proof that `result` gives."""
        return self._count == 0

    def __str__(self) -> str:
        lines = [f"given |- {formula}" for formula in self._hypotheses]
        lines += [f"goal {place}: {goal}" for place, goal in enumerate(self.goals)] or ["no goals"]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<State with the goals {list(self.goals)}>"

    def moves(self, goal: int = 0) -> dict[str, float]:
        """The moves that the search would try, with their log probabilities, in falling order."""
        return dict(self._core.moves((self._number, goal)))

    def apply(self, move: str, goal: int = 0) -> "State | Refusal":
        """Make a move by its name. Any lemma or clause may be named, listed in `moves` or not."""
        return self._next(self._core.apply((self._number, goal), move))

    def refine(self, formula: str, goal: int = 0) -> "State | Refusal":
        """Give work variables the values that make a goal say `formula`."""
        return self._next(self._core.refine((self._number, goal), formula))

    def have(self, formula: str, goal: int = 0) -> "State | Refusal":
        """State an intermediate formula, as a goal before one that may then use it."""
        return self._next(self._core.have((self._number, goal), formula))

    def tactic(self, goal: int = 0) -> "State | Refusal":
        """Let the tactics settle a goal. They may leave side conditions, or refute it."""
        return self._next(self._core.tactic((self._number, goal)))

    def prove(
        self, goal: int = 0, *, time: float | None = None, passes: int | None = None
    ) -> "State | Refusal":
        """Let the default search close a goal, on one thread. The budget is as for `Prover`."""
        budget = Budget.of(time, passes)
        limits = budget.time, budget.passes
        return self._next(self._core.prove((self._number, goal), limits))

    def result(self) -> Result:
        """The proof of a state without goals, as the kernel accepted it; or why there is none."""
        result = from_outcome(self._core.finish(self._number))
        return (
            result if self.is_proved else replace(result, reason="goals are left", gaps=self.goals)
        )

    def _next(self, reply: tuple[int, int] | str) -> "State | Refusal":
        if isinstance(reply, str):
            return Refusal(reply)
        return State(self._core, self._hypotheses, *reply)


class Environment:
    """Starts proofs with the database, the restrictions and the policy of a prover."""

    def __init__(self, prover: Prover) -> None:
        if not isinstance(prover, Prover):
            raise Error(f"an environment needs a Prover, not {prover!r}")
        self._prover = prover
        prover._prepare_all()

    def theorem(self, label: str) -> State:
        """The first state for a theorem of the database. Only earlier lemmas may be used."""
        return self._start(self._prover.database, label)

    def statement(
        self, statement: str, *, hypotheses: Iterable[str] = (), disjoint: Iterable[str] = ()
    ) -> State:
        """The first state for a new theorem at the end, as in `Prover.prove_statement`."""
        claim = Claim(statement, listed(hypotheses), listed(disjoint))
        return self._start(*claim.added_to(self._prover.database))

    def _start(self, database: Database, label: str) -> State:
        limits, restrictor = (None, None, MEMORY), self._prover._restrictor
        plan = _core.Plan(database._core, _core.Job.prove(), restrictor, limits, False, False)
        core = _core.Environment(*self._prover._policy(), label, plan)
        return State(core, tuple(database._given(label)), 0, 1)
