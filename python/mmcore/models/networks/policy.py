"""The fast policy. `rust/core/src/policy/network.rs` evaluates the same function natively.

Shapes: D decisions of one proof, C columns (moves open at any of them), F distinct features.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from mmcore._core import PRECEDENTS, TRAITS


@dataclass(frozen=True)
class Sizes:
    """Widths are multiples of 8, and `rows` is a power of two."""

    rows: int = 2**16
    width: int = 96
    hidden: int = 192
    rule_width: int = 64
    """The size of a lemma's vector."""


@dataclass(frozen=True)
class Batch:
    """The decisions of one proof. Column 0 is using a hypothesis."""

    features: Tensor  # [F] rows of the embeddings
    bags: Tensor  # [D, F] one over the root of a decision's number of features, or zero
    lemmas: Tensor  # [C - 1] rows of the table of lemmas
    traits: Tensor  # [C, TRAITS]
    precedents: Tensor  # [P, 3] decision, column, kind
    strengths: Tensor  # [P]
    ways: Tensor  # [D, C] log of the number of ways in which a column applies
    targets: Tensor  # [D]


class FastPolicy(nn.Module):
    def __init__(self, lemmas: int, sizes: Sizes, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes, self.dropout = sizes, dropout
        query = sizes.rule_width + TRAITS + PRECEDENTS

        def uniform(bound: float, *shape: int) -> nn.Parameter:
            return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))

        self.embeddings = uniform(0.08, sizes.rows, sizes.width)
        self.hidden = uniform(0.2, sizes.width, sizes.hidden)
        self.hidden_bias = nn.Parameter(torch.zeros(sizes.hidden))
        self.output = uniform(0.1, sizes.width + sizes.hidden, query)
        self.output_bias = nn.Parameter(torch.zeros(query))
        self.hypothesis = nn.Parameter(torch.zeros(sizes.rule_width))
        # A row for each lemma, under the name that files give the table. A lemma that training
        # never saw has no row in a file, so all rows start from the same zero.
        self.rules = nn.Parameter(torch.zeros(lemmas, sizes.rule_width))

    def forward(self, batch: Batch) -> Tensor:
        """The score of every column at every decision: [D, C]."""
        table = functional.embedding(batch.features, self.embeddings, sparse=True)  # [F, width]
        embedded = functional.dropout(batch.bags, self.dropout, self.training) @ table
        hidden = torch.addmm(self.hidden_bias, embedded, self.hidden).relu()
        query = torch.addmm(self.output_bias, torch.cat([embedded, hidden], 1), self.output)
        for_rows, for_traits, for_precedents = torch.split(
            query, [self.sizes.rule_width, TRAITS, PRECEDENTS], 1
        )

        rows = functional.embedding(batch.lemmas, self.rules, sparse=True)
        rows = torch.cat([self.hypothesis[None], rows])  # [C, rule_width]
        scores = torch.addmm(for_traits @ batch.traits.T, for_rows, rows.T)
        decision, column, kind = batch.precedents.T
        bonus = for_precedents.flatten().index_select(0, decision * PRECEDENTS + kind)
        places = decision * scores.shape[1] + column
        return scores.flatten().index_add(0, places, bonus * batch.strengths).view_as(scores)

    def costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """For each decision: the cost in nats of the proof's move, and whether it ranks first."""
        logits = self(batch) + batch.ways
        costs = functional.cross_entropy(logits, batch.targets, reduction="none")
        # Hypotheses that fit the same goal share their column's probability.
        chosen = batch.targets[:, None]
        costs = costs + batch.ways.gather(1, chosen)[:, 0]
        return costs, logits.detach().gather(1, chosen)[:, 0] >= logits.detach().amax(1)
