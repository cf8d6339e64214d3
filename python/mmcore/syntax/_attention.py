"""Attention: how a decoder's input comes to include an average of the encoder's states."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn


class EncodedInput(NamedTuple):
    """What the decoder may look back at."""

    states: Tensor  # (rows, places, size): the encoder's hidden states, and zeros for padding
    keys: Tensor  # (rows, places, size): what a query is compared with
    is_word: Tensor  # (rows, places): false for padding


class Attention(nn.Module):
    """The averaging and merging that both kinds share. They differ in how they score places."""

    def __init__(self, size: int, query_size: int) -> None:
        super().__init__()
        self.merge = nn.Linear(2 * size, size)
        self.query = nn.Linear(2 * size, query_size)

    def keys(self, states: Tensor) -> Tensor:
        """The keys of the encoder's states. They are computed once for all steps of the decoder."""
        return states

    def shares(self, query: Tensor, memory: EncodedInput) -> Tensor:
        """Each place's share in the average, as (rows, places)."""
        raise NotImplementedError

    def forward(self, embedded: Tensor, hidden: Tensor, memory: EncodedInput) -> Tensor:
        shares = self.shares(self.query(torch.cat([embedded, hidden], -1)), memory)
        average = (shares[..., None] * memory.states).sum(1)
        merged: Tensor = self.merge(torch.cat([embedded, average], -1))
        return merged


class PositionAttention(Attention):
    """The query itself is the scores, one for each place of the longest input.

    As in the authors' code, nothing is masked. A share that falls beyond the input adds nothing to
    the average.
    """

    def __init__(self, size: int, longest_input: int) -> None:
        super().__init__(size, query_size=longest_input)

    def shares(self, query: Tensor, memory: EncodedInput) -> Tensor:
        return query.softmax(-1)[:, : memory.states.shape[1]]


class ContentAttention(Attention):
    """Additive attention: a place's score is a linear map of tanh(query + key)."""

    def __init__(self, size: int) -> None:
        super().__init__(size, query_size=size)
        self.key = nn.Linear(size, size)
        self.score = nn.Linear(size, 1)

    def keys(self, states: Tensor) -> Tensor:
        keys: Tensor = self.key(states)
        return keys

    def shares(self, query: Tensor, memory: EncodedInput) -> Tensor:
        scores = self.score((memory.keys + query[:, None]).tanh())[..., 0]
        return torch.where(memory.is_word, scores, -math.inf).softmax(-1)
