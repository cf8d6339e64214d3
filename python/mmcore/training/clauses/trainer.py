"""Trains the policy of the clause view, and then its critic."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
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
from mmcore.training.clauses.practice import own_proofs
from mmcore.training.policy.critic import fit_critic, reserve
from mmcore.training.policy.optimiser import RowAdagrad
from mmcore.training.policy.state import State, arrays
from mmcore.training.prefetch import prefetch
from mmcore.training.protocol import Epoch, OnEpoch, OnProgress

CHECKPOINT = "clauses-checkpoint.safetensors"
FORMAT = "mmcore-clauses-checkpoint"
VERSION = 1
# A checkpoint is written after this many updates, after each epoch, and on Ctrl-C.
CHECKPOINT_EVERY = 1000
# The most decisions that one proof gives for validation or for the critic.
FEW_DECISIONS = 32
ROUND_RATE = 0.6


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

    def __init__(
        self, database: Database, folder: Path, recipe: ClauseRecipe, device: str, rounds: int = 0
    ) -> None:
        self.database, self.folder, self.recipe, self.state = database, folder, recipe, State()
        self.rounds = rounds
        self.batches = ClauseBatches(database, recipe.sizes, device)
        self.training, self.reserved = reserve(database.theorems("train"))
        self.validation: list[Lesson] = [(label, None) for label in database.theorems("valid")]
        self.total = (recipe.epochs + 2 * rounds) * len(self.training)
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
        count = len(self.training)
        while (epoch := len(self.state.epochs)) < self.recipe.epochs + self.rounds:
            lessons: list[Lesson] = [(label, None) for label in self.training]
            rounds_done = epoch - self.recipe.epochs
            before = (epoch + max(rounds_done, 0)) * count

            def report(done: int, before: int = before) -> None:
                progress(before + done, self.total)

            if rounds_done >= 0:
                self._finish()
                number = rounds_done + 1
                lessons += own_proofs(self.database, self.folder, self.training, number, report)
                before += count
            self._train_epoch(lessons, partial(report, before=before))
            self.state = self.state.after_epoch(*self._validate(), "clauses")
            self.state.save(self.checkpoint, self.optimiser)
            on_epoch(self.state.epochs[-1])
        self._finish()
        return self.state.epochs

    def _finish(self) -> None:
        """Make sure that the folder has the model of the latest epoch."""
        if not (self.state.is_finished and CLAUSES.exists(self.folder)):
            self._save_model()
            self.state.is_finished = True
            self.state.save(self.checkpoint, self.optimiser)

    def _groups(self, lessons: list[Lesson]) -> list[list[Lesson]]:
        size = self.recipe.proofs
        return [lessons[start : start + size] for start in range(0, len(lessons), size)]

    def _train_epoch(self, lessons: list[Lesson], report: Callable[[int], object]) -> None:
        state, recipe, count = self.state, self.recipe, len(lessons)
        random = np.random.default_rng([recipe.seed, len(state.epochs)])
        order = [lessons[index] for index in random.permutation(count)]
        groups, seed = self._groups(order[state.proofs :]), int(random.integers(2**62))
        self.model.train()
        with deferred_interrupt() as interrupted:
            batches = self.batches.stream(groups, recipe.decisions, seed)
            for update, (group, batch) in enumerate(zip(groups, batches, strict=True), 1):
                if batch is not None:
                    torch.manual_seed(seed + state.proofs)
                    costs = self.model.costs(batch)[0].sum(1)
                    torch.autograd.backward(costs.mean())
                    self.optimiser.step(self._rate(state.proofs / count))
                    state.cost += costs[1].item()
                    state.decisions += len(batch.targets)
                state.proofs += len(group)
                report(state.proofs * len(self.training) // count)
                is_last = interrupted.is_set()
                if is_last or update % CHECKPOINT_EVERY == 0:
                    state.save(self.checkpoint, self.optimiser)
                if is_last:
                    break

    def _rate(self, share: float) -> float:
        """The factor on the rates once `share` of the present epoch is done."""
        done = (len(self.state.epochs) + share) / self.recipe.epochs
        # It holds for the first half of the epochs and then falls to zero, as in each round.
        return min(1.0, 2 * (1 - done)) if done < 1 else ROUND_RATE * (1 - share)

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

    def _save_model(self) -> None:
        """Fit a critic to the policy, and store the two without the rows that are still zero."""
        sizes = self.recipe.sizes
        torch.manual_seed(self.recipe.seed)
        critic = Critic(sizes.width + sizes.hidden + CLAUSE_SUMMARY)
        tensors = arrays(self.model) | arrays(critic, "critic.")
        learned = tensors["rules"].astype(np.float16).any(axis=1)
        tensors["rules"], keys = tensors["rules"][learned], self.batches.keys[learned]
        network = native_network(LEMMAS.read(self.folder)[:2], (tensors, keys))

        def examples(seed: int) -> dict[str, Floats]:
            label = self.reserved[seed]
            return self.batches.library.critic_examples(label, network, FEW_DECISIONS, seed)

        if self.reserved:
            seeds, threads = range(len(self.reserved)), self.database.threads
            made = prefetch(examples, seeds, threads=threads, ahead=4 * threads)
            fit_critic(critic, made, CLAUSE_SUMMARY)
        CLAUSES.write(self.folder, tensors | arrays(critic, "critic."), keys)
