"""The stand-ins for Holophrasm's networks, written in NumPy as any user's `Guide` might be."""

import numpy as np
from numpy.typing import ArrayLike

from mmcore.database.database import Database
from mmcore.models.guide import Goals, Proposals
from mmcore.support.arrays import Integers, Ragged


class NumpyStandIns:
    """Gives random scores, and random subterms of the goal as substitutions."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._rng = np.random.default_rng(0)
        self._typecodes: dict[str, int] = {}
        self._sorts = np.full(len(database.labels), -1)
        for token in np.flatnonzero(database.arities >= 0):
            self._sorts[token] = self._sort(database.labels[token])
        self._variable_sorts: dict[int, list[int]] = {}

    def theorems(self, goals: Goals, candidates: Ragged) -> ArrayLike:
        return self._rng.random(len(candidates.values), np.float32)

    def payoffs(self, goals: Goals) -> ArrayLike:
        return self._rng.random(len(goals), np.float32)

    def substitutions(self, goals: Goals, theorems: Integers, known: Ragged) -> Proposals:
        askers, sorts = self._wanted(theorems, known)
        starts = self._draw(goals.terms, askers, sorts)
        # A goal without a subterm of some sort that is wanted gets no proposal.
        is_answered = np.bincount(askers, starts < 0, len(goals)) == 0
        starts = starts[is_answered[askers]]
        askers = askers[is_answered[askers]]
        tokens = goals.terms.values
        lengths = self._ends(tokens, starts) - starts
        places = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(
            lengths.sum()
        )
        questions = np.flatnonzero(is_answered)
        sizes = np.bincount(askers, lengths, len(goals))[questions].astype(np.int64)
        values = Ragged(tokens[places], np.append(0, sizes.cumsum()))
        return Proposals(questions, np.zeros(len(questions)), values)

    def _sort(self, label: str) -> int:
        typecode = self._database.formula(label).partition(" ")[0]
        return self._typecodes.setdefault(typecode, len(self._typecodes))

    def _wanted(self, theorems: Integers, known: Ragged) -> tuple[Integers, Integers]:
        """For each unconstrained variable: the place of its goal, and its sort."""
        sorts: list[int] = []
        for theorem in theorems.tolist():
            if theorem not in self._variable_sorts:
                variables = self._database.variables(self._database.labels[theorem])
                self._variable_sorts[theorem] = [self._sort(label) for label in variables]
            sorts += self._variable_sorts[theorem]
        is_wanted = known.values < 0
        # The count of finished terms reaches a new height at the end of each variable's value.
        finished = np.where(is_wanted, 1, 1 - self._database.arities[known.values]).cumsum()
        return known.owners()[is_wanted], np.array(sorts)[finished[is_wanted] - 1]

    def _draw(self, goals: Ragged, askers: Integers, sorts: Integers) -> Integers:
        """Where a random subterm of each sort starts in its asker's goal, or else -1."""
        keys = goals.owners() * len(self._typecodes) + self._sorts[goals.values]
        order = keys.argsort()
        wanted = askers * len(self._typecodes) + sorts
        low, high = (keys[order].searchsorted(wanted, side) for side in ("left", "right"))
        drawn = low + (self._rng.random(len(wanted)) * (high - low)).astype(np.int64)
        return np.where(high > low, order.take(drawn, mode="clip"), -1)

    def _ends(self, tokens: Integers, starts: Integers) -> Integers:
        """A term ends where the count of finished terms is first one higher than at its start."""
        finished = np.append(0, (1 - self._database.arities[tokens]).cumsum())
        keys = np.sort((finished - finished.min()) * len(finished) + np.arange(len(finished)))
        wanted = (finished[starts] - finished.min() + 1) * len(finished) + starts
        ends: Integers = keys[keys.searchsorted(wanted)] % len(finished)
        return ends
