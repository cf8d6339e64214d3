"""The generative network's part in a beam search: on a CPU in the core, elsewhere in PyTorch."""

import torch
from torch import nn

from mmcore import _core
from mmcore.models.holophrasm import layers
from mmcore.models.holophrasm.layers import flat, select
from mmcore.models.holophrasm.networks import Generative
from mmcore.models.holophrasm.tokens import Inputs, Sequences
from mmcore.support.arrays import Floats


class Decoding:
    """The weights must stay as they are."""

    def __init__(self, network: Generative) -> None:
        self._network = network
        self._native = _copied(network) if layers.is_native(network.output.weight) else None

    @torch.no_grad()
    def finish(self, beams: _core.Beams) -> None:
        while (prompts := beams.next_round()) is not None:
            memory, state = self._network.start(Inputs.of(prompts))
            if self._native is not None:
                arrays = flat(memory.vectors), memory.tokens, memory.spans.ravel()
                beams.decode(self._native, arrays, flat(state))
                continue
            while (frontier := beams.frontier()) is not None:
                examples, parents, previous, mask = frontier
                prediction, state = self._network.decode(
                    memory, examples, Sequences.of(previous), select(state, parents)
                )
                allowed = torch.from_numpy(mask).view(len(examples), -1).to(state.device)
                beams.advance(prediction.probabilities(allowed).cpu().numpy().ravel())


def _copied(network: Generative) -> _core.Decoder:
    def dense(layer: nn.Module) -> list[Floats]:
        return [flat(weights) for weights in layer.parameters()]

    width, recurrences = network.embedding.embedding_dim, []
    for gru in network.decoder:
        inputs, recurrent, input_bias, recurrent_bias = gru.parameters()
        rest = inputs[:, width:].T, recurrent.T, recurrent_bias
        recurrences.append(([flat(inputs[:, :width]), flat(input_bias)], list(map(flat, rest))))
    return _core.Decoder(
        flat(network.embedding.weight),
        recurrences,
        [*dense(network.query), flat(torch.zeros(width))],
        dense(network.combine),
        dense(network.output),
        None if network.gate is None else dense(network.gate),
    )
