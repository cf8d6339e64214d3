"""Trains the policy of the lemma view, by one update a proof, and then its critic."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import torch

from mmcore._core import SUMMARY
from mmcore.database.database import Database
from mmcore.models.networks.policy import LemmaBatch, LemmaPolicy, LemmaSizes
from mmcore.models.policy import native_network
from mmcore.models.weights import LEMMAS
from mmcore.support.arrays import Floats
from mmcore.training.lemmas.batches import LemmaBatches
from mmcore.training.lemmas.cache import Cache
from mmcore.training.protocol import Epoch, OnEpoch, OnProgress, is_best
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


@dataclass(frozen=True)
class LemmaRecipe(ViewRecipe):
    sizes: LemmaSizes = field(default_factory=LemmaSizes)
    sparse_rate: float = 0.07
    """The learning rate for the tables, of which a proof touches only some rows."""


class LemmaTrainer(ViewTrainer[LemmaBatch]):
    network = "policy"
    checkpoint_name = "checkpoint.safetensors"
    checkpoint_every = 10_000
    summary = SUMMARY

    def __init__(self, database: Database, folder: Path, recipe: LemmaRecipe) -> None:
        self.batches = LemmaBatches(database, recipe.sizes.rows)
        torch.manual_seed(recipe.seed)
        model = LemmaPolicy(len(self.batches.keys), recipe.sizes, recipe.dropout)
        rates = {
            "embeddings": LearningRate(recipe.sparse_rate, EMBEDDING_ACCUMULATOR),
            "rules": LearningRate(recipe.sparse_rate, MOVE_ACCUMULATOR),
            "hypothesis": LearningRate(recipe.sparse_rate, MOVE_ACCUMULATOR),
        }
        super().__init__(database, folder, recipe, model, rates)
        self.total = recipe.epochs * len(self.training) + len(self.reserved)

    def run(self, progress: OnProgress, on_epoch: OnEpoch) -> list[Epoch]:
        """Train to the end. The folder's model is the epoch with the lowest validation cost."""
        with tempfile.TemporaryFile(dir=self.folder, buffering=0) as file:
            self.batches.cache = Cache(file)
            while len(self.state.epochs) < self.recipe.epochs:
                self._train_epoch(progress)
                self._end_epoch()
                on_epoch(self.state.epochs[-1])
        if not LEMMAS.exists(self.folder):
            self._save_model()
            self.state.is_finished = False
        if self.reserved and not self.state.is_finished:
            self._train_critic(progress)
            self.state.is_finished = True
            self._save_checkpoint()
        return self.state.epochs

    def _train_epoch(self, progress: OnProgress) -> None:
        labels, seed = self._shuffle(self.training)
        # Every epoch draws the same decisions from a proof, so that they can be cached.
        batches = self.batches.stream(labels, self.recipe.decisions, self.recipe.seed)
        updates = ((1, batch) for batch in batches)
        before = len(self.state.epochs) * len(self.training)
        self._learn(
            updates, len(self.training), seed, lambda done: progress(before + done, self.total)
        )

    def _end_epoch(self) -> None:
        following = self._validate(self.batches.stream(self.validation, VALIDATION_DECISIONS, 0))
        if is_best(following.epochs[-1], self.state.epochs):
            # A model without a checkpoint would look like someone else's, and stop the run.
            self._save_checkpoint()
            self._save_model()
        self.state = following
        self._save_checkpoint()

    def _train_critic(self, progress: OnProgress) -> None:
        stored = LEMMAS.read(self.folder)
        network = native_network(stored)
        critic = self._new_critic()

        def examples() -> Iterator[dict[str, Floats]]:
            library = self.batches.library
            most = self.recipe.decisions
            for done, label in enumerate(self.reserved, self.total - len(self.reserved) + 1):
                yield library.critic_examples(label, network, most, done)
                progress(done, self.total)

        fit_critic(critic, examples(), self.summary)
        LEMMAS.write(self.folder, stored.floats() | arrays(critic, "critic."), stored.rule_keys)

    def _save_model(self) -> None:
        """Store the policy with a critic that changes nothing."""
        tensors, keys = self._weights(self._new_critic(), self.batches.keys)
        LEMMAS.write(self.folder, tensors, keys)
