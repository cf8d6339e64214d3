"""The payoff network's negative examples: goals that the other two networks lead to by mistake."""

from dataclasses import replace

import numpy as np

from mmcore.models.guide import Goals
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.tokens import pair, take
from mmcore.support.arrays import Floats, Integers, Ragged
from mmcore.training.holophrasm.steps import TrainingSteps

# Lemmas are followed from a step's goal until they have given this many subgoals.
SUBGOALS = 2
# The paper follows this many applications instead.
FOLLOWED = 2


def wrong_subgoals(guide: NetworkGuide, steps: TrainingSteps, chosen: Integers) -> Goals:
    """The subgoals of the guide's best moves at these steps that the stored proofs lack.

    As in the author's code, the lemmas are taken by relevance, each with one substitution.
    """
    viable = Ragged(*steps.corpus.viable(chosen))
    logits = guide.theorems(steps.goals(chosen), viable)
    owners = viable.owners()
    ranked = viable.values[np.lexsort((-logits, owners))]
    counts = guide.tokenizer.hypothesis_counts(ranked)
    before = np.cumsum(counts) - counts
    is_followed = (counts > 0) & (before - before[viable.offsets[owners]] < SUBGOALS)
    sources = chosen[owners[is_followed]]
    lemmas = ranked[is_followed]
    asked, _, values = _propose(replace(guide, beam=1), steps, sources, lemmas)
    return _subgoals(steps, sources[asked], lemmas[asked], values)


def wrong_subgoals_of_best_applications(
    guide: NetworkGuide, steps: TrainingSteps, chosen: Integers
) -> Goals:
    """The same from the two applications of highest prior, which may share their lemma."""
    viable = Ragged(*steps.corpus.viable(chosen))
    logits = guide.theorems(steps.goals(chosen), viable)
    owners = viable.owners()
    best = _best(owners, logits)
    sources = chosen[owners[best]]
    lemmas = viable.values[best]
    questions, scores, values = _propose(replace(guide, beam=FOLLOWED), steps, sources, lemmas)
    # An application scores its lemma's logit, less what its values lose to that lemma's best.
    scores += logits[best][questions] - scores[np.searchsorted(questions, questions)]
    kept = _best(owners[best][questions], scores)
    asked = questions[kept]
    return _subgoals(steps, sources[asked], lemmas[asked], take(values, kept))


def _propose(
    guide: NetworkGuide, steps: TrainingSteps, sources: Integers, lemmas: Integers
) -> tuple[Integers, Floats, Ragged]:
    known = Ragged(*steps.corpus.constrained(sources, lemmas))
    return guide.propose(steps.theorems[sources], lemmas, known)


def _subgoals(steps: TrainingSteps, sources: Integers, lemmas: Integers, values: Ragged) -> Goals:
    contexts, terms = steps.corpus.wrong_subgoals(sources, lemmas, pair(values))
    return Goals(contexts, Ragged(*terms))


def _best(groups: Integers, scores: Floats) -> Integers:
    """The places of each group's highest scores. `groups` must be sorted."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    parts = zip(starts, np.split(scores, starts)[1:], strict=True)
    tops = [
        start + np.argpartition(-part, min(FOLLOWED, len(part)) - 1)[:FOLLOWED]
        for start, part in parts
    ]
    return np.concatenate([groups[:0], *tops])
