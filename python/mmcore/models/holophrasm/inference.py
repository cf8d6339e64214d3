"""A trained model made ready to answer questions about any database."""

import copy

import torch

from mmcore import _core
from mmcore.models.holophrasm import native
from mmcore.models.holophrasm.layers import Memory, beside, select
from mmcore.models.holophrasm.model import Holophrasm
from mmcore.models.holophrasm.tokens import Inputs, Sequences


class FrozenNetworks:
    """A copy of the three networks with fixed weights. Where it can, the core runs their GRUs."""

    def __init__(self, model: Holophrasm) -> None:
        self.model = copy.deepcopy(model).requires_grad_(False)
        self._decoder: _core.Decoder | None = None
        if native.can_run(model):
            native.replace_encoders(self.model)
            self._decoder = native.copy_decoder(model.generative)

    def search_beams(self, beams: _core.Beams) -> None:
        """Run a beam search to its end. Each round gives one more variable a value."""
        while (prompts := beams.next_round()) is not None:
            memory, state = self.model.generative.start(Inputs.of(prompts))
            if self._decoder is None:
                self._decode(beams, memory, state)
            else:
                arrays = native.flat(memory.vectors), memory.tokens, memory.spans.ravel()
                beams.decode(self._decoder, arrays, native.flat(state))

    def _decode(self, beams: _core.Beams, memory: Memory, state: torch.Tensor) -> None:
        while (frontier := beams.frontier()) is not None:
            prompts, parents, previous, mask = frontier
            prediction, state = self.model.generative.decode(
                memory, prompts, Sequences.of(previous), select(state, parents)
            )
            allowed = beside(state, mask).view(len(prompts), -1)
            beams.advance(native.flat(prediction.probabilities(allowed)))
