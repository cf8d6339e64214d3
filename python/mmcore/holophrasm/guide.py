"""The three networks as the guide of the paper's tree search."""

import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch

from mmcore._arrays import Floats, Integers, Ragged
from mmcore._database import Database
from mmcore._guide import Goals, Proposals
from mmcore.holophrasm.layers import select
from mmcore.holophrasm.model import Holophrasm, Reader
from mmcore.holophrasm.tokens import Inputs, Sequences, distinct, joined, pair, take

# How many theorems are encoded at a time.
CHUNK = 1024
# The fewest goals that are worth a thread.
LEAST_PART = 16

_T = TypeVar("_T")


class Advisor:
    """Answers the tree's questions on the caller's thread. The weights must stay as they are."""

    def __init__(self, model: Holophrasm, database: Database) -> None:
        self.model, self.reader = model, Reader(model, database)
        self.device = model.relevance.own_vectors.device
        self._vectors = torch.empty(
            len(database.labels), model.architecture.width, device=self.device
        )
        """By statement number, for the first `_encoded` rules."""
        self._encoded = 0

    @torch.no_grad()
    def prepare(self, last: int) -> None:
        """Cache the vectors of the theorems before statement number `last`."""
        reader = self.reader
        while self._encoded < np.searchsorted(reader.rules, last):
            rules = reader.rules[self._encoded :][:CHUNK]
            inputs = Inputs.of(reader.vocabulary.statements(rules, reader.naming(self._encoded)))
            self._vectors[rules] = self.model.relevance.theorems(inputs, reader.own_rows[rules])
            self._encoded += len(rules)

    @torch.no_grad()
    def logits(self, goals: Goals, candidates: Ragged) -> Floats:
        rules, columns = distinct(candidates.values)
        logits = self.model.relevance.goals(self._inputs(goals)) @ select(self._vectors, rules).T
        found: Floats = logits.cpu().numpy()[candidates.owners(), columns]
        return found

    @torch.no_grad()
    def proposals(
        self, contexts: Integers, theorems: Integers, known: Ragged, width: int
    ) -> tuple[Integers, Floats, Ragged]:
        """The fields of `Proposals`, from a beam search of this width."""
        network, applications = self.model.generative, (contexts, theorems, pair(known))
        beams = self.reader.vocabulary.beams(applications, width, self._naming(known))
        while (prompts := beams.next_round()) is not None:
            memory, state = network.start(Inputs.of(prompts))
            while (frontier := beams.frontier()) is not None:
                examples, parents, previous, mask = frontier
                prediction, state = network.decode(
                    memory, examples, Sequences.of(previous), select(state, parents)
                )
                allowed = torch.from_numpy(mask).view(len(examples), -1).to(self.device)
                beams.advance(prediction.probabilities(allowed).cpu().numpy().ravel())
        questions, log_probabilities, values = beams.proposals()
        return questions, log_probabilities, Ragged(*values)

    @torch.no_grad()
    def payoffs(self, goals: Goals) -> Floats:
        found: Floats = self.model.payoff(self._inputs(goals)).sigmoid().cpu().numpy()
        return found

    def _inputs(self, goals: Goals) -> Inputs:
        naming = self._naming(goals.terms)
        return Inputs.of(self.reader.vocabulary.goals(goals.contexts, pair(goals.terms), naming))

    def _naming(self, terms: Ragged) -> int | None:
        """A random renaming depends on the batch alone, so that a search can repeat exactly."""
        return self.reader.naming(zlib.crc32(terms.values.data))


class NetworkGuide:
    """A `Guide` that divides each batch among `threads` threads of `pool`."""

    def __init__(self, advisor: Advisor, beam: int, pool: ThreadPoolExecutor, threads: int) -> None:
        self._advisor, self._beam, self._pool, self._threads = advisor, beam, pool, threads

    def theorems(self, goals: Goals, candidates: Ragged) -> Floats:
        def answer(rows: Integers) -> Floats:
            return self._advisor.logits(_some(goals, rows), take(candidates, rows))

        return np.concatenate(self._divided(goals, answer))

    def substitutions(self, goals: Goals, theorems: Integers, known: Ragged) -> Proposals:
        def answer(rows: Integers) -> tuple[Integers, Floats, Ragged]:
            asked = goals.contexts[rows], theorems[rows], take(known, rows)
            questions, log_probabilities, values = self._advisor.proposals(*asked, self._beam)
            return rows[questions], log_probabilities, values

        questions, scores, values = zip(*self._divided(goals, answer), strict=True)
        return Proposals(np.concatenate(questions), np.concatenate(scores), joined(list(values)))

    def payoffs(self, goals: Goals) -> Floats:
        parts = self._divided(goals, lambda rows: self._advisor.payoffs(_some(goals, rows)))
        return np.concatenate(parts)

    def _divided(self, goals: Goals, answer: Callable[[Integers], _T]) -> list[_T]:
        """Answers for runs of goals with about as many tokens each."""
        count = max(1, min(self._threads, len(goals) // LEAST_PART))
        bounds = np.arange(1, count) * len(goals.terms.values) / count
        parts = np.split(np.arange(len(goals)), np.searchsorted(goals.terms.offsets[:-1], bounds))
        return list(self._pool.map(answer, filter(len, parts)))


def _some(goals: Goals, rows: Integers) -> Goals:
    return Goals(goals.contexts[rows], take(goals.terms, rows))
