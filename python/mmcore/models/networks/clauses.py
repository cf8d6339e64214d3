"""The policy of the clause view. `rust/core/src/policy/clauses` evaluates the same function.

Shapes: D decisions, C columns, P pairs of a decision and a column that is open at it, M moves.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from mmcore._core import CLAUSE_PRECEDENTS, CLAUSE_TRAITS, LOOK_WIDTH
from mmcore.models.networks.view import Costs, ViewPolicy, precedent_bonuses

# The dropout of the layers' units and of a second look's features, as a share of that of a goal's.
INNER_DROPOUT = 0.3


@dataclass(frozen=True)
class ClauseSizes:
    """Widths are multiples of 8, and `rows` and `looks` are powers of two."""

    rows: int = 2**16
    width: int = 128
    hidden: int = 384
    rule_width: int = 64
    """The size of a clause's vector."""
    looks: int = 2**16


@dataclass(frozen=True)
class ClauseBatch:
    """The decisions of some proofs. A decision's moves follow one another."""

    features: Tensor  # rows of the embeddings
    feature_starts: Tensor  # [D]
    feature_weights: Tensor  # one over the root of the decision's number of features
    rules: Tensor  # [C] rows of the table of clauses
    traits: Tensor  # [C, CLAUSE_TRAITS]
    pairs: Tensor  # [P, 2] decision, column
    precedents: Tensor  # [_, 2] pair, kind
    strengths: Tensor
    moves: Tensor  # [M] pairs
    seats: Tensor  # [M] a move's number among those of its decision
    weights: Tensor  # [M] log of the number of moves that a drawn move stands for
    looks: Tensor  # rows of the table of second looks
    look_starts: Tensor  # [M]
    targets: Tensor  # [D] moves
    most_moves: int


class ClausePolicy(ViewPolicy[ClauseBatch]):
    def __init__(self, clauses: int, sizes: ClauseSizes, dropout: float = 0.0) -> None:
        parts = [sizes.rule_width + CLAUSE_TRAITS, CLAUSE_PRECEDENTS, LOOK_WIDTH]
        super().__init__(sizes.rows, sizes.width, sizes.hidden, parts, dropout)
        # What training never saw must count for nothing, so these two tables start from zero.
        self.rules = nn.Parameter(torch.zeros(clauses, sizes.rule_width))
        self.looks = nn.Parameter(torch.zeros(sizes.looks, LOOK_WIDTH))

    def forward(self, batch: ClauseBatch) -> Tensor:
        """Each move's first score, and its score after a second look: [2, M]."""
        weights = functional.dropout(batch.feature_weights, self.dropout, self.training)
        embeddings, features = _used_rows(self.embeddings, batch.features)
        embedded = _sums(embeddings, features, batch.feature_starts, weights)
        dropout = INNER_DROPOUT * self.dropout
        for_columns, for_precedents, for_looks = self.query(embedded, dropout)

        rules, rows = _used_rows(self.rules, batch.rules)
        columns = torch.cat([rules.index_select(0, rows), batch.traits], 1)
        decision, column = batch.pairs.T
        scores = _products(for_columns, decision, columns.index_select(0, column))
        pair, kind = batch.precedents.T
        bonuses = precedent_bonuses(for_precedents, decision[pair], kind, batch.strengths)
        first = scores.index_add(0, pair, bonuses).index_select(0, batch.moves)

        kept = functional.dropout(weights.new_ones(len(batch.looks)), dropout, self.training)
        seen = _sums(self.looks, batch.looks, batch.look_starts, kept)
        change = _products(for_looks, decision[batch.moves], seen)
        return torch.stack([first, first + change])

    def costs(self, batch: ClauseBatch) -> Costs:
        """Both scores are trained. The figures for each decision are those of the second."""
        scores = self(batch)
        decisions = batch.pairs[batch.moves, 0]
        table = scores.new_full((2, len(batch.targets), batch.most_moves), -torch.inf)
        table[:, decisions, batch.seats] = scores + batch.weights
        taken = scores.index_select(1, batch.targets)
        nats = table.logsumexp(2) - taken  # [2, D]
        with torch.no_grad():
            second_scores = torch.full_like(table[1], -torch.inf)
            second_scores[decisions, batch.seats] = scores[1]
            are_first = taken[1] >= second_scores.amax(1)
        return Costs(nats.sum(1).mean(), nats[1], are_first)


def _sums(table: Tensor, rows: Tensor, starts: Tensor, weights: Tensor) -> Tensor:
    return functional.embedding_bag(
        rows, table, starts.to(rows.dtype), mode="sum", per_sample_weights=weights
    )


def _used_rows(table: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct ones of `rows` as a table with a sparse gradient, and their places there."""
    distinct, places = torch.unique(rows, return_inverse=True)
    return functional.embedding(distinct, table, sparse=True), places


def _products(queries: Tensor, decisions: Tensor, vectors: Tensor) -> Tensor:
    """The dot product of each vector with its decision's query."""
    return (queries.index_select(0, decisions) * vectors).sum(1)
