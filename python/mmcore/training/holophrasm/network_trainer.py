"""Trains one of the three networks, with a checkpoint of its own."""

import math
import threading
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from time import monotonic
from typing import Any

import numpy as np
import torch

from mmcore.support.arrays import Integers
from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.holophrasm.objectives import Objective, PreparedBatch
from mmcore.training.holophrasm.presets import NETWORKS
from mmcore.training.holophrasm.steps import TrainingSteps
from mmcore.training.prefetch import prefetch
from mmcore.training.protocol import Epoch, OnEpoch, is_best

# A checkpoint is written after this many seconds, after each epoch, and on Ctrl-C.
CHECKPOINT_SECONDS = 60
# The paper stops after this many epochs in a row without a gain.
PATIENCE = 3
# The learning curve has about this many points for each epoch.
POINTS = 10
# Outside the paper's preset, the rate rises from zero in the first share of a run, and falls to
# zero in the last.
WARM_UP = 0.02
COOL_DOWN = 0.6


@dataclass
class NetworkProgress:
    """How far a run has come."""

    epochs: list[Epoch] = field(default_factory=list)
    curve: list[tuple[float, float, int]] = field(default_factory=list)
    """For each stretch of training: the epochs done at its end, its cost, and its decisions."""
    batches: int = 0
    """How many batches of the epoch in progress are done."""

    def current_cost(self) -> float:
        """The mean cost of a decision in the epoch in progress."""
        total, count = 0.0, 0
        for end, cost, decisions in self.curve:
            if end > len(self.epochs):
                total += cost
                count += decisions
        return total / max(1, count)

    def gains(self) -> list[bool]:
        """By epoch: whether it lowered the validation cost, or has none."""
        return [is_best(epoch, self.epochs[:number]) for number, epoch in enumerate(self.epochs)]

    def add_to_curve(self, done: float, cost: float, decisions: int) -> None:
        """Count a batch, after which the share `done` of the epoch in progress is over."""
        end = len(self.epochs) + math.ceil(POINTS * done) / POINTS
        if self.curve:
            earlier_end, earlier_cost, earlier_decisions = self.curve[-1]
            if earlier_end == end:
                self.curve.pop()
                cost += earlier_cost
                decisions += earlier_decisions
        self.curve.append((end, cost, decisions))


class NetworkTrainer:
    """The network ends with the weights of its best epoch. `threads` prepare its batches."""

    def __init__(
        self,
        objective: Objective,
        training: TrainingSteps,
        validation: TrainingSteps,
        checkpoint: CheckpointFile,
        seed: int,
        threads: int,
    ) -> None:
        self.objective = objective
        self.preset = objective.preset
        self.state = NetworkProgress()
        self.training = training
        self.validation = validation
        self.checkpoint = checkpoint
        self.threads = threads
        self.seeds = [seed, NETWORKS.index(objective.name)]
        self.most_epochs = self.preset.epochs[NETWORKS.index(objective.name)]
        self.progress = 0.0
        """How many epochs are done, with the fraction of the one in progress."""
        self.optimiser = self._new_optimiser()
        self.best = {
            name: weight.clone() for name, weight in objective.network.state_dict().items()
        }
        if self.checkpoint.exists():
            self._resume()

    def is_finished(self) -> bool:
        is_stuck = self.state.gains()[-PATIENCE:] == [False] * PATIENCE
        return len(self.state.epochs) >= self.most_epochs or (self.preset.as_published and is_stuck)

    def run(self, stop: threading.Event, on_epoch: OnEpoch) -> None:
        """Train to the end, or until `stop` is set."""
        while not self.is_finished():
            if not self._train_epoch(stop):
                return
            cost = self.state.current_cost()
            scores = self._validate()
            epoch = Epoch(len(self.state.epochs) + 1, cost, *scores, self.objective.name)
            if is_best(epoch, self.state.epochs):
                for name, weight in self.objective.network.state_dict().items():
                    self.best[name].copy_(weight)
            self.state = NetworkProgress([*self.state.epochs, epoch], self.state.curve)
            self._save()
            on_epoch(epoch)
        self.objective.network.load_state_dict(self.best)
        self.progress = self.most_epochs

    def _train_epoch(self, stop: threading.Event) -> bool:
        """Return whether the epoch came to its end."""
        state = self.state
        saved = monotonic()
        seeds = [*self.seeds, len(state.epochs) + 1]
        order = self.objective.epoch(self.training, np.random.default_rng(seeds))
        count = math.ceil(len(order) / self.objective.batch_size)
        for batch in self._batches(self.training, order, seeds, state.batches):
            loss = batch()
            self._update(loss.value(), len(state.epochs) + (state.batches + 0.5) / count)
            state.batches += 1
            self.progress = len(state.epochs) + state.batches / count
            state.add_to_curve(state.batches / count, loss.costs.sum().item(), len(loss.costs))
            is_last = stop.is_set()
            if is_last or monotonic() - saved > CHECKPOINT_SECONDS:
                self._save()
                saved = monotonic()
            if is_last:
                return False
        return True

    def _update(self, loss: torch.Tensor, epochs: float) -> None:
        """Take one step of the optimiser, at the rate for a run that is `epochs` old."""
        if self.preset.as_published:
            scale = 0.5 ** self.state.gains().count(False)
        else:
            done = epochs / self.most_epochs
            scale = min(done / WARM_UP, 1, (1 - done) / COOL_DOWN)
        for group in self.optimiser.param_groups:
            group["lr"] = scale * self.preset.rate
        torch.autograd.backward(loss)
        if not self.preset.as_published:
            torch.nn.utils.clip_grad_norm_(self.objective.network.parameters(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    @torch.no_grad()
    def _validate(self) -> tuple[float | None, float | None]:
        seeds = [*self.seeds, 0]
        order = self.objective.epoch(self.validation, np.random.default_rng(seeds))
        order = order[: self.preset.validation_steps]
        cost = 0.0
        right = 0.0
        count = 0
        for batch in self._batches(self.validation, order, seeds, 0):
            loss = batch()
            cost = cost + loss.costs.sum().item()
            right = right + loss.are_right().sum().item()
            count += len(loss.costs)
        return (cost / count, right / count) if count else (None, None)

    def _batches(
        self, steps: TrainingSteps, order: Integers, seeds: list[int], first: int
    ) -> Iterator[PreparedBatch]:
        """Each batch has a seed of its own, so a resumed run sees what a whole one would."""
        size = self.objective.batch_size

        def prepare(number: int) -> PreparedBatch:
            random = np.random.default_rng([*seeds, number + 1])
            return self.objective.batch(steps, order[number * size :][:size], random)

        numbers = range(first, math.ceil(len(order) / size))
        return prefetch(prepare, numbers, threads=self.threads, ahead=self.threads)

    def _new_optimiser(self) -> torch.optim.Optimizer:
        weights = {name: w for name, w in self.objective.network.named_parameters() if w.numel()}
        if self.preset.as_published:
            return torch.optim.Adam(weights.values(), weight_decay=self.preset.decay, fused=True)
        # Most lemmas get many tiny gradients as wrong answers; these must not become full steps.
        own = [weights.pop("own_vectors")] if "own_vectors" in weights else []
        groups: list[dict[str, Any]] = [
            {"params": list(weights.values())},
            {"params": own, "eps": 1e-4},
        ]
        return torch.optim.AdamW(
            groups, betas=(0.9, 0.99), weight_decay=self.preset.decay, fused=True
        )

    def _save(self) -> None:
        tensors = self.objective.network.state_dict(prefix="latest.")
        tensors |= {f"best.{name}": weight for name, weight in self.best.items()}
        for number, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"adam.{number}.{name}": value.view(-1) for name, value in moments.items()}
        self.checkpoint.save(tensors, asdict(self.state))

    def _resume(self) -> None:
        with self.checkpoint.load() as saved:
            epochs = [Epoch(**epoch) for epoch in saved.state["epochs"]]
            self.state = NetworkProgress(**saved.state | {"epochs": epochs})
            for name, weight in self.objective.network.state_dict().items():
                weight.copy_(torch.tensor(saved.tensors[f"latest.{name}"]))
                self.best[name].copy_(torch.tensor(saved.tensors[f"best.{name}"]))
            adam = self.optimiser.state_dict()
            weights = [w for group in self.optimiser.param_groups for w in group["params"]]
            for key, array in saved.under("adam.").items():
                number, name = key.split(".")
                shape = () if name == "step" else weights[int(number)].shape
                adam["state"].setdefault(int(number), {})[name] = torch.tensor(array).view(shape)
            self.optimiser.load_state_dict(adam)
