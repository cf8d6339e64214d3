"""What a sweep holds fixed, and how its networks are named."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from mmcore.errors import Error

LANGUAGES = ("no-agreement", "agreement")
FORMULAS, RECOMBINED = "formulas", "recombined"
AUTHORS_CONTENT = "authors-content"
ATTENTIONS = ("position", "content", AUTHORS_CONTENT)

_COUNTS = (
    "size",
    "batches",
    "batch_size",
    "window",
    "train_size",
    "test_size",
    "generalisation_size",
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that the networks of one folder share. The defaults follow the authors' code."""

    size: int = 256
    """The width of the embeddings and of the hidden states."""
    batches: int = 30_000
    batch_size: int = 5
    window: int = 1_000
    """Batches between checkpoints. The weights after the window of least loss are evaluated."""
    rate: float | None = None
    """The learning rate. None means the authors': 0.001 for SRNs, and 0.01 for the rest."""
    dropout: float = 0.1
    teacher_forcing: float = 0.5
    """The probability that a batch's decoder is fed the target instead of its own output."""
    attention: str = "position"
    """What the architectures with attention use: "position", "content" or "authors-content".

    The paper cites content attention, but its results match those of position attention.
    """
    optimiser: str = "sgd"
    """Or "adam", which starts afresh in each window, at a rate that falls from 0.001 to zero."""
    data_seed: int = 0
    train_size: int = 120_000
    test_size: int = 10_000
    generalisation_size: int = 10_000

    def __post_init__(self) -> None:
        for name in _COUNTS:
            value = getattr(self, name)
            self._require(name, isinstance(value, int) and value > 0, "a positive whole number")
        seed = self.data_seed
        self._require("data_seed", isinstance(seed, int) and seed >= 0, "a whole number from 0 up")
        self._require("rate", self.rate is None or 0 < self.rate < math.inf, "a positive number")
        self._require("dropout", 0 <= self.dropout < 1, "at least 0 and below 1")
        self._require("teacher_forcing", 0 <= self.teacher_forcing <= 1, "between 0 and 1")
        self._require("attention", self.attention in ATTENTIONS, " or ".join(ATTENTIONS))
        self._require("optimiser", self.optimiser in ("sgd", "adam"), "sgd or adam")

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise Error(f"{name.replace('_', ' ')} must be {wanted}, not {getattr(self, name)!r}")

    @property
    def windows(self) -> int:
        """The number of checkpoints in a network's training. The last window may be short."""
        return math.ceil(self.batches / self.window)


class Condition(NamedTuple):
    """A task and an architecture. Its networks differ only in their seeds."""

    task: str
    architecture: str
