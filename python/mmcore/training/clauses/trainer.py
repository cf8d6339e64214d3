"""Trains the policy of the clause view, and then its critic."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch

from mmcore._core import CLAUSE_SUMMARY
from mmcore.database.database import Database
from mmcore.models.networks.clauses import ClausePolicy, ClauseSizes
from mmcore.models.networks.critic import Critic
from mmcore.models.policy import native_network
from mmcore.models.weights import CLAUSES, LEMMAS
from mmcore.support.arrays import Floats
from mmcore.support.interrupts import deferred_interrupt
from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.clauses.batches import ClauseBatches, Lesson
from mmcore.training.policy.critic import fit_critic, reserve
from mmcore.training.policy.optimiser import RowAdagrad
from mmcore.training.policy.state import State, arrays
from mmcore.training.protocol import Epoch, OnEpoch, OnProgress

CHECKPOINT = "clauses-checkpoint.safetensors"
FORMAT = "mmcore-clauses-checkpoint"
VERSION = 1
# A checkpoint is written after this many updates, after each epoch, and on Ctrl-C.
CHECKPOINT_EVERY = 1000
# The most decisions that one proof gives for validation or for the critic.
FEW_DECISIONS = 32


@dataclass(frozen=True)
class ClauseRecipe:
    """The hyperparameters. A checkpoint holds them under these names."""

    epochs: int
    seed: int
    sizes: ClauseSizes = field(default_factory=ClauseSizes)
    dropout: float = 0.4
    proofs: int = 16
    """How many proofs make one update."""
    decisions: int = 64
    """The most decisions that one proof gives in an epoch. Each epoch draws them anew."""
    dense_rate: float = 0.02
    embedding_rate: float = 0.07
    rule_rate: float = 0.07
    look_rate: float = 0.05


class ClauseTrainer:
    """A `Trainer` that counts its progress in proofs. It needs the folder's lemma policy last."""

    def __init__(self, database: Database, folder: Path, recipe: ClauseRecipe, device: str) -> None:
        self.folder, self.recipe, self.state = folder, recipe, State()
        self.batches = ClauseBatches(database, recipe.sizes, device)
        training, self.reserved = reserve(database.theorems("train"))
        self.lessons: list[Lesson] = [(label, None) for label in training]
        self.validation: list[Lesson] = [(label, None) for label in database.theorems("valid")]
        self.total = recipe.epochs * len(self.lessons) + len(self.reserved)
        settings = {"database": database._digest(), **asdict(recipe)}
        self.checkpoint = CheckpointFile(folder / CHECKPOINT, FORMAT, VERSION, settings)

        torch.manual_seed(recipe.seed)
        self.model = ClausePolicy(len(self.batches.keys), recipe.sizes, recipe.dropout).to(device)
        rates = dict.fromkeys(self.model.state_dict(), (recipe.dense_rate, 1e-3))
        rates["embeddings"] = recipe.embedding_rate, 3e-3
        # Most rows get many tiny gradients from wrong moves; these must not become full steps.
        rates["rules"], rates["looks"] = (recipe.rule_rate, 0.5), (recipe.look_rate, 0.5)
        self.optimiser = RowAdagrad(self.model, rates)
        if self.checkpoint.exists():
            self.state = State.resume(self.checkpoint, self.optimiser)

    def run(self, progress: OnProgress, on_epoch: OnEpoch) -> list[Epoch]:
        """Train to the end. The folder's model is that of the last epoch."""
        while len(self.state.epochs) < self.recipe.epochs:
            self._train_epoch(progress)
            self.state = self.state.after_epoch(*self._validate(), "clauses")
            self.state.save(self.checkpoint, self.optimiser)
            on_epoch(self.state.epochs[-1])
        if not (self.state.is_finished and CLAUSES.exists(self.folder)):
            self._save_model(progress)
            self.state.is_finished = True
            self.state.save(self.checkpoint, self.optimiser)
        return self.state.epochs

    def _groups(self, lessons: list[Lesson]) -> list[list[Lesson]]:
        size = self.recipe.proofs
        return [lessons[start : start + size] for start in range(0, len(lessons), size)]

    def _train_epoch(self, progress: OnProgress) -> None:
        state, recipe, count = self.state, self.recipe, len(self.lessons)
        random = np.random.default_rng([recipe.seed, len(state.epochs)])
        order = [self.lessons[index] for index in random.permutation(count)]
        groups, seed = self._groups(order[state.proofs :]), int(random.integers(2**62))
        self.model.train()
        with deferred_interrupt() as interrupted:
            batches = self.batches.stream(groups, recipe.decisions, seed)
            for update, (group, batch) in enumerate(zip(groups, batches, strict=True), 1):
                done = len(state.epochs) * count + state.proofs
                if batch is not None:
                    torch.manual_seed(seed + state.proofs)
                    costs = self.model.costs(batch)[0].sum(1)
                    torch.autograd.backward(costs.mean())
                    # The rate holds for the first half of the run, then falls to zero.
                    self.optimiser.step(min(1.0, 2 * (1 - done / (recipe.epochs * count))))
                    state.cost += costs[1].item()
                    state.decisions += len(batch.targets)
                state.proofs += len(group)
                progress(done + len(group), self.total)
                is_last = interrupted.is_set()
                if is_last or update % CHECKPOINT_EVERY == 0:
                    state.save(self.checkpoint, self.optimiser)
                if is_last:
                    break

    @torch.no_grad()
    def _validate(self) -> tuple[float | None, float | None]:
        self.model.eval()
        cost = right = count = 0.0
        for batch in self.batches.stream(self._groups(self.validation), FEW_DECISIONS, 0):
            if batch is not None:
                costs, firsts = self.model.costs(batch)
                cost, right = cost + costs[1].sum().item(), right + firsts[1].sum().item()
                count += len(batch.targets)
        return (cost / count, right / count) if count else (None, None)

    def _save_model(self, progress: OnProgress) -> None:
        """Fit a critic to the policy, and store the two without the rows that are still zero."""
        sizes = self.recipe.sizes
        torch.manual_seed(self.recipe.seed)
        critic = Critic(sizes.width + sizes.hidden + CLAUSE_SUMMARY)
        tensors = arrays(self.model) | arrays(critic, "critic.")
        learned = tensors["rules"].astype(np.float16).any(axis=1)
        tensors["rules"], keys = tensors["rules"][learned], self.batches.keys[learned]
        network = native_network(LEMMAS.read(self.folder)[:2], (tensors, keys))

        def examples() -> Iterator[dict[str, Floats]]:
            for done, label in enumerate(self.reserved, self.total - len(self.reserved) + 1):
                yield self.batches.library.critic_examples(label, network, FEW_DECISIONS, done)
                progress(done, self.total)

        if self.reserved:
            fit_critic(critic, examples(), CLAUSE_SUMMARY)
        CLAUSES.write(self.folder, tensors | arrays(critic, "critic."), keys)
