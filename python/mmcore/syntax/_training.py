"""Training a stack of seeds, one window of batches at a time.

A seed's random numbers depend only on its condition, the seed and the window. So a checkpoint holds
no generator's state, and a seed sees the same batches whether it is resumed, stacked or alone.
"""

import threading
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from mmcore.syntax._architectures import ARCHITECTURES, Architecture
from mmcore.syntax._batches import draw_batches
from mmcore.syntax._dataset import Dataset
from mmcore.syntax._network import NetworkConfig
from mmcore.syntax._settings import AUTHORS_CONTENT, Condition, Settings
from mmcore.syntax._stack import Stack
from mmcore.syntax._stepper import Stepper, own_stream
from mmcore.syntax._weights import Weights, load_weights, weights_of

_ADAM_RATE, _AUTHORS_CONTENT_RATE = 0.001, 0.005
# Building a network borrows PyTorch's global generator, which all threads share.
_BUILDING = threading.Lock()


class Checkpoint(NamedTuple):
    seed: int
    losses: tuple[float, ...]
    """The mean loss per target word in each finished window."""
    best: Weights
    """The weights after the window of least loss."""
    latest: Weights
    """The weights to go on from. Empty once training is over."""


@dataclass(frozen=True)
class Experiment:
    """All that a worker needs to train or evaluate a condition's networks."""

    condition: Condition
    settings: Settings
    dataset: Dataset
    own_architecture: Architecture | None = None
    """The condition's architecture, if it is a user's."""

    @property
    def architecture(self) -> Architecture:
        return self.own_architecture or ARCHITECTURES[self.condition.architecture]

    @property
    def rate(self) -> float:
        settings = self.settings
        if settings.rate or settings.optimiser == "adam":
            return settings.rate or _ADAM_RATE
        if settings.attention == AUTHORS_CONTENT and self.architecture.name.endswith("-attention"):
            return min(self.architecture.rate, _AUTHORS_CONTENT_RATE)
        return self.architecture.rate

    def rng(self, seed: int, purpose: str) -> np.random.Generator:
        name = " ".join([*self.condition, purpose])
        return np.random.default_rng([seed, zlib.crc32(name.encode())])

    def network(self, seed: int, weights: Weights | None = None) -> nn.Module:
        """Build a seed's network on the CPU. PyTorch's global generator is left as it was."""
        settings = self.settings
        dataset = self.dataset
        config = NetworkConfig(
            settings.size, len(dataset.vocabulary), dataset.longest_input, settings.attention
        )
        with _BUILDING, torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(self.rng(seed, "module").integers(2**32)))
            network = self.architecture.build(config)
        if weights is not None:
            load_weights(network, weights)
        return network


def first_checkpoint(experiment: Experiment, seed: int) -> Checkpoint:
    weights = weights_of(experiment.network(seed))
    score = weights.get("attention.score.weight")
    if experiment.settings.attention == AUTHORS_CONTENT and score is not None:
        score[:] = experiment.rng(seed, "weights").uniform(-1, 1, score.shape)
    return Checkpoint(seed, (), weights, weights)


def train_window(
    experiment: Experiment, checkpoints: list[Checkpoint], device: str
) -> list[Checkpoint]:
    """Train one more window. The checkpoints must all have finished the same number."""
    settings = experiment.settings
    window = len(checkpoints[0].losses)
    rngs = [experiment.rng(each.seed, f"window {window}") for each in checkpoints]
    with own_stream(device):
        networks = [experiment.network(each.seed, each.latest).to(device) for each in checkpoints]
        stack = Stack(networks)
        stepper = Stepper(stack, _optimiser(experiment, stack, window, device), settings, device)
        for _ in range(min(settings.window, settings.batches - window * settings.window)):
            stepper.step(draw_batches(experiment.dataset, settings, rngs, stepper.replays))
        stack.unstack()
        results = list(zip(stepper.mean_losses(), map(weights_of, networks), strict=True))

    is_last = window + 1 == settings.windows
    trained = []
    for old, (mean, weights) in zip(checkpoints, results, strict=True):
        # Unclipped SGD can diverge. Its loss is then NaN, and such a window is never the best.
        best = weights if mean < min([np.inf, *old.losses]) else old.best
        trained.append(Checkpoint(old.seed, (*old.losses, mean), best, {} if is_last else weights))
    return trained


def _optimiser(
    experiment: Experiment, stack: Stack, window: int, device: str
) -> torch.optim.Optimizer:
    # PyTorch refuses a rate that a 32-bit float cannot hold.
    rate = min(experiment.rate, torch.finfo(torch.float32).max)
    if experiment.settings.optimiser == "sgd":
        return torch.optim.SGD(stack.parameters.values(), rate)
    rate *= 1 - window / experiment.settings.windows
    return torch.optim.Adam(
        stack.parameters.values(), rate, fused=True, capturable=device == "cuda"
    )
