"""The payoff network's negative examples: goals that the other two networks lead to by mistake."""

import numpy as np

from mmcore.models.guide import Goals
from mmcore.models.holophrasm.guide import Advisor
from mmcore.models.holophrasm.steps import Steps
from mmcore.models.holophrasm.tokens import joined, pair, take
from mmcore.support.arrays import Floats, Integers, Ragged

# How many pairs of theorem and substitution are followed from each step.
BEST = 2


def with_strays(advisor: Advisor, steps: Steps, chosen: Integers) -> Goals:
    """The goals of the chosen steps, then the subgoals of their best pairs that the proofs lack."""
    goals, viable = steps.goals(chosen), Ragged(*steps.corpus.viable(chosen))
    logits, owners = advisor.logits(goals, viable), viable.owners()
    best = _best(owners, logits)
    sources, rules = chosen[owners[best]], viable.values[best]
    known = Ragged(*steps.corpus.constrained(sources, rules))
    questions, scores, values = advisor.proposals(steps.theorems[sources], rules, known, BEST)
    scores += logits[best][questions] - scores[np.searchsorted(questions, questions)]
    kept = _best(owners[best][questions], scores)
    asked = questions[kept]
    contexts, terms = steps.corpus.strays(sources[asked], rules[asked], pair(take(values, kept)))
    return Goals(np.concatenate([goals.contexts, contexts]), joined([goals.terms, Ragged(*terms)]))


def _best(groups: Integers, scores: Floats) -> Integers:
    """The places of each group's highest scores. `groups` must be sorted."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    parts = zip(starts, np.split(scores, starts)[1:], strict=True)
    tops = [
        start + np.argpartition(-part, min(BEST, len(part)) - 1)[:BEST] for start, part in parts
    ]
    return np.concatenate([groups[:0], *tops])
