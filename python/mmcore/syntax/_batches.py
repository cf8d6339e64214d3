"""Draws the training batches of a stack of seeds, each seed's from its own generator."""

import numpy as np
import torch
from numpy.typing import NDArray

from mmcore.syntax._dataset import PADDING, Dataset
from mmcore.syntax._network import Batch
from mmcore.syntax._settings import Settings


def draw_batches(
    dataset: Dataset, settings: Settings, rngs: list[np.random.Generator], has_fixed_shape: bool
) -> Batch:
    """A batch for each seed, padded to one length and joined, with the seeds first.

    Its `dropout` only says which entries are kept, which is less to send to a GPU.
    """
    groups = dataset.train
    rows = settings.batch_size
    ends = np.cumsum([len(group.sources) for group in groups])
    # A group is chosen in proportion to its size.
    chosen = [groups[ends.searchsorted(rng.integers(ends[-1]), "right")] for rng in rngs]
    tables = [
        np.full((len(rngs), rows, *max(it.shape[1:] for it in alike)), PADDING)
        for alike in zip(*(groups if has_fixed_shape else chosen), strict=True)
    ]
    is_kept = np.zeros((*tables[1].shape, settings.size), bool)
    is_forced = np.zeros(len(rngs), bool)
    for seed, (group, rng) in enumerate(zip(chosen, rngs, strict=True)):
        drawn = rng.integers(len(group.sources), size=rows)
        steps = group.targets.shape[1]
        for table, part in zip(tables, group, strict=True):
            table[seed, :, : part.shape[1]] = part[drawn]
        is_kept[seed, :, :steps] = kept_entries(rng, rows, steps, settings)
        is_forced[seed] = rng.random() < settings.teacher_forcing
    return Batch(*map(torch.from_numpy, (*tables[:2], is_kept, is_forced, *tables[2:])))


def kept_entries(
    rng: np.random.Generator, rows: int, steps: int, settings: Settings
) -> NDArray[np.bool_]:
    """Which entries (rows, steps, size) dropout keeps.

    `nn.Dropout` would draw from a generator that all the seeds of a stack share.
    """
    # Under SGD the numbers are drawn even then, so that a stored sweep goes on as it began.
    if settings.dropout == 0 and settings.optimiser != "sgd":
        return np.ones((rows, steps, settings.size), bool)
    return (rng.random((steps, rows, settings.size), np.float32) >= settings.dropout).swapaxes(0, 1)


def dropout_factors(is_kept: torch.Tensor, settings: Settings) -> torch.Tensor:
    """The factors that drop out the other entries and keep the mean."""
    return is_kept.float() * (1 / (1 - settings.dropout))
