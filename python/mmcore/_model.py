"""The fast policy's weights on disk. This module needs no torch."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mmcore import _core
from mmcore._arrays import Floats, Integers
from mmcore._files import StrPath
from mmcore._tensors import read_tensors, write_tensors
from mmcore.errors import ModelError

FILE_NAME = "policy.safetensors"
FORMAT = "mmcore-policy"
VERSION = 1
DEFAULT = Path(__file__).parent / "weights" / "default"
# A search multiplies the policy's scores by this. A proof needs every step, so it pays to follow
# the likely moves deeper than their probabilities alone would.
SHARPNESS = 1.3


@dataclass(frozen=True)
class Model:
    network: _core.Network
    digest: str
    """Identifies the weights in results files."""
    path: Path


def load_model(model: StrPath) -> Model:
    """The shipped model for `"default"`, or else the one in that folder."""
    folder = DEFAULT if model == "default" else Path(model)
    path = folder / FILE_NAME
    if not path.is_file():
        raise ModelError(
            f"there is no model `{model}`: give `default`, or a folder that holds {FILE_NAME}"
        )
    tensors, rule_keys, digest = read_model(folder)
    try:
        return Model(native_network(tensors, rule_keys, SHARPNESS), digest, path)
    except ModelError as error:
        raise ModelError(f"{path} is damaged: {error}") from error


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
