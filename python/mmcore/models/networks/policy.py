"""The policy of the lemma view. `rust/core/src/policy/network.rs` evaluates the same function.

Shapes: D decisions of one proof, C columns (moves open at any of them), F distinct features.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from mmcore._core import PRECEDENTS, TRAITS
from mmcore.models.networks.view import Costs, ViewPolicy, precedent_bonuses


@dataclass(frozen=True)
class LemmaSizes:
    """Widths are multiples of 8, and `rows` is a power of two."""

    rows: int = 2**16
    width: int = 96
    hidden: int = 192
    rule_width: int = 64
    """The size of a lemma's vector."""


@dataclass(frozen=True)
class LemmaBatch:
    """The decisions of one proof. Column 0 is using a hypothesis."""

    features: Tensor  # [F] rows of the embeddings
    bags: Tensor  # [D, F] one over the root of a decision's number of features, or zero
    lemmas: Tensor  # [C - 1] rows of the table of lemmas
    traits: Tensor  # [C, TRAITS]
    precedents: Tensor  # [P, 3] decision, column, kind
    strengths: Tensor  # [P]
    ways: Tensor  # [D, C] log of the number of ways in which a column applies
    targets: Tensor  # [D]


class LemmaPolicy(ViewPolicy[LemmaBatch]):
    def __init__(self, lemmas: int, sizes: LemmaSizes, dropout: float = 0.0) -> None:
        parts = [sizes.rule_width, TRAITS, PRECEDENTS]
        super().__init__(sizes.rows, sizes.width, sizes.hidden, parts, dropout)
        self.hypothesis = nn.Parameter(torch.zeros(sizes.rule_width))
        # A row for each lemma, under the name that files give the table. A lemma that training
        # never saw has no row in a file, so all rows start from the same zero.
        self.rules = nn.Parameter(torch.zeros(lemmas, sizes.rule_width))

    def forward(self, batch: LemmaBatch) -> Tensor:
        """The score of every column at every decision: [D, C]."""
        table = functional.embedding(batch.features, self.embeddings, sparse=True)  # [F, width]
        embedded = functional.dropout(batch.bags, self.dropout, self.training) @ table
        for_rows, for_traits, for_precedents = self.query(embedded)

        rows = functional.embedding(batch.lemmas, self.rules, sparse=True)
        rows = torch.cat([self.hypothesis[None], rows])  # [C, rule_width]
        scores = torch.addmm(for_traits @ batch.traits.T, for_rows, rows.T)
        decision, column, kind = batch.precedents.T
        bonuses = precedent_bonuses(for_precedents, decision, kind, batch.strengths)
        places = decision * scores.shape[1] + column
        return scores.flatten().index_add(0, places, bonuses).view_as(scores)

    def costs(self, batch: LemmaBatch) -> Costs:
        logits = self(batch) + batch.ways
        chosen = batch.targets[:, None]
        nats = functional.cross_entropy(logits, batch.targets, reduction="none")
        # Hypotheses that fit the same goal share their column's probability.
        nats = nats + batch.ways.gather(1, chosen)[:, 0]
        with torch.no_grad():
            are_first = logits.gather(1, chosen)[:, 0] >= logits.amax(1)
        return Costs(nats.sum(), nats, are_first)
