"""The steps of a split's stored proofs, and how an epoch draws from them."""

import numpy as np
from numpy.typing import NDArray

from mmcore import _core
from mmcore.database.database import Database
from mmcore.models.guide import Goals
from mmcore.support.arrays import Integers, Ragged

# The shipped preset leaves out steps and hypotheses with more tokens than these.
LONGEST_STEP = 300
LONGEST_CONTEXT = 600
# It draws about this many tokens from a proof in an epoch, so that long proofs do not crowd out
# the short ones, which are those that a search can hope to find.
PROOF_TOKENS = 600
# The search finds a step whose premises are all hypotheses without the networks. Such a step is
# drawn this much less often.
LAST_STEP_SHARE = 0.25


class TrainingSteps:
    """The distinct steps that apply a lemma, in every `every`-th proof of a split.

    The arrays have an entry for each step.
    """

    def __init__(self, database: Database, split: str, every: int = 1) -> None:
        self.corpus = _core.Corpus(database._core, database.theorems(split)[::every])
        facts = self.corpus.facts()
        self.theorems = facts["theorems"]
        self.lemmas = facts["lemmas"]
        self.goal_sizes = facts["goal_sizes"]
        self.context_sizes = facts["context_sizes"]
        self.prompt_sizes = facts["premises_sizes"] + facts["values_sizes"]
        self.have_values = facts["values_sizes"] > 0
        """Whether the lemma has an unconstrained variable, to which the step gives a value."""
        self.repeats = facts["repeats"]
        self.are_last = facts["are_last"]

    def __len__(self) -> int:
        return len(self.lemmas)

    def goals(self, steps: Integers) -> Goals:
        return Goals(self.theorems[steps], Ragged(*self.corpus.goals(steps)))

    def premises(self, steps: Integers) -> Goals:
        """Each premise in a proof belongs to just one of its steps."""
        theorems, terms = self.corpus.premises(steps)
        return Goals(theorems, Ragged(*terms))

    def drawn_by_weight(
        self, weights: NDArray[np.float64], random: np.random.Generator
    ) -> Integers:
        """As many steps as have a weight, each about as often as its weight asks, shuffled."""
        count = np.count_nonzero(weights)
        marks = (np.arange(count) + random.random()) * weights.sum() / max(count, 1)
        steps = np.searchsorted(np.cumsum(weights), marks, side="right")
        return random.permutation(steps[steps < len(self)])

    def drawn_by_proof(
        self,
        eligible: NDArray[np.bool_],
        sizes: Integers,
        random: np.random.Generator,
        proof_tokens: int = PROOF_TOKENS,
        last_step_share: float = LAST_STEP_SHARE,
    ) -> Integers:
        """A sample of each proof's short steps. They stay together, to share their context."""
        is_short = (sizes <= LONGEST_STEP) & (self.context_sizes <= LONGEST_CONTEXT)
        chances = np.where(self.are_last, last_step_share, 1.0) * (eligible & is_short)
        tokens = np.bincount(self.theorems, chances * sizes)
        chances *= proof_tokens / np.maximum(tokens, proof_tokens)[self.theorems]
        steps = np.flatnonzero(random.random(len(self)) < chances)
        return steps[np.argsort(random.random(len(tokens))[self.theorems[steps]], kind="stable")]
