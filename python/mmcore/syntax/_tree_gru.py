"""The Tree-GRU of McCoy, Frank and Linzen (2020), which reads one parse tree and fills another.

As in that paper, the decoder is given the shape of the right output, and chooses only its words.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from mmcore.syntax._network import Batch, NetworkConfig, Output


class TreeGru(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        size = config.size
        self.embedding = nn.Embedding(config.words, size)
        self.join_gates = nn.Linear(2 * size, 5 * size)
        self.join_new = nn.Linear(2 * size, size)
        # A GRU without input for each child: these give the three gates of both.
        self.split_gates = nn.Linear(size, 6 * size)
        self.split_bias = nn.Parameter(torch.zeros(2 * size))
        self.output = nn.Linear(size, config.words)

    def forward(self, batch: Batch) -> Output:
        # Each constituent's state is kept at the place of its first word: (rows, places, size).
        states = self.embedding(batch.sources)
        for join in batch.source_trees.unbind(1):
            left, right = _masks(join, states)
            joined = self._join((left * states).sum(1), (right * states).sum(1))
            states = torch.where(left, joined[:, None], states)
        encodings = states[:, 0]

        states = pad(encodings[:, None], (0, 0, 0, batch.targets.shape[1] - 1))
        for join in reversed(batch.target_trees.unbind(1)):
            left, right = _masks(join, states)
            first, second = self._split((left * states).sum(1))[:, None].chunk(2, -1)
            states = torch.where(left, first, torch.where(right, second, states))
        return Output(self.output(states), encodings)

    def _join(self, left: Tensor, right: Tensor) -> Tensor:
        both = torch.cat([left, right], -1)
        gates = self.join_gates(both).sigmoid()
        reset, keep_left, keep_right, admit = gates.split(
            [both.shape[-1], *[left.shape[-1]] * 3], -1
        )
        new = self.join_new(reset * both).tanh()
        joined: Tensor = keep_left * left + keep_right * right + admit * new
        return joined

    def _split(self, parent: Tensor) -> Tensor:
        """The states of the two children, side by side."""
        reset, keep, new = self.split_gates(parent).chunk(3, -1)
        new = (self.split_bias + reset.sigmoid() * new).tanh()
        children: Tensor = new + keep.sigmoid() * (torch.cat([parent, parent], -1) - new)
        return children


def _masks(join: Tensor, states: Tensor) -> tuple[Tensor, ...]:
    """The places of a join's two parts, each as (rows, places, 1). Padding has no place."""
    places = torch.arange(states.shape[1], device=states.device)
    is_named = (join[..., None] == places) & (join[:, 1, None, None] > 0)
    return is_named[..., None].unbind(1)
