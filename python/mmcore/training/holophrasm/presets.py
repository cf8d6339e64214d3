"""The ways of training Holophrasm that `--preset` names."""

from dataclasses import dataclass, replace

from mmcore.errors import Error
from mmcore.models.holophrasm.architecture import NetworkShapes

NETWORKS = ("relevance", "generative", "payoff")


@dataclass(frozen=True)
class Preset:
    architecture: NetworkShapes
    as_published: bool
    """If so: steps count as often as they occur in the expanded trees, relevance has the sigmoid
    loss, the generative loss is summed over a value's tokens, payoff learns from the data set of
    section 5.1, the weights' norm is part of the loss, and the rate halves when validation fails
    to gain.

    If not: each proof gives a sample of its short steps, relevance has a softmax loss, the weights
    decay, and the rate falls to zero."""
    batch: int
    """How many steps make one update."""
    rate: float
    decay: float
    epochs: tuple[int, int, int]
    """The most epochs for each of `NETWORKS`."""
    validation_steps: int
    """The most steps that one validation uses."""

    def with_epochs(self, epochs: int | None) -> "Preset":
        return self if epochs is None else replace(self, epochs=(epochs, epochs, epochs))


_SHIPPED = Preset(
    NetworkShapes(
        layers=1,
        hidden=256,
        shares_contexts=True,
        copies=True,
        own_vectors=12_000,
        payoff_attends=True,
    ),
    as_published=False,
    batch=256,
    rate=3e-3,
    decay=0.03,
    epochs=(6, 9, 1),
    validation_steps=8000,
)
PRESETS = {
    "shipped": _SHIPPED,
    "paper": Preset(
        NetworkShapes(),
        as_published=True,
        batch=100,
        rate=1e-4,
        decay=1e-4,
        epochs=(1000, 1000, 1000),
        validation_steps=120_000,
    ),
    "tiny": replace(
        _SHIPPED,
        architecture=replace(_SHIPPED.architecture, width=64, hidden=64),
        batch=16,
        rate=1e-2,
        epochs=(10, 10, 3),
        validation_steps=500,
    ),
}


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise Error(f"the preset must be one of {', '.join(PRESETS)}, not `{name}`")
    return PRESETS[name]
