"""Folders of models, and the default kind of model. This module needs no torch."""

import copy
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error, ModelError
from mmcore.models.protocol import Request, Run
from mmcore.models.weights import CLAUSES, LEMMAS, TABLES, ViewWeights, blaming
from mmcore.support.cache import readings_cache
from mmcore.support.files import StrPath, check_writable, make_folder, write_atomically
from mmcore.support.tensors import Tensors

HOLOPHRASM_FILE = "holophrasm.safetensors"
KINDS = ("default", "holophrasm")
SHIPPED = Path(__file__).parent / "weights"
# A search multiplies the policy's scores by this. A proof needs every step, so it pays to follow
# the likely moves deeper than their probabilities alone would.
SHARPNESS = 1.3


class PolicyModel:
    """The default kind of model: a policy and a critic for each view, which run in the core."""

    has_solver = True

    def __init__(self, path: Path) -> None:
        self.path = path
        self.has_clauses = CLAUSES.exists(path.parent)
        lemmas = LEMMAS.read(path.parent)
        self.digest = lemmas.digest
        with blaming(path):
            self.network = _core.Network(_flat(lemmas.tensors, SHARPNESS), lemmas.rule_keys)
        # The core has its own copy now.
        del lemmas
        if self.has_clauses:
            clauses = CLAUSES.read(path.parent)
            self.digest = self.digest[:8] + clauses.digest[:8]
            with blaming(path.with_name(CLAUSES.name)):
                flat = _flat(clauses.tensors, SHARPNESS)
                self.network = self.network.with_clauses(flat, clauses.rule_keys)
        self._library: _core.Library | None = None
        self._is_whole = False

    def without_library(self) -> Self:
        """A copy that shares the weights, for another database."""
        other = copy.copy(self)
        other._library = None
        return other

    def describe(self) -> dict[str, object]:
        return {"model": self.digest}

    def save(self, folder: Path) -> None:
        for file in (LEMMAS, CLAUSES) if self.has_clauses else (LEMMAS,):
            write_atomically(folder / file.name, self.path.with_name(file.name).read_bytes())

    def prepare(self, database: Database, last: str, consult: str | None) -> None:
        if self._library is not None and self._library.covers(database._core, last):
            return
        # A first call reads no further than it must; a caller who goes on will want it all.
        self._read(database, last if self._library is None else None, consult)

    def whole_library(self, database: Database, consult: str | None) -> _core.Library:
        """The library for every theorem, and for a new one at the end."""
        if self._library is None or not self._is_whole:
            return self._read(database, None, consult)
        return self._library

    def _read(self, database: Database, last: str | None, consult: str | None) -> _core.Library:
        core, readable = database._core, database._loaded.theorems(consult)
        self._library = _core.Library(
            core, last, readable, database.threads, self.has_clauses, readings_cache()
        )
        self._is_whole = last is None
        return self._library

    @property
    def library(self) -> _core.Library:
        """What `prepare` has read."""
        assert self._library is not None
        return self._library

    def start(self, request: Request) -> Run:
        plan = request.plan(request.budget)
        return _core.SolverRun(self.library, self.network, request.labels, plan)


def find_model(model: StrPath) -> Path:
    """The file of a shipped model, given its kind, or else of the model in that folder."""
    folder = SHIPPED / model if model in KINDS else Path(model)
    for name in LEMMAS.name, HOLOPHRASM_FILE:
        if (folder / name).is_file():
            return folder / name
    raise ModelError(
        f"there is no model `{model}`: give `default`, `holophrasm`, "
        f"or a folder that holds {LEMMAS.name} or {HOLOPHRASM_FILE}"
    )


def claim_folder(folder: Path, name: str, checkpoints: Iterable[str]) -> None:
    """Make ready to train into the file `name`. A model there must be that of the checkpoints."""
    make_folder(folder)
    check_writable(folder / name)
    is_begun = any((folder / checkpoint).exists() for checkpoint in checkpoints)
    for found in LEMMAS.name, HOLOPHRASM_FILE:
        if (folder / found).exists() and not (is_begun and found == name):
            raise Error(f"{folder} already holds a model; give another folder")


def load_model(model: StrPath) -> PolicyModel:
    """The policy that `find_model` finds."""
    return PolicyModel(find_model(model))


def native_network(lemmas: ViewWeights, clauses: ViewWeights | None = None) -> _core.Network:
    """The core's form of networks as they were trained, without the sharpness of a search."""
    network = _core.Network(_flat(lemmas.tensors, 1.0), lemmas.rule_keys)
    if clauses is None:
        return network
    return network.with_clauses(_flat(clauses.tensors, 1.0), clauses.rule_keys)


def _flat(tensors: Tensors, sharpness: float) -> dict[str, NDArray[Any]]:
    flat = {name: tensor.ravel() for name, tensor in tensors.items()}
    for name, tensor in flat.items():
        if name in ("output", "output_bias"):
            flat[name] = tensor.astype(np.float32) * sharpness
        elif name not in TABLES:
            flat[name] = tensor.astype(np.float32)
    return flat
