"""Proofs that a program builds move by move."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.cause import Cause
from mmcore.proving.claims import Claim, listed
from mmcore.proving.prover import Prover
from mmcore.proving.result import Result, from_outcome
from mmcore.support.notebooks import Code, table

# The cost of a move that the policy gives no score: it is as likely to be right as wrong.
EVEN_ODDS = math.log(2)
# The search does not ask the critic about this move.
OTHER_VIEW = "(other view)"


@dataclass(frozen=True)
class Refusal:
    """The answer to a move that cannot be made. It is false, where a state is true."""

    reason: str

    def __bool__(self) -> Literal[False]:
        return False


class Move(NamedTuple):
    """One call of a method of `State`. It holds only plain values, so JSON can carry it."""

    method: Literal["apply", "refine", "have", "tactic", "prove"]
    text: str = ""
    """The name of the move for `apply`, or the formula for `refine` and `have`."""
    goal: int = 0
    time: float | None = None
    passes: int | None = None


class State:
    """The goals that are left to prove. A state never changes: each move returns a new one.

    A move works on the first goal, or on the one at the place `goal`. Its new goals take that
    place, and those that are hypotheses or known facts are closed at once.

    Two states are equal if they have the same hypotheses and the same goals in the same order,
    whatever moves led to them.
    """

    __slots__ = ("_core", "_count", "_hypotheses", "_move", "_number", "_parent", "_value")

    def __init__(
        self, core: _core.Environment, hypotheses: tuple[str, ...], number: int, count: int
    ) -> None:
        """States come from an `Environment`, and from each other."""
        self._core = core
        self._hypotheses = hypotheses
        self._number = number
        self._count = count
        self._parent: State | None = None
        self._move: Move | None = None
        self._value: float | None = None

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

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves that led here from the first state."""
        moves = []
        state = self
        while state._parent is not None and state._move is not None:
            moves.append(state._move)
            state = state._parent
        return tuple(reversed(moves))

    @property
    def value(self) -> float:
        """The log of the probability that all moves so far were right, as the critic judges it.

        The critic corrects each move's score from the first goal that the move leaves. A move that
        `moves` does not list starts from even odds, and one that leaves no goal costs nothing.
        """
        unjudged = []
        state = self
        while state._value is None and state._parent is not None:
            unjudged.append(state)
            state = state._parent
        value = state._value or 0.0
        for state in reversed(unjudged):
            state._value = value = value - state._cost()
        return value

    def _cost(self) -> float:
        """The corrected cost of the move that led here."""
        parent = self._parent
        move = self._move
        if parent is None or move is None or self._count < parent._count:
            return 0.0
        scores = parent.moves(move.goal) if move.method == "apply" else {}
        cost = -scores.get(move.text, -EVEN_ODDS)
        if move.text == OTHER_VIEW:
            return cost
        return self._core.corrected((self._number, move.goal), cost)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self._hypotheses == other._hypotheses and self.goals == other.goals

    def __hash__(self) -> int:
        return hash((self._hypotheses, self.goals))

    def _repr_html_(self) -> str:
        rows = [("given", Code(formula)) for formula in self._hypotheses]
        rows += [(f"goal {place}", Code(goal)) for place, goal in enumerate(self.goals)]
        return table([*rows, ("no goals", "")] if self.is_proved else rows)

    def __str__(self) -> str:
        lines = [f"given |- {formula}" for formula in self._hypotheses]
        lines += [f"goal {place}: {goal}" for place, goal in enumerate(self.goals)] or ["no goals"]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<State with the goals {list(self.goals)}>"

    def moves(self, goal: int = 0) -> dict[str, float]:
        """The moves that the search would try, with their log probabilities, in falling order."""
        return dict(self._core.moves((self._number, goal)))

    def statements(self, goal: int = 0) -> dict[str, str]:
        """For each of `moves`, what its lemma or clause says: `premise & premise => formula`.

        A move that cites nothing, such as `(assume)`, has its name for its statement.
        """
        return {move: self._core.statement(move) or move for move in self.moves(goal)}

    def apply(self, move: str, goal: int = 0) -> "State | Refusal":
        """Make a move by its name. Any lemma or clause may be named, listed in `moves` or not."""
        return self._next(self._core.apply((self._number, goal), move), Move("apply", move, goal))

    def refine(self, formula: str, goal: int = 0) -> "State | Refusal":
        """Give work variables the values that make a goal say `formula`."""
        reply = self._core.refine((self._number, goal), formula)
        return self._next(reply, Move("refine", formula, goal))

    def have(self, formula: str, goal: int = 0) -> "State | Refusal":
        """State an intermediate formula, as a goal before one that may then use it."""
        reply = self._core.have((self._number, goal), formula)
        return self._next(reply, Move("have", formula, goal))

    def tactic(self, goal: int = 0) -> "State | Refusal":
        """Let the tactics settle a goal. They may leave side conditions, or refute it."""
        return self._next(self._core.tactic((self._number, goal)), Move("tactic", goal=goal))

    def prove(
        self, goal: int = 0, *, time: float | None = None, passes: int | None = None
    ) -> "State | Refusal":
        """Let the default search close a goal, on one thread. The budget is as for `Prover`."""
        budget = Budget.of(time, passes)
        reply = self._core.prove((self._number, goal), budget.time, budget.passes)
        return self._next(reply, Move("prove", "", goal, time, passes))

    def replay(self, history: Iterable[Sequence[Any]]) -> "State | Refusal":
        """Make the moves of a `history` in order. Each may be a list, as JSON gives it back.

        From the first state of the same theorem, in any process, this rebuilds a state.
        """
        state = self
        for number, fields in enumerate(history, 1):
            following = state._make(Move(*fields))
            if isinstance(following, Refusal):
                return Refusal(f"move {number} of the history: {following.reason}")
            state = following
        return state

    def _make(self, move: Move) -> "State | Refusal":
        match move.method:
            case "apply":
                return self.apply(move.text, move.goal)
            case "refine":
                return self.refine(move.text, move.goal)
            case "have":
                return self.have(move.text, move.goal)
            case "tactic":
                return self.tactic(move.goal)
            case "prove":
                return self.prove(move.goal, time=move.time, passes=move.passes)
        raise Error(f"a history has no move of the kind {move.method!r}")

    def result(self) -> Result:
        """The proof of a state without goals, as the kernel accepted it; or why there is none."""
        result = from_outcome(self._core.finish(self._number))
        if self.is_proved:
            return result
        return replace(result, reason="goals are left", cause=Cause("unfinished"), gaps=self.goals)

    def _next(self, reply: tuple[int, int] | str, move: Move) -> "State | Refusal":
        if isinstance(reply, str):
            return Refusal(reply)
        state = State(self._core, self._hypotheses, *reply)
        state._parent = self
        state._move = move
        return state


class Environment:
    """Starts proofs with the database, the restrictions and the policy of a prover."""

    def __init__(self, prover: Prover) -> None:
        if not isinstance(prover, Prover):
            raise Error(f"an environment needs a Prover, not {prover!r}")
        self._engine = prover.engine
        self._engine.prepare_all()

    def theorem(self, label: str) -> State:
        """The first state for a theorem of the database. Only earlier lemmas may be used."""
        return self._start(self._engine.database, label)

    def statement(
        self, statement: str, *, hypotheses: Iterable[str] = (), disjoint: Iterable[str] = ()
    ) -> State:
        """The first state for a new theorem at the end, as in `Prover.prove_statement`."""
        claim = Claim(statement, listed(hypotheses), listed(disjoint))
        return self._start(*claim.added_to(self._engine.database))

    def _start(self, database: Database, label: str) -> State:
        job = _core.Job.prove()
        restrictor = self._engine.restrictor
        plan = _core.Plan(database._core, job, restrictor, budget=Budget(time=None, passes=None))
        library, network = self._engine.policy()
        core = _core.Environment(library, network, label, plan)
        return State(core, tuple(database._given(label)), 0, 1)
