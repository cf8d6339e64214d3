"""The payoff network's negative examples: goals that the other two networks lead to by mistake."""

import numpy as np

from mmcore.models.guide import Goals
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.tokens import pair, take
from mmcore.support.arrays import Floats, Integers, Ragged
from mmcore.training.holophrasm.steps import Steps

# How many applications are followed from each step's goal.
FOLLOWED = 2


def wrong_subgoals(guide: NetworkGuide, steps: Steps, chosen: Integers) -> Goals:
    """The subgoals of the guide's best applications at these steps that the stored proofs lack."""
    viable = Ragged(*steps.corpus.viable(chosen))
    logits, owners = guide.theorems(steps.goals(chosen), viable), viable.owners()
    best = _best(owners, logits)
    sources, lemmas = chosen[owners[best]], viable.values[best]
    known = Ragged(*steps.corpus.constrained(sources, lemmas))
    questions, scores, values = guide.propose(steps.theorems[sources], lemmas, known)
    # An application scores its lemma's logit, less what its values lose to that lemma's best.
    scores += logits[best][questions] - scores[np.searchsorted(questions, questions)]
    kept = _best(owners[best][questions], scores)
    asked = questions[kept]
    contexts, terms = steps.corpus.wrong_subgoals(
        sources[asked], lemmas[asked], pair(take(values, kept))
    )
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
