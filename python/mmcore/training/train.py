"""The way in to training. It imports torch only when called."""

from collections.abc import Callable
from pathlib import Path

from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.support.extras import require
from mmcore.support.files import StrPath
from mmcore.support.numbers import whole_number
from mmcore.training.protocol import Epoch, Trainer, TrainingOptions

__all__ = ["Epoch", "train"]


def train(
    database: Database,
    output: StrPath,
    *,
    model: str = "default",
    epochs: int | None = None,
    rounds: int = 0,
    seed: int = 0,
    preset: str | None = None,
    device: str = "auto",
    progress: Callable[[int, int], object] | None = None,
    on_epoch: Callable[[Epoch], object] | None = None,
) -> list[Epoch]:
    """Train a new model of the kind `model` on the training split, into the folder `output`.

    A run with the same settings goes on from the folder's checkpoint. `progress` is given the work
    done and to do in all: in proofs, or for `"holophrasm"` in thousandths of an epoch. Only that
    kind has a `preset`, and stays untrained with `epochs=0`.
    After its epochs the default kind learns from its own proofs, in `rounds` rounds.
    This needs the `train` extra.
    """
    if not 0 <= seed < 2**63:
        raise Error(f"the seed must be from 0 to 2^63 - 1, not {seed}")
    rounds = whole_number("rounds", rounds, least=0)
    require("train", "torch")
    import torch

    from mmcore.support.devices import single_threaded
    from mmcore.training.default import DefaultTrainer
    from mmcore.training.holophrasm.trainer import HolophrasmTrainer

    trainers: dict[str, Callable[[Database, Path, TrainingOptions], Trainer]] = {
        "default": DefaultTrainer,
        "holophrasm": HolophrasmTrainer,
    }
    if model not in trainers:
        kinds = " or ".join(f"`{kind}`" for kind in trainers)
        raise Error(f"the kind of model must be {kinds}, not `{model}`")
    with single_threaded(), torch.random.fork_rng(devices=[]):
        trainer = trainers[model](
            database, Path(output), TrainingOptions(epochs, seed, preset, device, rounds)
        )
        return trainer.run(progress or _ignore, on_epoch or _ignore)


def _ignore(*_: object) -> None:
    pass
