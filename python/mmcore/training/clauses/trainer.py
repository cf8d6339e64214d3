"""Trains the policy of the clause view, and then its critic."""

from dataclasses import dataclass, field
from pathlib import Path

import torch

from mmcore._core import CLAUSE_SUMMARY
from mmcore.database.database import Database
from mmcore.models.networks.clauses import ClauseBatch, ClausePolicy, ClauseSizes
from mmcore.models.policy import native_network
from mmcore.models.weights import CLAUSES, LEMMAS, ViewWeights
from mmcore.support.arrays import Floats
from mmcore.training.clauses.batches import ClauseBatches, Lesson
from mmcore.training.clauses.practice import own_proofs
from mmcore.training.prefetch import prefetch
from mmcore.training.protocol import Epoch, OnEpoch, OnProgress
from mmcore.training.views.critic import fit_critic
from mmcore.training.views.optimiser import LearningRate
from mmcore.training.views.trainer import (
    EMBEDDING_ACCUMULATOR,
    MOVE_ACCUMULATOR,
    VALIDATION_DECISIONS,
    ViewRecipe,
    ViewTrainer,
    arrays,
)

# The most decisions that one proof gives for the critic.
CRITIC_DECISIONS = 32


@dataclass(frozen=True)
class ClauseRecipe(ViewRecipe):
    dropout: float = 0.5
    decisions: int = 128
    dense_rate: float = 0.004
    sizes: ClauseSizes = field(default_factory=ClauseSizes)
    proofs: int = 16
    """How many proofs make one update."""
    embedding_rate: float = 0.07
    rule_rate: float = 0.1
    look_rate: float = 0.25


class ClauseTrainer(ViewTrainer[ClauseBatch]):
    """To store its model, it needs the policy of the lemma view in the folder."""

    network = "clauses"
    checkpoint_name = "clauses-checkpoint.safetensors"
    checkpoint_every = 1000
    summary = CLAUSE_SUMMARY
    recipe: ClauseRecipe

    def __init__(
        self, database: Database, folder: Path, recipe: ClauseRecipe, device: str, rounds: int = 0
    ) -> None:
        self.rounds = rounds
        self.batches = ClauseBatches(database, recipe.sizes, device)
        torch.manual_seed(recipe.seed)
        model = ClausePolicy(len(self.batches.keys), recipe.sizes, recipe.dropout).to(device)
        rates = {
            "embeddings": LearningRate(recipe.embedding_rate, EMBEDDING_ACCUMULATOR),
            "rules": LearningRate(recipe.rule_rate, MOVE_ACCUMULATOR),
            "looks": LearningRate(recipe.look_rate, MOVE_ACCUMULATOR),
        }
        super().__init__(database, folder, recipe, model, rates)
        # A round counts twice: it first searches for each training theorem, and then trains.
        self.total = (recipe.epochs + 2 * rounds) * len(self.training)

    def run(self, progress: OnProgress, on_epoch: OnEpoch) -> list[Epoch]:
        """Train to the end. The folder's model is that of the last epoch."""
        while len(self.state.epochs) < self.recipe.epochs + self.rounds:
            self._train_epoch(progress)
            groups = self._groups(_stored(self.validation))
            self.state = self._validate(self.batches.stream(groups, VALIDATION_DECISIONS, 0))
            self._save_checkpoint()
            on_epoch(self.state.epochs[-1])
        self._finish()
        return self.state.epochs

    def _train_epoch(self, progress: OnProgress) -> None:
        """Learn from the stored proofs, and in a round also from those that the model finds."""
        theorems = len(self.training)
        lessons = _stored(self.training)
        before = len(self.state.epochs) * theorems
        rounds_done = len(self.state.epochs) - self.recipe.epochs

        def report(done: int) -> None:
            progress(before + done, self.total)

        if rounds_done >= 0:
            self._finish()
            before += rounds_done * theorems
            lessons += own_proofs(
                self.database, self.folder, self.training, rounds_done + 1, report
            )
            before += theorems

        remaining, seed = self._shuffle(lessons)
        groups = self._groups(remaining)
        # The epoch's seed draws the decisions, so each epoch sees others of a long proof.
        batches = self.batches.stream(groups, self.recipe.decisions, seed)
        updates = zip(map(len, groups), batches, strict=True)
        self._learn(
            updates, len(lessons), seed, lambda done: report(done * theorems // len(lessons))
        )

    def _groups(self, lessons: list[Lesson]) -> list[list[Lesson]]:
        size = self.recipe.proofs
        return [lessons[start : start + size] for start in range(0, len(lessons), size)]

    def _finish(self) -> None:
        """Make sure that the folder has the model of the latest epoch."""
        if not (self.state.is_finished and CLAUSES.exists(self.folder)):
            self._save_model()
            self.state.is_finished = True
            self._save_checkpoint()

    def _save_model(self) -> None:
        """Fit a critic to the policy, and store the two."""
        critic = self._new_critic()
        tensors, keys = self._weights(critic, self.batches.keys)
        network = native_network(LEMMAS.read(self.folder), ViewWeights.rounded(tensors, keys))

        def examples(seed: int) -> dict[str, Floats]:
            label = self.reserved[seed]
            return self.batches.library.critic_examples(label, network, CRITIC_DECISIONS, seed)

        if self.reserved:
            seeds = range(len(self.reserved))
            threads = self.database.threads
            made = prefetch(examples, seeds, threads=threads, ahead=4 * threads)
            fit_critic(critic, made, self.summary)
        CLAUSES.write(self.folder, tensors | arrays(critic, "critic."), keys)


def _stored(labels: list[str]) -> list[Lesson]:
    return [(label, None) for label in labels]
