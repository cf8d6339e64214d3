"""Training a stack of seeds, one window of batches at a time.

A seed's random numbers depend only on its condition, the seed and the window. So a checkpoint holds
no generator's state, and a seed sees the same batches whether it is resumed, stacked or alone.
"""

import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from mmcore.syntax._architectures import ARCHITECTURES
from mmcore.syntax._dataset import PADDING, Dataset, Group
from mmcore.syntax._network import Batch, NetworkConfig
from mmcore.syntax._settings import Condition, Settings
from mmcore.syntax._stack import Stack
from mmcore.syntax._weights import Weights, initial_weights, load_weights, weights_of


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

    @property
    def rate(self) -> float:
        return self.settings.rate or ARCHITECTURES[self.condition.architecture].rate

    def rng(self, seed: int, purpose: str) -> np.random.Generator:
        name = " ".join([*self.condition, purpose])
        return np.random.default_rng([seed, zlib.crc32(name.encode())])

    def network(self, seed: int, weights: Weights | None = None) -> nn.Module:
        """Build a seed's network on the CPU. PyTorch's global generator is left as it was."""
        settings, dataset = self.settings, self.dataset
        config = NetworkConfig(
            settings.size, len(dataset.vocabulary), dataset.longest_input, settings.attention
        )
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(int(self.rng(seed, "module").integers(2**32)))
            network = ARCHITECTURES[self.condition.architecture].build(config)
        if weights is not None:
            load_weights(network, weights)
        return network


def first_checkpoint(experiment: Experiment, seed: int) -> Checkpoint:
    weights = initial_weights(experiment.network(seed), experiment.rng(seed, "weights"))
    return Checkpoint(seed, (), weights, weights)


def train_window(
    experiment: Experiment, checkpoints: list[Checkpoint], device: str
) -> list[Checkpoint]:
    """Train one more window. The checkpoints must all have finished the same number."""
    settings, window = experiment.settings, len(checkpoints[0].losses)
    rngs = [experiment.rng(each.seed, f"window {window}") for each in checkpoints]
    networks = [experiment.network(each.seed, each.latest).to(device) for each in checkpoints]
    stack = Stack(networks)
    # PyTorch refuses a rate that a 32-bit float cannot hold.
    rate = min(experiment.rate, torch.finfo(torch.float32).max)
    optimiser = torch.optim.SGD(stack.parameters.values(), rate)

    loss, words = torch.zeros(2, len(checkpoints), dtype=torch.float64, device=device)
    for _ in range(min(settings.window, settings.batches - window * settings.window)):
        batch = draw_batches(experiment, rngs, device)
        loss += train_step(stack, optimiser, batch)
        words += (batch.targets != PADDING).sum((1, 2))
    stack.unstack()

    is_last, trained = window + 1 == settings.windows, []
    for old, mean, network in zip(checkpoints, (loss / words).tolist(), networks, strict=True):
        weights = weights_of(network)
        # Unclipped SGD can diverge. Its loss is then NaN, and such a window is never the best.
        best = weights if mean < min([np.inf, *old.losses]) else old.best
        trained.append(Checkpoint(old.seed, (*old.losses, mean), best, {} if is_last else weights))
    return trained


def train_step(stack: Stack, optimiser: torch.optim.Optimizer, batch: Batch) -> Tensor:
    """Take one step on the log loss, summed over words and sentences. Return each seed's loss."""
    logits = stack(batch).logits  # (seeds, rows, steps, words)
    by_word = cross_entropy(
        logits.flatten(0, 2), batch.targets.flatten(), ignore_index=PADDING, reduction="none"
    )
    losses = by_word.view(len(logits), -1).sum(1)
    optimiser.zero_grad()
    # The seeds share no weight, so their gradients never mix.
    torch.autograd.backward(losses.sum())
    optimiser.step()
    return losses.detach()


def draw_batches(experiment: Experiment, rngs: list[np.random.Generator], device: str) -> Batch:
    """A batch for each seed. They are padded to one length and joined, with the seeds first."""

    def joined(parts: tuple[Tensor, ...]) -> Tensor:
        by_word = [part.transpose(0, 1) for part in parts]
        return pad_sequence(by_word, batch_first=True, padding_value=PADDING).transpose(1, 2)

    groups = experiment.dataset.train
    ends = np.cumsum([len(group.sources) for group in groups])
    # A group is chosen in proportion to its size.
    chosen = [groups[ends.searchsorted(rng.integers(ends[-1]), "right")] for rng in rngs]
    batches = (_draw_batch(*pair, experiment.settings) for pair in zip(chosen, rngs, strict=True))
    *padded, is_forced = zip(*batches, strict=True)
    return Batch(*(part.to(device) for part in (*map(joined, padded), torch.stack(is_forced))))


def _draw_batch(group: Group, rng: np.random.Generator, settings: Settings) -> Batch:
    rows = rng.integers(len(group.sources), size=settings.batch_size)
    sources, targets = (torch.from_numpy(table[rows]).long() for table in group)
    dropout = dropout_factors(rng, len(rows), targets.shape[1], settings)
    return Batch(sources, targets, dropout, torch.tensor(rng.random() < settings.teacher_forcing))


def dropout_factors(rng: np.random.Generator, rows: int, steps: int, settings: Settings) -> Tensor:
    """The factors (rows, steps, size) that drop out some entries and keep the mean.

    `nn.Dropout` would draw from a generator that all the seeds of a stack share.
    """
    is_kept = rng.random((steps, rows, settings.size), np.float32) >= settings.dropout
    return torch.from_numpy(is_kept * np.float32(1 / (1 - settings.dropout))).transpose(0, 1)
