"""The bidirectional GRU with which each network reads an example.

An example has two sections, each with weights of its own. The *context* is a theorem's hypotheses.
The *body* is a goal, a lemma's conclusion, or a prompt for the generative network.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from mmcore.models.holophrasm.architecture import NetworkShapes
from mmcore.models.holophrasm.layers import Gru, GruInput, Memory, select
from mmcore.models.holophrasm.tokens import FEATURES, Inputs


@dataclass(frozen=True, eq=False)
class States:
    """What the GRUs make of one section of a batch."""

    rightward: Tensor  # [positions, width] in the top layer
    leftward: Tensor  # [positions, width]
    ends: Tensor  # [sequences, layers, 2 directions, width]


@dataclass(frozen=True, eq=False)
class Encoding:
    inputs: Inputs
    context: States
    body: States
    summary: Tensor  # [examples, 2 * width] the last states of the top layer's two directions

    def memory(self) -> Memory:
        """The sum of the two directions at each position."""
        contexts = self.inputs.contexts
        bodies = self.inputs.bodies
        owners = self.inputs.owners
        starts = contexts.offsets
        places = bodies.offsets + len(contexts.tokens)
        return Memory(
            torch.cat([part.rightward + part.leftward for part in (self.context, self.body)]),
            np.concatenate([contexts.tokens, bodies.tokens]),
            np.stack([starts[owners], starts[owners + 1], places[:-1], places[1:]], 1),
        )


class SectionGrus(nn.Module):
    """The GRUs for one section of the input, by layer."""

    def __init__(self, architecture: NetworkShapes) -> None:
        super().__init__()
        width = architecture.width
        sizes = [width + FEATURES] + [2 * width] * (architecture.layers - 1)
        self.rightward = nn.ModuleList(Gru(size, width) for size in sizes)
        self.leftward = nn.ModuleList(Gru(size, width, reverse=True) for size in sizes)

    def forward(self, inputs: GruInput, initial: Tensor) -> States:
        """`initial` has the shape of `States.ends`."""
        ends = []
        for layer in range(len(self.rightward)):
            right, right_end = self.rightward[layer](inputs, initial[:, layer, 0])
            left, left_end = self.leftward[layer](inputs, initial[:, layer, 1])
            ends.append(torch.stack([right_end, left_end], 1))
            if layer + 1 < len(self.rightward):
                inputs = GruInput.of_states(torch.cat([right, left], 1), inputs.offsets)
        return States(right, left, torch.stack(ends, 1))


class Encoder(nn.Module):
    def __init__(self, architecture: NetworkShapes) -> None:
        super().__init__()
        self.architecture = architecture
        self.context = SectionGrus(architecture)
        self.body = SectionGrus(architecture)

    def forward(self, embedding: nn.Embedding, inputs: Inputs) -> Encoding:
        context = GruInput.of_tokens(embedding, inputs.contexts)
        body = GruInput.of_tokens(embedding, inputs.bodies)
        read = self._context_first if self.architecture.shares_contexts else self._as_one_sequence
        return read(inputs, context, body)

    def _context_first(self, inputs: Inputs, context: GruInput, body: GruInput) -> Encoding:
        """Both directions read the context first, so that many bodies can share it."""
        shape = len(inputs.contexts), self.architecture.layers, 2, self.architecture.width
        context_states = self.context(context, context.vectors.new_zeros(shape))
        body_states = self.body(body, select(context_states.ends, inputs.owners))
        return Encoding(inputs, context_states, body_states, body_states.ends[:, -1].flatten(1))

    def _as_one_sequence(self, inputs: Inputs, context: GruInput, body: GruInput) -> Encoding:
        """The paper's way: each body follows a context of its own, and is read first leftward."""
        zeros = body.vectors.new_zeros(len(inputs.bodies), self.architecture.width)
        for layer in range(self.architecture.layers):
            context_right, middle = self.context.rightward[layer](context, zeros)
            body_right, right_end = self.body.rightward[layer](body, middle)
            body_left, middle = self.body.leftward[layer](body, zeros)
            context_left, left_end = self.context.leftward[layer](context, middle)
            context_states = torch.cat([context_right, context_left], 1)
            context = GruInput.of_states(context_states, context.offsets)
            body = GruInput.of_states(torch.cat([body_right, body_left], 1), body.offsets)
        ends = torch.stack([right_end, left_end], 1)[:, None]
        states = States(context_right, context_left, ends), States(body_right, body_left, ends)
        return Encoding(inputs, *states, ends.flatten(1))
