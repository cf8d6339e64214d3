"""The three networks together, and their file."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from torch import nn

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import ModelError
from mmcore.models.holophrasm.networks import Generative, Payoff, Relevance
from mmcore.models.holophrasm.presets import Architecture
from mmcore.support.arrays import Integers
from mmcore.support.tensors import read_tensors, write_tensors

FORMAT = "mmcore-holophrasm"
VERSION = 1


class Holophrasm(nn.Module):
    """`token_keys` say what the tokens stand for, and `rule_keys` who has a vector of its own."""

    def __init__(
        self, architecture: Architecture, token_keys: Integers, rule_keys: Integers
    ) -> None:
        super().__init__()
        self.architecture, self.token_keys, self.rule_keys = architecture, token_keys, rule_keys
        tokens = _core.SPECIAL_TOKENS + len(token_keys)
        with torch.random.fork_rng(devices=[]):
            self.relevance = Relevance(architecture, tokens, len(rule_keys))
            self.generative = Generative(architecture, tokens)
            self.payoff = Payoff(architecture, tokens)

    def freeze(self) -> None:
        """Fix the weights, so that the encoders may remember one database's hypotheses."""
        self.requires_grad_(False)
        for network in self.relevance, self.generative, self.payoff:
            network.encoder.remembered = {}

    def save(self, path: Path) -> None:
        """Store the weights in half precision."""
        tensors = {name: weight.cpu().half().numpy() for name, weight in self.state_dict().items()}
        tensors |= {"token_keys": self.token_keys, "rule_keys": self.rule_keys}
        metadata = {"architecture": json.dumps(asdict(self.architecture))}
        write_tensors(path, tensors, FORMAT, VERSION, metadata)


def load_holophrasm(path: Path) -> tuple[Holophrasm, str]:
    """The model, and a digest that identifies it in results files."""
    tensors, metadata = read_tensors(path, FORMAT, VERSION)
    try:
        architecture = Architecture(**json.loads(metadata["architecture"]))
        keys = (tensors.pop(name).astype(np.int64).ravel() for name in ("token_keys", "rule_keys"))
        model = Holophrasm(architecture, *keys)
        model.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise ModelError(f"{path} is damaged: {error!r}") from error
    for name, tensor in tensors.items():
        if not np.isfinite(tensor).all():
            raise ModelError(f"{path} is damaged: tensor `{name}` holds a value that is not finite")
    return model, metadata["checksum"][:16]


class Reader:
    """Turns the statements of one database into a model's inputs."""

    def __init__(self, model: Holophrasm, database: Database) -> None:
        self.vocabulary = _core.Vocabulary(database._core, model.token_keys)
        self.shuffles = not model.architecture.shares_contexts
        self.rules = self.vocabulary.rules()
        """The numbers of the `|-` assertions."""
        rows = {key: row for row, key in enumerate(model.rule_keys.tolist())}
        keys = _core.Terms(database._core).rule_keys().tolist()
        self.own_rows = np.full(len(database.labels), -1)
        """By statement number: its row of the own vectors, or -1."""
        self.own_rows[self.rules] = [rows.get(key, -1) for key in keys]

    def naming(self, seed: int) -> int | None:
        """The core's argument for naming variables as the model expects."""
        return seed if self.shuffles else None
