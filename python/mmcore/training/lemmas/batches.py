"""Turns the core's decisions into tensors, one proof at a time."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import torch

from mmcore import _core
from mmcore.database.database import Database
from mmcore.models.networks.policy import LemmaBatch
from mmcore.support.arrays import Ragged
from mmcore.training.lemmas.cache import Arrays, Cache
from mmcore.training.prefetch import prefetch

# How many proofs are prepared ahead of the one in training.
AHEAD = 16


class LemmaBatches:
    """The training data of one database. Its traits and precedents read training proofs only."""

    def __init__(self, database: Database, rows: int) -> None:
        self.rows = rows
        self.threads = database.threads
        self.cache: Cache | None = None
        last, readable = database.theorems()[-1], database.theorems("train")
        self.library = _core.Library(database._core, last, readable, database.threads)
        # Lemmas that say the same share a row.
        self.keys, self._lemma_rows = np.unique(database._terms.rule_keys(), return_inverse=True)

    def of(self, label: str, most: int, seed: int) -> LemmaBatch | None:
        """Up to `most` decisions of a stored proof; `None` if it is incomplete or has none."""
        make = partial(self._compact, label, most, seed)
        data = self.cache.get((label, most, seed), make) if self.cache else make()
        count, columns = len(data["targets"]), len(data["traits"])
        if count == 0:
            return None
        sizes = data["bag_sizes"]
        owners = np.repeat(np.arange(count), sizes)
        bags = np.zeros((count, len(data["features"])), np.float32)
        bags[owners, data["bags"]] = (sizes**-0.5)[owners]
        applies = np.unpackbits(data["applies"], axis=1, count=columns)
        ways = np.array([-np.inf, 0], np.float32).take(applies)
        with np.errstate(divide="ignore"):
            ways[:, 0] = np.log(data["hypotheses"])
        return LemmaBatch(
            features=torch.from_numpy(data["features"]).long(),
            bags=torch.from_numpy(bags),
            lemmas=torch.from_numpy(data["lemmas"]).long(),
            traits=torch.from_numpy(data["traits"]).float(),
            precedents=torch.from_numpy(data["precedents"]).long(),
            strengths=torch.from_numpy(data["strengths"]),
            ways=torch.from_numpy(ways),
            targets=torch.from_numpy(data["targets"]),
        )

    def _compact(self, label: str, most: int, seed: int) -> Arrays:
        """The same decisions in few bytes, as the cache keeps them."""
        data = self.library.decisions(label, self.rows, most, seed)
        count, columns = len(data["targets"]), len(data["rules"])
        used, moves = Ragged(*data["features"]), Ragged(*data["open"])
        features, bags = np.unique(used.values, return_inverse=True)
        applies = np.zeros((count, columns), bool)
        owners = moves.owners()
        applies[owners, moves.values] = True
        return {
            "features": features.astype(np.int32),
            "bags": bags.astype(np.int32),
            "bag_sizes": np.diff(used.offsets),
            "lemmas": self._lemma_rows[data["rules"][1:]].astype(np.int32),
            "traits": torch.from_numpy(data["traits"].reshape(columns, -1)).half().numpy(),
            "precedents": data["precedents"].reshape(-1, 3).astype(np.int32),
            "strengths": data["strengths"],
            "applies": np.packbits(applies, axis=1),
            "hypotheses": np.bincount(owners[moves.values == 0], minlength=count),
            "targets": data["targets"],
        }

    def stream(self, labels: Iterable[str], most: int, seed: int) -> Iterator[LemmaBatch | None]:
        """`of` for each label in order, prepared on the database's other threads."""
        prepare = partial(self.of, most=most, seed=seed)
        return prefetch(prepare, labels, threads=self.threads - 1, ahead=AHEAD)
