"""The three networks as the guide of the paper's tree search."""

import zlib
from dataclasses import dataclass

import numpy as np
import torch

from mmcore.database.database import Database
from mmcore.models.guide import Goals, Proposals
from mmcore.models.holophrasm.inference import FrozenNetworks
from mmcore.models.holophrasm.layers import select
from mmcore.models.holophrasm.model import Tokenizer
from mmcore.models.holophrasm.tokens import Inputs, distinct, pair
from mmcore.support.arrays import Floats, Integers, Ragged
from mmcore.support.defaults import DEFAULT_BEAM

# How many lemmas are encoded at a time.
CHUNK = 1024


class LemmaVectors:
    """The relevance network's vector for each lemma of a database, computed once."""

    def __init__(self, networks: FrozenNetworks, database: Database) -> None:
        model = networks.model
        self.tokenizer = Tokenizer(model, database)
        self._network = model.relevance
        self._encoded = 0
        shape = len(self.tokenizer.lemmas), model.architecture.width
        self._vectors = torch.empty(shape, device=model.device)

    def prepare(self, end: int) -> None:
        """Encode the lemmas before statement number `end`."""
        tokenizer = self.tokenizer
        while (first := self._encoded) < np.searchsorted(tokenizer.lemmas, end):
            chunk = slice(first, first + CHUNK)
            lemmas = tokenizer.lemmas[chunk]
            inputs = tokenizer.statements(lemmas, seed=first)
            self._vectors[chunk] = self._network.lemmas(inputs, tokenizer.own_rows(lemmas))
            self._encoded = first + len(lemmas)

    def of(self, lemmas: Integers) -> torch.Tensor:
        """The vectors of prepared lemmas, given their statement numbers."""
        return select(self._vectors, self.tokenizer.places[lemmas])


@dataclass(frozen=True, eq=False)
class NetworkGuide:
    """A `Guide` for the database of `tokenizer`, as far as `lemma_vectors` are prepared."""

    networks: FrozenNetworks
    tokenizer: Tokenizer
    lemma_vectors: LemmaVectors
    beam: int

    @classmethod
    def of(
        cls, networks: FrozenNetworks, database: Database, beam: int = DEFAULT_BEAM
    ) -> "NetworkGuide":
        """A guide that is ready for every theorem of `database`."""
        vectors = LemmaVectors(networks, database)
        vectors.prepare(len(database.labels))
        return cls(networks, vectors.tokenizer, vectors, beam)

    def theorems(self, goals: Goals, candidates: Ragged) -> Floats:
        lemmas, columns = distinct(candidates.values)
        vectors = self.networks.model.relevance.goals(self._inputs(goals))
        logits = (vectors @ self.lemma_vectors.of(lemmas).T).numpy(force=True)
        found: Floats = logits[candidates.owners(), columns]
        return found

    def substitutions(self, goals: Goals, theorems: Integers, known: Ragged) -> Proposals:
        return Proposals(*self.propose(goals.contexts, theorems, known))

    def payoffs(self, goals: Goals) -> Floats:
        found: Floats = self.networks.model.payoff(self._inputs(goals)).sigmoid().numpy(force=True)
        return found

    def propose(
        self, contexts: Integers, lemmas: Integers, known: Ragged
    ) -> tuple[Integers, Floats, Ragged]:
        """The fields of `Proposals`, by question and then best first. No goal's text is needed."""
        renaming = self.tokenizer.renaming(_seed(known))
        beams = self.tokenizer.vocabulary.beams(
            (contexts, lemmas, pair(known)), self.beam, renaming
        )
        self.networks.search_beams(beams)
        questions, log_probabilities, values = beams.proposals()
        return questions, log_probabilities, Ragged(*values)

    def _inputs(self, goals: Goals) -> Inputs:
        return self.tokenizer.goals(goals, _seed(goals.terms))


def _seed(terms: Ragged) -> int:
    """A random renaming depends on the batch alone, so that a search can repeat exactly."""
    return zlib.crc32(terms.values.data)
