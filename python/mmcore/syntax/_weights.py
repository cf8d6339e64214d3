"""A network's weights as NumPy arrays, the form in which they are stored and sent to workers."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from mmcore.syntax._cells import GruCell, LstmCell, SrnCell
from mmcore.syntax._network import Seq2Seq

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


def initial_weights(network: nn.Module, rng: np.random.Generator) -> Weights:
    """The weights that a newly built network starts from.

    The paper's networks are drawn again by `rng`, from PyTorch's distributions, so that a seed
    starts from the same weights in every release. Any other network keeps its own.
    """
    if type(network) is not Seq2Seq or type(network.encoder) not in (SrnCell, GruCell, LstmCell):
        return weights_of(network)
    drawn = {}
    for name, layer in network.named_modules():
        if isinstance(layer, nn.Embedding):
            drawn[f"{name}.weight"] = rng.standard_normal(layer.weight.shape)
        elif isinstance(layer, nn.Linear):
            gates = network.encoder.gates if name.startswith(("encoder.", "decoder.")) else 1
            inputs, outputs = layer.in_features, layer.out_features // gates
            bound = inputs**-0.5
            drawn[f"{name}.weight"] = rng.uniform(-bound, bound, (gates, inputs, outputs))
            drawn[f"{name}.bias"] = rng.uniform(-bound, bound, (gates, 1, outputs))
    return weights_of(network) | from_version_1(drawn)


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
