"""Turns the core's decisions in the clause view into tensors, a few proofs at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from mmcore import _core
from mmcore.database.database import Database
from mmcore.models.networks.clauses import ClauseBatch, ClauseSizes
from mmcore.support.cache import readings_cache
from mmcore.training.prefetch import prefetch

Lesson = tuple[str, str | None]
"""A theorem's label, and a proof of it, or `None` for the stored one."""


class ClauseBatches:
    """The training data of one database. Its traits and precedents read training proofs only."""

    def __init__(self, database: Database, sizes: ClauseSizes, device: str) -> None:
        self.sizes = sizes
        self.threads = database.threads
        self.device = device
        last, readable = database.theorems()[-1], database.theorems("train")
        self.library = _core.Library(
            database._core, last, readable, database.threads, True, readings_cache()
        )
        # Clauses that say the same share a row.
        self.keys, self._rows = np.unique(self.library.column_keys(), return_inverse=True)

    def of(self, lessons: list[Lesson], most: int, seed: int) -> ClauseBatch | None:
        """Up to `most` decisions of each proof; `None` if they have none."""
        data = self.library.clause_decisions(lessons, self.sizes.rows, most, seed)
        if len(data["targets"]) == 0:
            return None
        counts = np.diff(data["feature_starts"], append=len(data["features"]))
        pairs = data["pairs"].reshape(-1, 2)
        owners = pairs[data["moves"], 0]
        moves = np.bincount(owners)
        arrays: dict[str, NDArray[Any]] = {
            "features": data["features"],
            "feature_starts": data["feature_starts"],
            "feature_weights": np.repeat(counts.astype(np.float32) ** -0.5, counts),
            "rules": self._rows[data["columns"]],
            "traits": data["traits"].reshape(-1, _core.CLAUSE_TRAITS),
            "pairs": pairs,
            "precedents": data["precedents"].reshape(-1, 2),
            "strengths": data["strengths"],
            "moves": data["moves"],
            "seats": np.arange(len(owners)) - (moves.cumsum() - moves)[owners],
            "weights": data["weights"],
            "looks": data["looks"] & (self.sizes.looks - 1),
            "look_starts": data["look_starts"],
            "targets": data["targets"],
        }
        tensors = {name: torch.from_numpy(it).to(self.device) for name, it in arrays.items()}
        return ClauseBatch(**tensors, most_moves=int(moves.max()))

    def stream(
        self, groups: Iterable[list[Lesson]], most: int, seed: int
    ) -> Iterator[ClauseBatch | None]:
        """`of` for each group in order, prepared on other threads, which is most of the work."""
        return prefetch(
            lambda lessons: self.of(lessons, most, seed),
            groups,
            threads=self.threads if self.threads > 1 else 0,
            ahead=2 * self.threads,
        )
