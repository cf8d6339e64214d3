"""Trains one of the three networks, with a checkpoint of its own."""

import json
import math
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import torch

from mmcore.errors import Error
from mmcore.models.holophrasm.lessons import Batch, Lesson
from mmcore.models.holophrasm.presets import NETWORKS
from mmcore.models.holophrasm.steps import Steps
from mmcore.support.arrays import Integers
from mmcore.support.tensors import check_settings, read_tensors, write_tensors
from mmcore.training.train import Epoch

FORMAT = "mmcore-holophrasm-checkpoint"
VERSION = 1
# A checkpoint is written after this many seconds, after each epoch, and on Ctrl-C.
CHECKPOINT_SECONDS = 60
# The paper stops after this many epochs in a row without a gain.
PATIENCE = 3
# The learning curve has about this many points for each epoch.
POINTS = 10
# The share of a run in which the falling rate first rises from zero.
WARM_UP = 0.02


@dataclass
class State:
    """How far a run has come."""

    epochs: list[Epoch] = field(default_factory=list)
    curve: list[tuple[float, float, int]] = field(default_factory=list)
    """For each stretch of training: the epochs done at its end, its cost, and its decisions."""
    batches: int = 0
    """Of the epoch in progress."""

    def current_cost(self) -> float:
        """Of a decision in the epoch in progress."""
        stretches = [part for part in self.curve if part[0] > len(self.epochs)]
        return sum(part[1] for part in stretches) / max(1, sum(part[2] for part in stretches))

    def gains(self) -> list[bool]:
        """By epoch: whether it lowered the validation cost, or has none."""
        costs = [epoch.validation_cost for epoch in self.epochs]
        return [
            cost is None or all(old is None or cost < old for old in costs[:number])
            for number, cost in enumerate(costs)
        ]


class Trainer:
    """The network ends with the weights of its best epoch."""

    def __init__(
        self,
        lesson: Lesson,
        steps: tuple[Steps, Steps],
        path: Path,
        settings: Mapping[str, object],
        seed: int,
    ) -> None:
        self.lesson, self.preset, self.state = lesson, lesson.preset, State()
        self.training, self.validation = steps
        self.path, self.settings = path, settings
        self.seeds = [seed, NETWORKS.index(lesson.name)]
        self.length = self.preset.epochs[NETWORKS.index(lesson.name)]
        self.progress = 0.0
        """In epochs."""
        self.optimiser = self._new_optimiser()
        self.best = {name: weight.clone() for name, weight in lesson.network.state_dict().items()}
        if path.exists():
            self._resume()

    def is_finished(self) -> bool:
        is_stuck = self.state.gains()[-PATIENCE:] == [False] * PATIENCE
        return len(self.state.epochs) >= self.length or (self.preset.as_published and is_stuck)

    def run(self, helpers: int, stop: threading.Event, on_epoch: Callable[[Epoch], object]) -> None:
        """Train to the end, or until `stop` is set. `helpers` threads prepare the batches."""
        with ThreadPoolExecutor(helpers) as pool:
            while not self.is_finished():
                if not self._train_epoch(pool, helpers, stop):
                    return
                cost, scores = self.state.current_cost(), self._validate(pool, helpers)
                epoch = Epoch(len(self.state.epochs) + 1, cost, *scores, self.lesson.name)
                self.state = State([*self.state.epochs, epoch], self.state.curve)
                if self.state.gains()[-1]:
                    for name, weight in self.lesson.network.state_dict().items():
                        self.best[name].copy_(weight)
                self._save()
                on_epoch(epoch)
        self.lesson.network.load_state_dict(self.best)
        self.progress = self.length

    def _train_epoch(self, pool: ThreadPoolExecutor, ahead: int, stop: threading.Event) -> bool:
        state, saved = self.state, monotonic()
        seeds = [*self.seeds, len(state.epochs) + 1]
        order = self.lesson.epoch(self.training, np.random.default_rng(seeds))
        count = math.ceil(len(order) / self.preset.batch)
        for batch in self._batches(pool, ahead, self.training, order, seeds, state.batches):
            costs = batch().costs
            self._update(costs, len(state.epochs) + (state.batches + 0.5) / count)
            state.batches += 1
            self.progress = len(state.epochs) + state.batches / count
            end = len(state.epochs) + math.ceil(POINTS * state.batches / count) / POINTS
            _, cost, decisions = (
                state.curve.pop() if state.curve and state.curve[-1][0] == end else (0, 0, 0)
            )
            state.curve.append((end, cost + costs.sum().item(), decisions + len(costs)))
            is_last = stop.is_set()
            if is_last or monotonic() - saved > CHECKPOINT_SECONDS:
                self._save()
                saved = monotonic()
            if is_last:
                return False
        return True

    def _update(self, costs: torch.Tensor, epochs: float) -> None:
        if self.preset.as_published:
            scale = 0.5 ** self.state.gains().count(False)
        else:
            done = epochs / self.length
            scale = min(done / WARM_UP, 1, (1 - done) / 0.6)
        for group in self.optimiser.param_groups:
            group["lr"] = scale * self.preset.rate
        torch.autograd.backward(costs.mean())
        if not self.preset.as_published:
            torch.nn.utils.clip_grad_norm_(self.lesson.network.parameters(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    @torch.no_grad()
    def _validate(self, pool: ThreadPoolExecutor, ahead: int) -> tuple[float | None, float | None]:
        seeds = [*self.seeds, 0]
        order = self.lesson.epoch(self.validation, np.random.default_rng(seeds))
        order, cost, right, count = order[: self.preset.validation_steps], 0.0, 0.0, 0
        for batch in self._batches(pool, ahead, self.validation, order, seeds, 0):
            loss = batch()
            cost, right = cost + loss.costs.sum().item(), right + loss.are_right().sum().item()
            count += len(loss.costs)
        return (cost / count, right / count) if count else (None, None)

    def _batches(
        self,
        pool: ThreadPoolExecutor,
        ahead: int,
        steps: Steps,
        order: Integers,
        seeds: list[int],
        first: int,
    ) -> Iterator[Batch]:
        size, waiting = self.preset.batch, deque[Future[Batch]]()
        for number in range(first, math.ceil(len(order) / size)):
            random = np.random.default_rng([*seeds, number + 1])
            waiting.append(
                pool.submit(self.lesson.batch, steps, order[number * size :][:size], random)
            )
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        yield from (batch.result() for batch in waiting)

    def _new_optimiser(self) -> torch.optim.Optimizer:
        weights = {name: w for name, w in self.lesson.network.named_parameters() if w.numel()}
        if self.preset.as_published:
            return torch.optim.Adam(weights.values(), weight_decay=self.preset.decay, fused=True)
        # Most theorems get many tiny gradients as wrong answers; these must not become full steps.
        own = [weights.pop("own_vectors")] if "own_vectors" in weights else []
        groups: list[dict[str, Any]] = [
            {"params": list(weights.values())},
            {"params": own, "eps": 1e-4},
        ]
        return torch.optim.AdamW(
            groups, betas=(0.9, 0.99), weight_decay=self.preset.decay, fused=True
        )

    def _save(self) -> None:
        tensors = self.lesson.network.state_dict(prefix="latest.")
        tensors |= {f"best.{name}": weight for name, weight in self.best.items()}
        for number, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"adam.{number}.{name}": value.view(-1) for name, value in moments.items()}
        arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
        metadata = {"settings": json.dumps(self.settings), "state": json.dumps(asdict(self.state))}
        write_tensors(self.path, arrays, FORMAT, VERSION, metadata)

    def _resume(self) -> None:
        arrays, metadata = read_tensors(self.path, FORMAT, VERSION)
        try:
            check_settings(self.path, metadata["settings"], self.settings)
            state = json.loads(metadata["state"])
            self.state = State(**state | {"epochs": [Epoch(**epoch) for epoch in state["epochs"]]})
            for name, weight in self.lesson.network.state_dict().items():
                weight.copy_(torch.tensor(arrays[f"latest.{name}"]))
                self.best[name].copy_(torch.tensor(arrays[f"best.{name}"]))
            saved = self.optimiser.state_dict()
            weights = [w for group in self.optimiser.param_groups for w in group["params"]]
            for key, array in arrays.items():
                if key.startswith("adam."):
                    _, number, name = key.split(".")
                    shape = () if name == "step" else weights[int(number)].shape
                    moments = saved["state"].setdefault(int(number), {})
                    moments[name] = torch.tensor(array).view(shape)
            self.optimiser.load_state_dict(saved)
        except (KeyError, IndexError, TypeError, ValueError, RuntimeError) as error:
            raise Error(f"{self.path} is damaged: {error!r}") from error
