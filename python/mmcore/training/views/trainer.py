"""The training loop of a view's policy, with its checkpoints, its validation and its critic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

import numpy as np
import torch

from mmcore._core import ROW_UNIT
from mmcore.database.database import Database
from mmcore.models.networks.critic import Critic
from mmcore.models.networks.view import BatchT, ViewPolicy
from mmcore.support.arrays import Floats, Integers
from mmcore.support.interrupts import deferred_interrupt
from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.protocol import Epoch, OnEpoch, OnProgress
from mmcore.training.views.critic import reserve
from mmcore.training.views.optimiser import LearningRate, RowAdagrad
from mmcore.training.views.state import PolicyProgress

VERSION = 1
# The most decisions that one proof gives for validation.
VALIDATION_DECISIONS = 32
# In each round after the epochs, the rates start at this share of their first values.
ROUND_RATE = 0.6
# The first values of Adagrad's accumulators. Most rows of a table of moves get many tiny gradients
# as wrong answers, and the large value keeps these from becoming full steps.
DENSE_ACCUMULATOR = 1e-3
EMBEDDING_ACCUMULATOR = 3e-3
MOVE_ACCUMULATOR = 0.5

_Lesson = TypeVar("_Lesson")


@dataclass(frozen=True)
class ViewRecipe:
    """The hyperparameters that both views have. A checkpoint holds most under these names."""

    epochs: int
    seed: int
    dropout: float = 0.4
    decisions: int = 64
    """The most decisions that one proof gives in an epoch."""
    dense_rate: float = 0.02


class ViewTrainer(ABC, Generic[BatchT]):
    """A `Trainer` that counts its progress in proofs. `rates` are those of the policy's tables."""

    network: ClassVar[str]
    """The policy's name in an `Epoch` and in the format of its checkpoints."""
    checkpoint_name: ClassVar[str]
    checkpoint_every: ClassVar[int]
    """A checkpoint is written after this many updates, after each epoch, and on Ctrl-C."""
    summary: ClassVar[int]
    """How many of the critic's inputs describe the move."""
    total: int
    """The work to do in all."""

    def __init__(
        self,
        database: Database,
        folder: Path,
        recipe: ViewRecipe,
        model: ViewPolicy[BatchT],
        rates: Mapping[str, LearningRate],
    ) -> None:
        self.database = database
        self.folder = folder
        self.recipe = recipe
        self.model = model
        self.training, self.reserved = reserve(database.theorems("train"))
        self.validation = database.theorems("valid")

        dense = dict.fromkeys(
            model.state_dict(), LearningRate(recipe.dense_rate, DENSE_ACCUMULATOR)
        )
        self.optimiser = RowAdagrad(model, {**dense, **rates})
        settings = {"database": database._digest(), **asdict(recipe)}
        # A run may go on under other values of these, as it does under a later release.
        for name in "dropout", "decisions", *(it for it in settings if it.endswith("_rate")):
            del settings[name]
        self.checkpoint = CheckpointFile(
            folder / self.checkpoint_name, f"mmcore-{self.network}-checkpoint", VERSION, settings
        )
        self.state = PolicyProgress()
        if self.checkpoint.exists():
            self.state = PolicyProgress.resume(self.checkpoint, self.optimiser)

    @abstractmethod
    def run(self, progress: OnProgress, on_epoch: OnEpoch) -> list[Epoch]: ...

    def _shuffle(self, lessons: Sequence[_Lesson]) -> tuple[list[_Lesson], int]:
        """The lessons that the present epoch still lacks, in its order, and the epoch's seed."""
        random = np.random.default_rng([self.recipe.seed, len(self.state.epochs)])
        order = [lessons[index] for index in random.permutation(len(lessons))]
        return order[self.state.proofs :], int(random.integers(2**62))

    def _learn(
        self,
        updates: Iterable[tuple[int, BatchT | None]],
        proofs: int,
        seed: int,
        report: Callable[[int], object],
    ) -> None:
        """Finish an epoch of `proofs` proofs, and tell `report` how many of them are done.

        Each update comes with the number of its proofs. It has no batch if they have no decisions.
        """
        state = self.state
        self.model.train()
        with deferred_interrupt() as interrupted:
            for number, (size, batch) in enumerate(updates, 1):
                if batch is not None:
                    self._seed_dropout(seed + state.proofs)
                    costs = self.model.costs(batch)
                    torch.autograd.backward(costs.loss)
                    self.optimiser.step(self._rate(state.proofs / proofs))
                    state.cost += costs.nats.sum().item()
                    state.decisions += len(costs.nats)
                state.proofs += size
                report(state.proofs)
                is_last = interrupted.is_set()
                if is_last or number % self.checkpoint_every == 0:
                    self._save_checkpoint()
                if is_last:
                    break

    def _seed_dropout(self, seed: int) -> None:
        """Each update has a seed of its own, so that a resumed run equals a whole one."""
        if self.model.output.is_cpu:
            # Seeding every kind of device takes as long as a small update.
            torch.default_generator.manual_seed(seed)
        else:
            torch.manual_seed(seed)

    def _rate(self, share: float) -> float:
        """The factor on the rates once `share` of the present epoch is done.

        It holds for the first half of the epochs, and then falls to zero, as it does in each round.
        """
        done = (len(self.state.epochs) + share) / self.recipe.epochs
        if done < 1:
            return min(1.0, 2 * (1 - done))
        return ROUND_RATE * (1 - share)

    @torch.no_grad()
    def _validate(self, batches: Iterable[BatchT | None]) -> PolicyProgress:
        """The state at the start of the next epoch, with this one's figures on `batches`."""
        self.model.eval()
        nats = 0.0
        right = 0.0
        decisions = 0
        for batch in batches:
            if batch is not None:
                costs = self.model.costs(batch)
                nats += costs.nats.sum().item()
                right += costs.are_first.sum().item()
                decisions += len(costs.nats)
        if decisions == 0:
            return self.state.after_epoch(None, None, self.network)
        return self.state.after_epoch(nats / decisions, right / decisions, self.network)

    def _new_critic(self) -> Critic:
        torch.manual_seed(self.recipe.seed)
        return Critic(self.model.activations + self.summary)

    def _weights(self, critic: Critic, keys: Integers) -> tuple[dict[str, Floats], Integers]:
        """The tensors of a weights file, and which of `keys` name the rows of its table `rules`.

        The rows that round to zero are left out.
        """
        tensors = arrays(self.model) | arrays(critic, "critic.")
        is_learned = (np.abs(tensors["rules"]) > ROW_UNIT / 2).any(axis=1)
        tensors["rules"] = tensors["rules"][is_learned]
        return tensors, keys[is_learned]

    def _save_checkpoint(self) -> None:
        self.state.save(self.checkpoint, self.optimiser)


def arrays(module: torch.nn.Module, prefix: str = "") -> dict[str, Floats]:
    """A module's weights by name."""
    weights = module.state_dict(prefix=prefix)
    return {name: weight.numpy(force=True) for name, weight in weights.items()}
