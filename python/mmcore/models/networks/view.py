"""What the policies of the two views share: from a goal's features to the query that scores moves.

Shapes: D decisions.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

BatchT = TypeVar("BatchT")


@dataclass(frozen=True)
class Costs:
    """How well a policy predicts the moves that some proofs make."""

    loss: Tensor
    """The number that an update lowers."""
    nats: Tensor
    """For each decision, the cost of the proof's move: [D]."""
    are_first: Tensor
    """For each decision, whether the proof's move has the highest score: [D]."""


class ViewPolicy(nn.Module, ABC, Generic[BatchT]):
    """Embeds a goal's features, and maps their sum to a query through one hidden layer.

    A move's score is the dot product of the query with a description of the move, which each view
    makes in its own way. `parts` are the widths of the parts of that description.
    """

    def __init__(
        self, rows: int, width: int, hidden: int, parts: list[int], dropout: float
    ) -> None:
        super().__init__()
        self.parts = parts
        self.dropout = dropout
        self.embeddings = _uniform(0.08, rows, width)
        self.hidden = _uniform(0.2, width, hidden)
        self.hidden_bias = nn.Parameter(torch.zeros(hidden))
        self.output = _uniform(0.1, width + hidden, sum(parts))
        self.output_bias = nn.Parameter(torch.zeros(sum(parts)))

    @property
    def activations(self) -> int:
        """How many numbers the query is computed from. The critic reads them too."""
        return len(self.output)

    def query(self, embedded: Tensor, dropout: float = 0.0) -> tuple[Tensor, ...]:
        """From the summed embeddings [D, width], each part of the query: [D, part].

        In training, `dropout` applies to the units of both layers.
        """
        embedded = functional.dropout(embedded, dropout, self.training)
        hidden = torch.addmm(self.hidden_bias, embedded, self.hidden).relu()
        activations = torch.cat([embedded, functional.dropout(hidden, dropout, self.training)], 1)
        query = torch.addmm(self.output_bias, activations, self.output)
        return torch.split(query, self.parts, 1)

    @abstractmethod
    def costs(self, batch: BatchT) -> Costs: ...


def precedent_bonuses(query: Tensor, decisions: Tensor, kinds: Tensor, strengths: Tensor) -> Tensor:
    """What each precedent adds to its move's score.

    `query` [D, kinds of precedent] says how much each kind counts at each decision.
    """
    places = decisions * query.shape[1] + kinds
    return query.flatten().index_select(0, places) * strengths


def _uniform(bound: float, *shape: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
