"""The way in to training. It imports torch only when called."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.policy import KINDS
from mmcore.support.defaults import DEFAULT_EPOCHS
from mmcore.support.extras import require
from mmcore.support.files import StrPath


@dataclass(frozen=True)
class Epoch:
    """Costs are in nats a decision. Validation figures are `None` without validation proofs."""

    number: int
    training_cost: float
    validation_cost: float | None
    validation_accuracy: float | None
    network: str = "policy"
    """For Holophrasm: `relevance`, `generative` or `payoff`."""


def train(
    database: Database,
    output: StrPath,
    *,
    model: str = "default",
    epochs: int | None = None,
    seed: int = 0,
    preset: str | None = None,
    device: str = "auto",
    progress: Callable[[int, int], object] | None = None,
    on_epoch: Callable[[Epoch], object] | None = None,
) -> list[Epoch]:
    """Train a new model of the kind `model` on the training split, into the folder `output`.

    A run with the same settings goes on from the folder's checkpoint. `progress` is given the work
    done and to do in all: in proofs, or for `"holophrasm"` in thousandths of an epoch. Only that
    kind has a `preset`, can use the `device` `"cuda"`, and stays untrained with `epochs=0`.
    This needs the `train` extra.
    """
    if model not in KINDS:
        raise Error(f"the kind of model must be `default` or `holophrasm`, not `{model}`")
    least = int(model == "default")
    if epochs is not None and epochs < least:
        raise Error(f"epochs must be at least {least}, not {epochs}")
    if not 0 <= seed < 2**63:
        raise Error(f"the seed must be from 0 to 2^63 - 1, not {seed}")
    if model == "default" and (preset is not None or device not in ("auto", "cpu")):
        raise Error("the default model has no presets, and trains on the CPU")
    require("train", "torch")
    import torch

    from mmcore.support.devices import local_device, single_threaded

    listeners = progress or _ignore, on_epoch or _ignore
    with single_threaded(), torch.random.fork_rng(devices=[]):
        if model == "default":
            from mmcore.training.policy import Recipe, Trainer

            recipe = Recipe(epochs or DEFAULT_EPOCHS, seed)
            return Trainer(database, Path(output), recipe).run(*listeners)

        require("train", "matplotlib")
        from mmcore.models.holophrasm.course import Course
        from mmcore.models.holophrasm.presets import preset_named

        chosen = preset_named(preset or "shipped").lasting(epochs)
        return Course(database, Path(output), chosen, seed, local_device(device)).run(*listeners)


def _ignore(*_: object) -> None:
    pass
