"""The three networks as the guide of the paper's tree search."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from mmcore.database.database import Database
from mmcore.models.guide import Goals, Proposals
from mmcore.models.holophrasm.decoding import Decoding
from mmcore.models.holophrasm.layers import select
from mmcore.models.holophrasm.model import Holophrasm, Reader
from mmcore.models.holophrasm.tokens import Inputs, distinct, pair
from mmcore.support.arrays import Floats, Integers, Ragged

# How many theorems are encoded at a time.
CHUNK = 1024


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

    def proposals(
        self, contexts: Integers, theorems: Integers, known: Ragged, width: int
    ) -> tuple[Integers, Floats, Ragged]:
        """The fields of `Proposals`, from a beam search of this width."""
        applications = contexts, theorems, pair(known)
        beams = self.reader.vocabulary.beams(applications, width, self._naming(known))
        self._decoding.finish(beams)
        questions, log_probabilities, values = beams.proposals()
        return questions, log_probabilities, Ragged(*values)

    @torch.no_grad()
    def payoffs(self, goals: Goals) -> Floats:
        found: Floats = self.model.payoff(self._inputs(goals)).sigmoid().cpu().numpy()
        return found

    @cached_property
    def _decoding(self) -> Decoding:
        return Decoding(self.model.generative)

    def _inputs(self, goals: Goals) -> Inputs:
        naming = self._naming(goals.terms)
        return Inputs.of(self.reader.vocabulary.goals(goals.contexts, pair(goals.terms), naming))

    def _naming(self, terms: Ragged) -> int | None:
        """A random renaming depends on the batch alone, so that a search can repeat exactly."""
        return self.reader.naming(zlib.crc32(terms.values.data))


@dataclass(frozen=True)
class NetworkGuide:
    """A `Guide` with one beam width."""

    advisor: Advisor
    beam: int

    def theorems(self, goals: Goals, candidates: Ragged) -> Floats:
        return self.advisor.logits(goals, candidates)

    def substitutions(self, goals: Goals, theorems: Integers, known: Ragged) -> Proposals:
        return Proposals(*self.advisor.proposals(goals.contexts, theorems, known, self.beam))

    def payoffs(self, goals: Goals) -> Floats:
        return self.advisor.payoffs(goals)
