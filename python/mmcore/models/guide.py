"""The interface through which Python code guides Holophrasm's tree search."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from mmcore.errors import GuideError
from mmcore.support.arrays import Floats, Integers, Ragged, integers

_Rows = tuple[Integers, Integers]
_T = TypeVar("_T")


@dataclass(frozen=True, eq=False)
class Goals:
    """The goals that a batch asks about. They may come from the searches for many theorems."""

    contexts: Integers
    """For each goal, the number of the theorem being proved."""
    terms: Ragged
    """Each goal's tokens."""

    def __len__(self) -> int:
        return len(self.contexts)


@dataclass(frozen=True, eq=False)
class Proposals:
    """Values for unconstrained variables: any number of proposals for each goal, in any order."""

    questions: ArrayLike
    """For each proposal, which goal of the batch it is for."""
    log_probabilities: ArrayLike
    values: Ragged
    """For each proposal, one term after another: one for each -1 in the goal's substitution."""


@runtime_checkable
class Guide(Protocol):
    """Answers the tree's three questions. It is called on the thread that started the search."""

    def theorems(self, goals: Goals, candidates: Ragged) -> ArrayLike:
        """A logit for each of `candidates.values`: the viable assertions, one row for each goal."""
        ...

    def substitutions(self, goals: Goals, theorems: Integers, known: Ragged) -> Proposals:
        """Values for the variables that applying `theorems[i]` to goal `i` leaves unconstrained.

        Row `i` of `known` has a term for each of that assertion's variables, or -1 for none.
        """
        ...

    def payoffs(self, goals: Goals) -> ArrayLike:
        """For each goal, the probability that it can be proved."""
        ...


@dataclass(frozen=True)
class Adapter:
    """Stands between the core's bare arrays and a `Guide`."""

    guide: Guide

    def theorems(self, contexts: Integers, terms: _Rows, candidates: _Rows) -> Floats:
        logits = self.guide.theorems(Goals(contexts, Ragged(*terms)), Ragged(*candidates))
        return floats("the guide's logits", logits)

    def substitutions(
        self, contexts: Integers, terms: _Rows, theorems: Integers, known: _Rows
    ) -> tuple[Integers, Floats, _Rows]:
        answer = self.guide.substitutions(Goals(contexts, Ragged(*terms)), theorems, Ragged(*known))
        if not isinstance(answer, Proposals) or not isinstance(answer.values, Ragged):
            raise GuideError("the guide's substitutions must be Proposals, with Ragged values")
        return (
            _converted("the guide's question numbers", integers, answer.questions),
            floats("the guide's log probabilities", answer.log_probabilities),
            (
                _converted("the guide's values", integers, answer.values.values),
                _converted("the guide's offsets", integers, answer.values.offsets),
            ),
        )

    def payoffs(self, contexts: Integers, terms: _Rows) -> Floats:
        return floats("the guide's payoffs", self.guide.payoffs(Goals(contexts, Ragged(*terms))))


def floats(what: str, values: ArrayLike) -> Floats:
    """A caller's answer as a flat array. An error calls it `what`."""
    return _converted(
        what, lambda it: np.asarray(it).astype(np.float32, casting="same_kind").ravel(), values
    )


def _converted(what: str, convert: Callable[[ArrayLike], _T], values: ArrayLike) -> _T:
    try:
        return convert(values)
    except (TypeError, ValueError, RuntimeError) as error:
        raise GuideError(f"{what} are not a usable array: {error}") from error
