"""Turns the core's decisions into tensors, one proof at a time."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import torch

from mmcore import _core
from mmcore._arrays import Ragged
from mmcore._database import Database
from mmcore.networks.policy import Batch

# How many proofs are prepared ahead of the one in training.
AHEAD = 16


class Batches:
    """The training data of one database. Its traits and precedents read training proofs only."""

    def __init__(self, database: Database, rows: int) -> None:
        self.rows, self.threads = rows, database.threads
        last, readable = database.theorems()[-1], database.theorems("train")
        self.library = _core.Library(database._core, last, readable, database.threads)
        # Assertions that say the same share a row.
        self.rule_keys, self._rule_rows = np.unique(
            database._terms.rule_keys(), return_inverse=True
        )

    def of(self, label: str, most: int, seed: int) -> Batch | None:
        """Up to `most` decisions of a stored proof; `None` if it is incomplete or has none."""
        data = self.library.decisions(label, self.rows, most, seed)
        count, columns = len(data["targets"]), len(data["rules"])
        if count == 0:
            return None
        used, moves = Ragged(*data["features"]), Ragged(*data["open"])
        features, places = np.unique(used.values, return_inverse=True)
        bags, owners = np.zeros((count, len(features)), np.float32), used.owners()
        bags[owners, places] = (np.diff(used.offsets) ** -0.5)[owners]
        ways, owners = np.full((count, columns), -np.inf, np.float32), moves.owners()
        ways[owners, moves.values] = 0
        with np.errstate(divide="ignore"):
            ways[:, 0] = np.log(np.bincount(owners[moves.values == 0], minlength=count))
        return Batch(
            features=torch.from_numpy(features),
            bags=torch.from_numpy(bags),
            rules=torch.from_numpy(self._rule_rows[data["rules"][1:]]),
            traits=torch.from_numpy(data["traits"].reshape(columns, -1)),
            precedents=torch.from_numpy(data["precedents"].reshape(-1, 3)),
            strengths=torch.from_numpy(data["strengths"]),
            ways=torch.from_numpy(ways),
            targets=torch.from_numpy(data["targets"]),
        )

    def stream(self, labels: Iterable[str], most: int, seed: int) -> Iterator[Batch | None]:
        """`of` for each label in order, prepared on the database's other threads."""
        if self.threads == 1:
            yield from (self.of(label, most, seed) for label in labels)
            return
        with ThreadPoolExecutor(self.threads - 1) as pool:
            pending: deque[Future[Batch | None]] = deque()
            for label in labels:
                pending.append(pool.submit(self.of, label, most, seed))
                if len(pending) > AHEAD:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
