"""Stand-ins for trained layers, which the core runs forwards on a CPU.

A search feeds the networks a few short sequences at a time, and there PyTorch spends more on its
calls than on the arithmetic. The tests hold each stand-in equal to the module that it copies.
"""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from mmcore import _core
from mmcore.models.holophrasm.encoder import Encoder, SectionGrus, States
from mmcore.models.holophrasm.layers import Gru, GruInput
from mmcore.models.holophrasm.model import Holophrasm
from mmcore.models.holophrasm.networks import Generative
from mmcore.models.holophrasm.tokens import FEATURES, take
from mmcore.support.arrays import Floats, Ragged

# How many contexts an encoder remembers. A search has at most 64 theorems in progress.
CACHED_CONTEXTS = 256


def can_run(model: Holophrasm) -> bool:
    return model.device.type == "cpu" and model.architecture.width % _core.WIDTH_STEP == 0


def flat(tensor: Tensor) -> Floats:
    """The numbers of a tensor as the core takes them, without a copy where that is possible."""
    return tensor.numpy(force=True).ravel()


class NativeGru(nn.Module):
    """Stands in for the `Gru` of some layer. Only the first layer's input has features."""

    def __init__(self, gru: Gru, layer: int) -> None:
        super().__init__()
        input_weights, recurrent, input_bias, recurrent_bias = gru.units.parameters()
        size = gru.units.input_size - (FEATURES if layer == 0 else 0)
        self.reverse = gru.reverse
        self.core = _core.Gru(
            [flat(input_weights[:, :size]), flat(input_bias)],
            flat(input_weights[:, size:].T),
            flat(recurrent.T),
            flat(recurrent_bias),
            gru.reverse,
        )

    def forward(self, inputs: GruInput, initial: Tensor) -> tuple[Tensor, Tensor]:
        arrays = flat(inputs.vectors), inputs.rows, inputs.features.ravel(), inputs.offsets
        states = self.core.run(*arrays, flat(initial)).reshape(len(inputs.rows), -1)
        ends = states[inputs.last_positions(self.reverse)]
        return torch.from_numpy(states), torch.from_numpy(ends)


class CachedContexts(nn.Module):
    """Stands in for a `SectionGrus` that reads shared contexts, which always start from zeros.

    A search asks about the same hypotheses at every goal. They are known by their tokens, so one
    cache serves any database. Threads may share it.
    """

    def __init__(self, section: SectionGrus) -> None:
        super().__init__()
        self.section = section
        self.cache: dict[bytes, States] = {}

    def forward(self, inputs: GruInput, initial: Tensor) -> States:
        keys = [
            inputs.rows[start:end].tobytes() + inputs.features[start:end].tobytes()
            for start, end in pairwise(inputs.offsets.tolist())
        ]
        found = {key: states for key in keys if (states := self.cache.get(key))}
        if missing := [number for number, key in enumerate(keys) if key not in found]:
            places = take(Ragged(np.arange(len(inputs.rows)), inputs.offsets), np.array(missing))
            rows, features = inputs.rows[places.values], inputs.features[places.values]
            new = self.section(
                GruInput(inputs.vectors, rows, features, places.offsets), initial[: len(missing)]
            )
            for at, (start, end) in enumerate(pairwise(places.offsets.tolist())):
                parts = new.rightward[start:end], new.leftward[start:end], new.ends[at : at + 1]
                found[keys[missing[at]]] = States(*parts)
            if len(self.cache) > CACHED_CONTEXTS:
                self.cache.clear()
            self.cache.update(found)
        return States(
            torch.cat([found[key].rightward for key in keys]),
            torch.cat([found[key].leftward for key in keys]),
            torch.cat([found[key].ends for key in keys]),
        )


def replace_encoders(model: Holophrasm) -> None:
    """Put stand-ins into every encoder. After that the model can be neither trained nor saved."""
    for encoder in [module for module in model.modules() if isinstance(module, Encoder)]:
        for section in encoder.context, encoder.body:
            section.rightward = nn.ModuleList(_stand_ins(section.rightward))
            section.leftward = nn.ModuleList(_stand_ins(section.leftward))
        # Lemmas are encoded only once, so a cache would do nothing for them.
        if model.architecture.shares_contexts and encoder is not model.relevance.theorem_encoder:
            encoder.add_module("context", CachedContexts(encoder.context))
    if rereader := model.payoff.rereader:
        rereader.grus = nn.ModuleList(_stand_ins(rereader.grus, first=1))


def copy_decoder(network: Generative) -> _core.Decoder:
    """With this, the core takes all the steps of a beam search without coming back to Python."""

    def linear(layer: nn.Module) -> list[Floats]:
        return [flat(weights) for weights in layer.parameters()]

    return _core.Decoder(
        flat(network.embedding.weight),
        [gru.core for gru in _stand_ins(network.decoder)],
        [*linear(network.query), np.zeros(network.query.out_features, np.float32)],
        linear(network.combine),
        linear(network.output),
        None if network.gate is None else linear(network.gate),
    )


def _stand_ins(layers: nn.ModuleList, first: int = 0) -> list[NativeGru]:
    grus = [module for module in layers if isinstance(module, Gru)]
    return [NativeGru(gru, layer) for layer, gru in enumerate(grus, first)]
