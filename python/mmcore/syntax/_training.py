"""Training a stack of seeds, one window of batches at a time.

A seed's random numbers depend only on its cell, the seed and the window. So a checkpoint holds no
generator state, and neither a resumption nor the company of other seeds changes what it sees.
"""

import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mmcore.syntax._backend import Backend
from mmcore.syntax._dataset import Dataset, Group
from mmcore.syntax._layers import Stack, Weights
from mmcore.syntax._network import Batch, Design, Network, dropout_factors, initial_weights
from mmcore.syntax._settings import Cell, Settings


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
    """All that a worker needs to train or evaluate a cell's networks."""

    cell: Cell
    settings: Settings
    dataset: Dataset

    @property
    def design(self) -> Design:
        return Design(
            self.cell.unit,
            self.cell.attention(self.settings),
            self.settings.size,
            len(self.dataset.vocabulary),
            self.dataset.longest_input,
        )

    def rng(self, seed: int, purpose: str) -> np.random.Generator:
        return np.random.default_rng([seed, zlib.crc32(" ".join([*self.cell, purpose]).encode())])


def start(experiment: Experiment, seed: int) -> Checkpoint:
    weights = initial_weights(experiment.design, experiment.rng(seed, "weights"))
    return Checkpoint(seed, (), weights, weights)


def advance(
    experiment: Experiment, checkpoints: list[Checkpoint], backend: Backend
) -> list[Checkpoint]:
    """Train one more window. The checkpoints must all have finished the same number."""
    settings, groups = experiment.settings, experiment.dataset.train
    window = len(checkpoints[0].losses)
    rngs = [experiment.rng(each.seed, f"window {window}") for each in checkpoints]
    stack = Stack(backend, [each.latest for each in checkpoints], learning=True)
    network = Network(experiment.design, stack)
    bounds = np.cumsum([len(group.sources) for group in groups])

    loss, words = np.zeros(len(rngs)), np.zeros(len(rngs))
    # Unclipped SGD can diverge. That shows as a loss of NaN, and such a window is never the best.
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(min(settings.window, settings.batches - window * settings.window)):
            chosen = [
                groups[bounds.searchsorted(rng.integers(bounds[-1]), "right")] for rng in rngs
            ]
            batch = _draw(chosen, rngs, settings)
            loss += network.learn(batch, experiment.cell.rate(settings))
            words += batch.target_lengths * settings.batch_size

    last = window + 1 == settings.windows
    return [
        Checkpoint(
            old.seed,
            (*old.losses, mean),
            weights if mean < min([np.inf, *old.losses]) else old.best,
            {} if last else weights,
        )
        for old, mean, weights in zip(
            checkpoints, (loss / words).tolist(), stack.members(), strict=True
        )
    ]


def _draw(groups: list[Group], rngs: list[np.random.Generator], settings: Settings) -> Batch:
    sources, targets, dropout, forced = [], [], [], []
    for group, rng in zip(groups, rngs, strict=True):
        rows = rng.integers(len(group.sources), size=settings.batch_size)
        sources.append(group.sources[rows].T.astype(np.int64))
        targets.append(group.targets[rows].T.astype(np.int64))
        dropout.append(dropout_factors(rng, (*targets[-1].shape, settings.size), settings.dropout))
        forced.append(rng.random() < settings.teacher_forcing)
    return Batch(
        _padded(sources),
        np.array([len(each) for each in sources]),
        _padded(targets),
        np.array([len(each) for each in targets]),
        _padded(dropout),
        np.array(forced),
    )


def _padded(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    """Arrays (steps, ...) of unequal length as one (steps, seeds, ...), filled with zeros."""
    shape = (max(map(len, arrays)), len(arrays), *arrays[0].shape[1:])
    result = np.zeros(shape, arrays[0].dtype)
    for seed, array in enumerate(arrays):
        result[: len(array), seed] = array
    return result
