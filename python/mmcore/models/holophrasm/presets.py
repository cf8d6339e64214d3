"""The sizes of the networks and the ways of training them."""

from dataclasses import dataclass, replace

from mmcore._core import WIDTH_STEP
from mmcore.errors import Error

NETWORKS = ("relevance", "generative", "payoff")


@dataclass(frozen=True)
class Architecture:
    """What a model file must say about its networks. The defaults are the paper's."""

    layers: int = 2
    width: int = 128
    """Of embeddings, of each direction's state, and of the vectors of goals and theorems."""
    hidden: int = 128
    """Of the fully connected layers."""
    shares_contexts: bool = False
    """Whether a theorem's hypotheses are read once for all its goals. Then variables are named in
    order of appearance and not at random, and both directions read the hypotheses first."""
    copies: bool = False
    """Whether the generative network can also copy the token that it attends to."""
    own_vectors: int = 0
    """How many of the most used theorems add a learned vector to the one read from them."""

    def __post_init__(self) -> None:
        if self.layers < 1 or self.hidden < 1 or self.width < 1 or self.width % WIDTH_STEP:
            raise ValueError(f"sizes must be positive, and the width a multiple of {WIDTH_STEP}")


@dataclass(frozen=True)
class Preset:
    architecture: Architecture
    as_published: bool
    """If so: steps count as often as they occur in the expanded trees, relevance has the sigmoid
    loss, the weights' norm is part of the loss, and the rate halves when validation fails to gain.
    If not: each proof gives a sample of its short steps, relevance has a softmax loss, the weights
    decay, and the rate falls to zero."""
    batch: int
    rate: float
    decay: float
    epochs: tuple[int, int, int]
    """The most for each of `NETWORKS`."""
    validation_steps: int
    """The most that one validation uses."""

    def lasting(self, epochs: int | None) -> "Preset":
        return self if epochs is None else replace(self, epochs=(epochs, epochs, epochs))


_FAST = Architecture(layers=1, hidden=256, shares_contexts=True, copies=True, own_vectors=12_000)
PRESETS = {
    "shipped": Preset(_FAST, False, 256, 3e-3, 0.03, (6, 9, 1), 8000),
    "paper": Preset(Architecture(), True, 100, 1e-4, 1e-4, (1000, 1000, 1000), 120_000),
    "tiny": Preset(replace(_FAST, width=64, hidden=64), False, 16, 1e-2, 0.03, (10, 10, 3), 500),
}


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise Error(f"the preset must be one of {', '.join(PRESETS)}, not `{name}`")
    return PRESETS[name]
