"""Trains the policy of the lemma view, by one update a proof, and then its critic."""

import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch

from mmcore._core import SUMMARY
from mmcore.database.database import Database
from mmcore.models.networks.critic import Critic
from mmcore.models.networks.policy import FastPolicy, Sizes
from mmcore.models.policy import native_network
from mmcore.models.weights import LEMMAS
from mmcore.support.arrays import Floats
from mmcore.support.interrupts import deferred_interrupt
from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.policy.batches import Batches
from mmcore.training.policy.cache import Cache
from mmcore.training.policy.critic import fit_critic, reserve
from mmcore.training.policy.optimiser import RowAdagrad
from mmcore.training.policy.state import State, arrays
from mmcore.training.protocol import Epoch, OnEpoch, OnProgress, is_best

CHECKPOINT = "checkpoint.safetensors"
FORMAT = "mmcore-policy-checkpoint"
VERSION = 1
# A checkpoint is written after this many proofs, after each epoch, and on Ctrl-C.
CHECKPOINT_EVERY = 10_000
# The most decisions that one validation proof gives.
VALIDATION_DECISIONS = 32


@dataclass(frozen=True)
class Recipe:
    """The hyperparameters. A checkpoint holds them under these names."""

    epochs: int
    seed: int
    sizes: Sizes = field(default_factory=Sizes)
    dropout: float = 0.4
    decisions: int = 64
    """The most decisions that one proof gives."""
    sparse_rate: float = 0.07
    """The learning rate for the tables, of which a proof touches only some rows."""
    dense_rate: float = 0.02


class PolicyTrainer:
    """A `Trainer` that counts its progress in proofs."""

    def __init__(self, database: Database, folder: Path, recipe: Recipe) -> None:
        self.folder, self.recipe, self.state = folder, recipe, State()
        self.training, self.reserved = reserve(database.theorems("train"))
        self.validation = database.theorems("valid")
        self.total = recipe.epochs * len(self.training) + len(self.reserved)
        self.batches = Batches(database, recipe.sizes.rows)
        settings = {"database": database._digest(), **asdict(recipe)}
        self.checkpoint = CheckpointFile(folder / CHECKPOINT, FORMAT, VERSION, settings)

        torch.manual_seed(recipe.seed)
        self.model = FastPolicy(len(self.batches.lemma_keys), recipe.sizes, recipe.dropout)
        rates = dict.fromkeys(self.model.state_dict(), (recipe.dense_rate, 1e-3))
        rates["embeddings"] = recipe.sparse_rate, 3e-3
        # Most lemmas get many tiny gradients as wrong answers; these must not become full steps.
        rates["rules"] = rates["hypothesis"] = recipe.sparse_rate, 0.5
        self.optimiser = RowAdagrad(self.model, rates)
        if self.checkpoint.exists():
            self.state = State.resume(self.checkpoint, self.optimiser)

    def run(self, progress: OnProgress, on_epoch: OnEpoch) -> list[Epoch]:
        """Train to the end. The folder's model is the epoch with the lowest validation cost."""
        with tempfile.TemporaryFile(dir=self.folder, buffering=0) as file:
            self.batches.cache = Cache(file)
            self._train_policy(progress, on_epoch)
        if not LEMMAS.exists(self.folder):
            self._save_model()
            self.state.is_finished = False
        if self.reserved and not self.state.is_finished:
            self._train_critic(progress)
            self.state.is_finished = True
            self._save_checkpoint()
        return self.state.epochs

    def _train_policy(self, progress: OnProgress, on_epoch: OnEpoch) -> None:
        while len(self.state.epochs) < self.recipe.epochs:
            self._train_epoch(progress)
            following = self.state.after_epoch(*self._validate(), "policy")
            epoch = following.epochs[-1]
            if is_best(epoch, self.state.epochs):
                # A model without a checkpoint would look like someone else's, and stop the run.
                self._save_checkpoint()
                self._save_model()
            self.state = following
            self._save_checkpoint()
            on_epoch(epoch)

    def _train_critic(self, progress: OnProgress) -> None:
        tensors, lemma_keys, _ = LEMMAS.read(self.folder)
        network, critic = native_network((tensors, lemma_keys)), self._new_critic()

        def examples() -> Iterator[dict[str, Floats]]:
            for done, label in enumerate(self.reserved, self.total - len(self.reserved) + 1):
                yield self.batches.library.critic_examples(
                    label, network, self.recipe.decisions, done
                )
                progress(done, self.total)

        fit_critic(critic, examples(), SUMMARY)
        LEMMAS.write(self.folder, tensors | arrays(critic, "critic."), lemma_keys)

    def _new_critic(self) -> Critic:
        torch.manual_seed(self.recipe.seed)
        return Critic(self.recipe.sizes.width + self.recipe.sizes.hidden + SUMMARY)

    def _train_epoch(self, progress: OnProgress) -> None:
        state, recipe, count = self.state, self.recipe, len(self.training)
        random = np.random.default_rng([recipe.seed, len(state.epochs)])
        order = [self.training[index] for index in random.permutation(count)]
        seed = int(random.integers(2**62))
        self.model.train()
        with deferred_interrupt() as interrupted:
            for batch in self.batches.stream(order[state.proofs :], recipe.decisions, recipe.seed):
                done = len(state.epochs) * count + state.proofs
                if batch is not None:
                    torch.default_generator.manual_seed(seed + state.proofs)
                    cost = self.model.costs(batch)[0].sum()
                    torch.autograd.backward(cost)
                    # The rate holds for the first half of the run, then falls to zero.
                    self.optimiser.step(min(1.0, 2 * (1 - done / (recipe.epochs * count))))
                    state.cost += cost.item()
                    state.decisions += len(batch.targets)
                state.proofs += 1
                progress(done + 1, self.total)
                is_last = interrupted.is_set()
                if is_last or state.proofs % CHECKPOINT_EVERY == 0:
                    self._save_checkpoint()
                if is_last:
                    break

    @torch.no_grad()
    def _validate(self) -> tuple[float | None, float | None]:
        self.model.eval()
        cost = right = count = 0.0
        for batch in self.batches.stream(self.validation, VALIDATION_DECISIONS, 0):
            if batch is not None:
                costs, firsts = self.model.costs(batch)
                cost, right = cost + costs.sum().item(), right + firsts.sum().item()
                count += len(costs)
        return (cost / count, right / count) if count else (None, None)

    def _save_model(self) -> None:
        """Store the policy with a critic that changes nothing, and no row that is still zero."""
        tensors = arrays(self.model) | arrays(self._new_critic(), "critic.")
        learned = tensors["rules"].astype(np.float16).any(axis=1)
        tensors["rules"] = tensors["rules"][learned]
        LEMMAS.write(self.folder, tensors, self.batches.lemma_keys[learned])

    def _save_checkpoint(self) -> None:
        self.state.save(self.checkpoint, self.optimiser)
