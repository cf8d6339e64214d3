"""Folders of models, and the fast policy's weights on disk. This module needs no torch."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error, ModelError
from mmcore.models.protocol import Request, Run
from mmcore.support.arrays import Floats, Integers
from mmcore.support.files import StrPath, check_writable, make_folder, write_atomically
from mmcore.support.tensors import read_tensors, write_tensors

FILE_NAME = "policy.safetensors"
HOLOPHRASM_FILE = "holophrasm.safetensors"
FORMAT = "mmcore-policy"
VERSION = 1
KINDS = ("default", "holophrasm")
SHIPPED = Path(__file__).parent / "weights"
# A search multiplies the policy's scores by this. A proof needs every step, so it pays to follow
# the likely moves deeper than their probabilities alone would.
SHARPNESS = 1.3


class PolicyModel:
    """The default kind of model: the policy and its critic, which run in the core."""

    has_solver = True

    def __init__(self, path: Path) -> None:
        tensors, rule_keys, self.digest = read_model(path.parent)
        self.path = path
        try:
            self.network = native_network(tensors, rule_keys, SHARPNESS)
        except ModelError as error:
            raise ModelError(f"{path} is damaged: {error}") from error
        self._library: _core.Library | None = None

    def describe(self) -> dict[str, object]:
        return {"model": self.digest}

    def save(self, folder: Path) -> None:
        write_atomically(folder / FILE_NAME, self.path.read_bytes())

    def prepare(self, database: Database, last: str, consult: str | None) -> None:
        if self._library is not None and self._library.covers(database._core, last):
            return
        # A first call reads no further than it must; a caller who goes on will want it all.
        loaded, end = database._loaded, last if self._library is None else None
        self._library = _core.Library(
            database._core, end, loaded.theorems(consult), database.threads
        )

    def start(self, request: Request) -> Run:
        assert self._library is not None
        plan = request.plan(request.budget)
        return _core.SolverRun(self._library, self.network, request.labels, plan)


def find_model(model: StrPath) -> Path:
    """The file of a shipped model, given its kind, or else of the model in that folder."""
    folder = SHIPPED / model if model in KINDS else Path(model)
    for name in FILE_NAME, HOLOPHRASM_FILE:
        if (folder / name).is_file():
            return folder / name
    raise ModelError(
        f"there is no model `{model}`: give `default`, `holophrasm`, "
        f"or a folder that holds {FILE_NAME} or {HOLOPHRASM_FILE}"
    )


def claim_folder(folder: Path, name: str, checkpoints: Iterable[str]) -> None:
    """Make ready to train into the file `name`. A model there must be that of the checkpoints."""
    make_folder(folder)
    check_writable(folder / name)
    is_begun = any((folder / checkpoint).exists() for checkpoint in checkpoints)
    for found in FILE_NAME, HOLOPHRASM_FILE:
        if (folder / found).exists() and not (is_begun and found == name):
            raise Error(f"{folder} already holds a model; give another folder")


def load_model(model: StrPath) -> PolicyModel:
    """The policy that `find_model` finds."""
    return PolicyModel(find_model(model))


def read_model(folder: Path) -> tuple[dict[str, Floats], Integers, str]:
    """What `save_model` was given, and its digest."""
    tensors, metadata = read_tensors(folder / FILE_NAME, FORMAT, VERSION)
    rule_keys = tensors.pop("rule_keys", np.empty(0)).astype(np.int64).ravel()
    return tensors, rule_keys, metadata["checksum"][:16]


def native_network(
    tensors: Mapping[str, Floats], rule_keys: Integers, sharpness: float = 1.0
) -> _core.Network:
    flat = {name: tensor.astype(np.float32).ravel() for name, tensor in tensors.items()}
    for name, tensor in flat.items():
        if not np.isfinite(tensor).all():
            raise ModelError(f"tensor `{name}` holds a value that is not finite")
        if name in ("output", "output_bias"):
            tensor *= sharpness
    return _core.Network(flat, rule_keys)


def save_model(folder: Path, tensors: Mapping[str, Floats], rule_keys: Integers) -> None:
    """Store weights in half precision. `rule_keys` names the rows of `tensors["rules"]`."""
    halved = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    write_tensors(folder / FILE_NAME, {**halved, "rule_keys": rule_keys}, FORMAT, VERSION, {})
