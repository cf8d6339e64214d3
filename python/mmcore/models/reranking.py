"""A ranker in Python, at work in the default search."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mmcore import _core
from mmcore.errors import GuideError, ModelError
from mmcore.models.guide import floats
from mmcore.models.policy import PolicyModel, find_model
from mmcore.models.protocol import Request, Run
from mmcore.models.weights import LEMMAS
from mmcore.support.arrays import Floats, Integers
from mmcore.support.files import StrPath
from mmcore.support.numbers import whole_number

_ANY_DEPTH = 2**32 - 1
_MOST_SEARCHES = 4096


@dataclass(frozen=True, eq=False)
class Choices:
    """A batch of goals with their moves. They come from the searches for many theorems."""

    contexts: Integers
    """For each goal, the number of the theorem being proved."""
    depths: Integers
    """For each goal, how many moves lie between it and the root."""
    goals: list[str]
    moves: list[str]
    """The names of all the moves, goal after goal."""
    offsets: Integers
    """The moves of goal `i` run from `offsets[i]` to `offsets[i + 1]`, the likeliest first."""
    scores: Floats
    """For each move, the log of the probability that the policy gives it."""

    def owners(self) -> Integers:
        """For each move, the place of its goal."""
        return np.repeat(np.arange(len(self.goals)), np.diff(self.offsets))


@dataclass(frozen=True)
class Reranking:
    """A model for `Prover` and `evaluate`: the default search, where `ranker` scores the moves.

    `ranker` returns a logit for each of the `moves` in its batch; `-inf` drops one. It is called on
    the thread that started the search.
    """

    ranker: Callable[[Choices], ArrayLike]
    _: KW_ONLY
    depth: int | None = None
    """Goals that lie deeper keep the policy's scores. The root has the depth zero."""
    searches: int = 64
    """How many theorems are in progress at once. About half of them make a batch."""
    model: StrPath = "default"
    """The model, of the default kind, whose moves and scores the ranker is given."""

    def __post_init__(self) -> None:
        if not callable(self.ranker):
            raise GuideError(f"a ranker is a function of a batch of Choices, not {self.ranker!r}")
        whole_number("searches", self.searches, most=_MOST_SEARCHES)
        if self.depth is not None:
            whole_number("depth", self.depth, least=0, most=_ANY_DEPTH)


class RerankedModel(PolicyModel):
    def __init__(self, reranking: Reranking) -> None:
        path = find_model(reranking.model)
        if path.name != LEMMAS.name:
            raise ModelError("a ranker needs the default kind of model")
        super().__init__(path)
        self._reranking = reranking

    def describe(self) -> dict[str, object]:
        ranker, depth = self._reranking.ranker, self._reranking.depth
        named = ranker if hasattr(ranker, "__qualname__") else type(ranker)
        reach = "" if depth is None else f" to depth {depth}"
        return {"model": f"{self.digest} under {named.__module__}.{named.__qualname__}{reach}"}

    def save(self, folder: Path) -> None:
        raise ModelError("a ranker is the caller's own object, which mmcore cannot save")

    def start(self, request: Request) -> Run:
        def answer(*batch: Any) -> Floats:
            return floats("the ranker's scores", self._reranking.ranker(Choices(*batch)))

        depth = self._reranking.depth
        plan = request.plan(request.budget)
        reranking = answer, _ANY_DEPTH if depth is None else depth, self._reranking.searches
        return _core.SolverRun(self.library, self.network, request.labels, plan, reranking)
