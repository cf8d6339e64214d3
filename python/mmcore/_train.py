"""The way in to training. It imports torch only when called."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mmcore._database import Database
from mmcore._extras import require
from mmcore._files import StrPath
from mmcore.errors import Error

DEFAULT_EPOCHS = 3


@dataclass(frozen=True)
class Epoch:
    """Costs are in nats a decision. Validation figures are `None` without validation proofs."""

    number: int
    training_cost: float
    validation_cost: float | None
    validation_accuracy: float | None


def train(
    database: Database,
    output: StrPath,
    *,
    model: str = "default",
    epochs: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
    on_epoch: Callable[[Epoch], object] | None = None,
) -> list[Epoch]:
    """Train a new model of the kind `model` on the training split, into the folder `output`.

    A run with the same settings goes on from the folder's checkpoint. `progress` is given the
    numbers of proofs seen and to see in all. This needs the `train` extra.
    """
    epochs = DEFAULT_EPOCHS if epochs is None else epochs
    if model != "default":
        raise Error(f"the only kind of model that can be trained is `default`, not `{model}`")
    if epochs < 1:
        raise Error(f"epochs must be at least 1, not {epochs}")
    if not 0 <= seed < 2**63:
        raise Error(f"the seed must be from 0 to 2^63 - 1, not {seed}")
    require("train", "torch")
    import torch

    from mmcore.training.policy import Recipe, Trainer

    # Each update is too small to share out; the other threads prepare proofs instead.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            trainer = Trainer(database, Path(output), Recipe(epochs, seed))
            return trainer.run(progress or _ignore, on_epoch or _ignore)
    finally:
        torch.set_num_threads(threads)


def _ignore(*_: object) -> None:
    pass
