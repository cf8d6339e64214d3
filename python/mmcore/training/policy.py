"""Trains the fast policy: one update for each training proof, in shuffled order."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch

from mmcore._database import Database
from mmcore._files import check_writable
from mmcore._interrupts import deferred_interrupt
from mmcore._model import FILE_NAME, save_model
from mmcore._tensors import read_tensors, write_tensors
from mmcore._train import Epoch
from mmcore.errors import Error
from mmcore.networks.policy import FastPolicy, Sizes
from mmcore.training.batches import Batches
from mmcore.training.optimiser import RowAdagrad

CHECKPOINT = "checkpoint.safetensors"
FORMAT = "mmcore-policy-checkpoint"
VERSION = 1
# A checkpoint is written after this many proofs, after each epoch, and on Ctrl-C.
CHECKPOINT_EVERY = 10_000


@dataclass(frozen=True)
class Recipe:
    epochs: int
    seed: int
    sizes: Sizes = field(default_factory=Sizes)
    dropout: float = 0.2
    decisions: int = 32
    """The most decisions that one proof gives in one epoch."""
    sparse_rate: float = 0.07
    dense_rate: float = 0.02


@dataclass
class State:
    """How far a run has come."""

    epochs: list[Epoch] = field(default_factory=list)
    proofs: int = 0
    """Of the epoch in progress, as are the two sums."""
    cost: float = 0.0
    decisions: int = 0


class Trainer:
    def __init__(self, database: Database, folder: Path, recipe: Recipe) -> None:
        self.folder, self.recipe, self.state = folder, recipe, State()
        self.training, self.validation = database.theorems("train"), database.theorems("valid")
        if set(self.training) <= set(database.open_theorems()):
            raise Error(f"{database.path} has no complete proof in the training split")
        self.batches = Batches(database, recipe.sizes.rows)
        self.settings = {"database": database._digest(), **asdict(recipe)}

        torch.manual_seed(recipe.seed)
        self.model = FastPolicy(len(self.batches.rule_keys), recipe.sizes, recipe.dropout)
        settings = dict.fromkeys(self.model.state_dict(), (recipe.dense_rate, 1e-3))
        settings["embeddings"] = recipe.sparse_rate, 1e-3
        # Most rules get many tiny gradients as wrong answers; these must not become full steps.
        settings["rules"] = settings["hypothesis"] = recipe.sparse_rate, 0.5
        self.optimiser = RowAdagrad(self.model, settings)

        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Error(f"cannot make the folder {folder}: {error.strerror}") from error
        check_writable(folder / FILE_NAME)
        if (folder / CHECKPOINT).exists():
            self._resume()
        elif (folder / FILE_NAME).exists():
            raise Error(f"{folder} already holds a model; give another folder")

    def run(
        self, progress: Callable[[int, int], object], on_epoch: Callable[[Epoch], object]
    ) -> list[Epoch]:
        """Train to the end. The folder's model is the epoch with the lowest validation cost."""
        while len(self.state.epochs) < self.recipe.epochs:
            self._train_epoch(progress)
            done = self.state
            cost, accuracy = self._validate()
            epoch = Epoch(len(done.epochs) + 1, done.cost / max(done.decisions, 1), cost, accuracy)
            if cost is None or all(cost < (old.validation_cost or math.inf) for old in done.epochs):
                self._save_checkpoint()
                self._save_model()
            self.state = State([*done.epochs, epoch])
            self._save_checkpoint()
            on_epoch(epoch)
        if not (self.folder / FILE_NAME).exists():
            self._save_model()
        return self.state.epochs

    def _train_epoch(self, progress: Callable[[int, int], object]) -> None:
        state, recipe, count = self.state, self.recipe, len(self.training)
        random = np.random.default_rng([recipe.seed, len(state.epochs)])
        order = [self.training[index] for index in random.permutation(count)]
        seed = int(random.integers(2**62))
        self.model.train()
        with deferred_interrupt() as interrupted:
            for batch in self.batches.stream(order[state.proofs :], recipe.decisions, seed):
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
                progress(done + 1, recipe.epochs * count)
                is_last = interrupted.is_set()
                if is_last or state.proofs % CHECKPOINT_EVERY == 0:
                    self._save_checkpoint()
                if is_last:
                    break

    @torch.no_grad()
    def _validate(self) -> tuple[float | None, float | None]:
        self.model.eval()
        cost = right = count = 0.0
        for batch in self.batches.stream(self.validation, self.recipe.decisions, 0):
            if batch is not None:
                costs, firsts = self.model.costs(batch)
                cost, right = cost + costs.sum().item(), right + firsts.sum().item()
                count += len(costs)
        return (cost / count, right / count) if count else (None, None)

    def _save_model(self) -> None:
        tensors = {name: tensor.numpy() for name, tensor in self.model.state_dict().items()}
        learned = tensors["rules"].astype(np.float16).any(axis=1)
        tensors["rules"] = tensors["rules"][learned]
        save_model(self.folder, tensors, self.batches.rule_keys[learned])

    def _tensors(self) -> dict[str, torch.Tensor]:
        accumulators = self.optimiser.accumulators.items()
        return self.model.state_dict() | {f"{name}.sum": value for name, value in accumulators}

    def _save_checkpoint(self) -> None:
        tensors = {name: tensor.numpy() for name, tensor in self._tensors().items()}
        metadata = {"settings": json.dumps(self.settings), "state": json.dumps(asdict(self.state))}
        write_tensors(self.folder / CHECKPOINT, tensors, FORMAT, VERSION, metadata)

    def _resume(self) -> None:
        path = self.folder / CHECKPOINT
        tensors, metadata = read_tensors(path, FORMAT, VERSION)
        try:
            stored, state = json.loads(metadata["settings"]), json.loads(metadata["state"])
            for name, value in self.settings.items():
                if stored[name] != value:
                    raise Error(
                        f"{path} was made with {name} {stored[name]}, not {value}; "
                        "give another folder"
                    )
            self.state = State(**state | {"epochs": [Epoch(**epoch) for epoch in state["epochs"]]})
            for name, tensor in self._tensors().items():
                tensor.copy_(torch.from_numpy(tensors[name]))
        except (KeyError, TypeError, ValueError) as error:
            raise Error(f"{path} is damaged: {error!r}") from error
