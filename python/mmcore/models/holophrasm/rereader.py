"""The payoff network's second layer, which reads a goal and its theorem's hypotheses together.

The paper reads the two as one sequence. Attention lets this layer compare them directly, and the
hypotheses are still read only once for all the goals of a theorem.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from mmcore.models.holophrasm.encoder import Encoding
from mmcore.models.holophrasm.layers import Gru, GruInput, beside, select
from mmcore.models.holophrasm.matches import MATCHES, matches


class Rereader(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.key = nn.Linear(2 * width, width)
        self.merge = nn.Linear(4 * width, width)
        self.matched = nn.Linear(MATCHES, width, bias=False)
        self.grus = nn.ModuleList([Gru(width, width), Gru(width, width, reverse=True)])

    def forward(self, encoding: Encoding) -> Tensor:
        """A summary of each goal, to take the place of the encoder's."""
        inputs, parts = encoding.inputs, (encoding.context, encoding.body)
        context, body = (torch.cat([part.rightward, part.leftward], 1) for part in parts)
        keys, queries = self.key(context), self.key(body)

        owners = np.repeat(inputs.owners, np.diff(inputs.bodies.offsets))
        order = owners.argsort(kind="stable")
        counts = np.bincount(owners).tolist()
        sizes = np.diff(inputs.contexts.offsets).tolist()
        groups = zip(
            torch.split(select(queries, order), counts), torch.split(keys, sizes), strict=True
        )
        found = [scaled_dot_product_attention(own, known, known) for own, known in groups]
        attended = select(torch.cat(found), order.argsort())

        merged = self.merge(torch.cat([body, attended, attended * queries], 1))
        merged = (merged + self.matched(beside(merged, matches(inputs)))).tanh()
        states = GruInput.of_states(merged, inputs.bodies.offsets)
        ends = encoding.body.ends
        return torch.cat([gru(states, ends[:, -1, way])[1] for way, gru in enumerate(self.grus)], 1)
