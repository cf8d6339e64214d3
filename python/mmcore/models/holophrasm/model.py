"""The three networks together, their file, and how they see a database."""

import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import nn

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import ModelError
from mmcore.models.guide import Goals
from mmcore.models.holophrasm.architecture import NetworkShapes
from mmcore.models.holophrasm.networks import Generative, Payoff, Relevance
from mmcore.models.holophrasm.tokens import Inputs, pair
from mmcore.support.arrays import Integers
from mmcore.support.tensors import read_tensors, stored_version, write_tensors

FORMAT = "mmcore-holophrasm"
# Version 2 added `payoff_attends` to the architecture.
VERSION = 2


class Holophrasm(nn.Module):
    """The keys are hashes of statements, so a model fits a database whatever its labels are.

    `token_keys` say what each token stands for, and `lemma_keys` which lemmas have own vectors.
    """

    def __init__(
        self, architecture: NetworkShapes, token_keys: Integers, lemma_keys: Integers
    ) -> None:
        super().__init__()
        self.architecture = architecture
        self.token_keys = token_keys
        self.lemma_keys = lemma_keys
        tokens = _core.SPECIAL_TOKENS + len(token_keys)
        with torch.random.fork_rng(devices=[]):
            self.relevance = Relevance(architecture, tokens, len(lemma_keys))
            self.generative = Generative(architecture, tokens)
            self.payoff = Payoff(architecture, tokens)

    @property
    def device(self) -> torch.device:
        return self.relevance.embedding.weight.device

    def save(self, path: Path) -> None:
        """Store the weights in half precision."""
        tensors = {name: weight.cpu().half().numpy() for name, weight in self.state_dict().items()}
        tensors |= {"token_keys": self.token_keys, "rule_keys": self.lemma_keys}
        metadata = {"architecture": json.dumps(asdict(self.architecture))}
        write_tensors(path, tensors, FORMAT, VERSION, metadata)


def load_holophrasm(path: Path) -> tuple[Holophrasm, str]:
    """The model, and a digest that identifies it in results files."""
    tensors, metadata = read_tensors(path, FORMAT, stored_version(path, VERSION))
    try:
        architecture = NetworkShapes(**json.loads(metadata["architecture"]))
        keys = (tensors.pop(name).astype(np.int64).ravel() for name in ("token_keys", "rule_keys"))
        model = Holophrasm(architecture, *keys)
        model.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise ModelError(f"{path} is damaged: {error!r}") from error
    for name, tensor in tensors.items():
        if not np.isfinite(tensor).all():
            raise ModelError(f"{path} is damaged: tensor `{name}` holds a value that is not finite")
    return model, metadata["checksum"][:16]


class Tokenizer:
    """Turns the statements of one database into a model's inputs."""

    def __init__(self, model: Holophrasm, database: Database) -> None:
        self._database = database
        self._lemma_keys = model.lemma_keys
        self.vocabulary = _core.Vocabulary(database._core, model.token_keys)
        self.renames = not model.architecture.shares_contexts
        """Whether the model expects variables to be renamed at random."""

    @cached_property
    def lemmas(self) -> Integers:
        """The statement numbers of the lemmas, rising."""
        return self.vocabulary.lemmas()

    @cached_property
    def places(self) -> Integers:
        """By statement number: a lemma's place in `lemmas`."""
        return np.searchsorted(self.lemmas, np.arange(len(self._database.labels)))

    def own_rows(self, lemmas: Integers) -> Integers:
        """For each lemma, its row of the relevance network's own vectors, or -1."""
        return self._own_rows[self.places[lemmas]]

    @cached_property
    def _own_rows(self) -> Integers:
        rows = {key: row for row, key in enumerate(self._lemma_keys.tolist())}
        keys = _core.Terms(self._database._core).rule_keys().tolist()
        return np.array([rows.get(key, -1) for key in keys])

    def hypothesis_counts(self, lemmas: Integers) -> Integers:
        return self._hypothesis_counts[self.places[lemmas]]

    @cached_property
    def _hypothesis_counts(self) -> Integers:
        database = self._database
        return np.array([len(database.hypotheses(database.labels[at])) for at in self.lemmas])

    def renaming(self, seed: int) -> int | None:
        """What makes the vocabulary name variables as the model expects."""
        return seed if self.renames else None

    def goals(self, goals: Goals, seed: int) -> Inputs:
        arrays = self.vocabulary.goals(goals.contexts, pair(goals.terms), self.renaming(seed))
        return Inputs.of(arrays)

    def statements(self, lemmas: Integers, seed: int) -> Inputs:
        """Each lemma's conclusion, with its hypotheses as the context."""
        return Inputs.of(self.vocabulary.statements(lemmas, self.renaming(seed)))
