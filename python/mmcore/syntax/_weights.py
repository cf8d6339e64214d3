"""A network's weights as NumPy arrays, the form in which they are stored and sent to workers."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

Weights = dict[str, NDArray[Any]]
"""A module's `state_dict`."""

_RENAMED_SINCE_VERSION_1 = {
    "encoder.embedding": "source_embedding",
    "decoder.embedding": "target_embedding",
    "attention.judge": "attention.score",
}


def weights_of(network: nn.Module) -> Weights:
    return {name: value.numpy(force=True).copy() for name, value in network.state_dict().items()}


def load_weights(network: nn.Module, weights: Weights) -> None:
    network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})


def from_version_1(weights: Weights) -> Weights:
    """Convert weights from the first checkpoint format.

    It has a linear layer's weight as (gates, inputs, outputs), and its bias as (gates, 1, outputs).
    """
    converted = {}
    for name, value in weights.items():
        layer, _, kind = name.rpartition(".")
        if kind == "bias":
            value = value.reshape(-1)
        elif value.ndim == 3:
            value = value.swapaxes(1, 2).reshape(-1, value.shape[1])
        layer = _RENAMED_SINCE_VERSION_1.get(layer, layer)
        converted[f"{layer}.{kind}"] = np.ascontiguousarray(value, np.float32)
    return converted
