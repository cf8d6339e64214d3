"""What `train` and the trainer of each kind of model know of one another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class TrainingOptions:
    """The arguments of `train`. A trainer refuses those that it cannot honour."""

    epochs: int | None
    seed: int
    preset: str | None
    device: str
    rounds: int = 0


@dataclass(frozen=True)
class Epoch:
    """Costs are in nats a decision. Validation figures are `None` without validation proofs."""

    number: int
    training_cost: float
    validation_cost: float | None
    validation_accuracy: float | None
    network: str = "policy"
    """`policy` or `clauses`; for Holophrasm `relevance`, `generative` or `payoff`."""


OnProgress = Callable[[int, int], object]
"""It is given the work done, and the work to do in all."""
OnEpoch = Callable[[Epoch], object]


class Trainer(Protocol):
    """It is made from a database, a folder and options, which it checks before it writes."""

    def run(self, progress: OnProgress, on_epoch: OnEpoch) -> list[Epoch]:
        """Go on from the folder's checkpoints, if any, and leave a finished model there.

        The callbacks run on the caller's thread. The result includes the epochs of earlier runs.
        """
        ...


def is_best(epoch: Epoch, earlier: list[Epoch]) -> bool:
    """Whether its validation cost is the lowest so far. Without validation, the latest is best."""
    cost = epoch.validation_cost
    costs = [old.validation_cost for old in earlier]
    return cost is None or all(old is None or cost < old for old in costs)
