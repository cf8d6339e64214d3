"""The files that hold the default model's weights, one for each view."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mmcore.support.arrays import Floats, Integers
from mmcore.support.tensors import Tensors, read_tensors, write_tensors


@dataclass(frozen=True)
class ViewWeights:
    """The policy and the critic of one view."""

    tensors: dict[str, Floats]
    rule_keys: Integers
    """The hashes of the statements that the rows of `tensors["rules"]` stand for."""
    digest: str = ""
    """Identifies the file that they were read from, if any."""


@dataclass(frozen=True)
class WeightsFile:
    name: str
    format: str
    version: int

    def exists(self, folder: Path) -> bool:
        return (folder / self.name).exists()

    def read(self, folder: Path) -> ViewWeights:
        tensors, metadata = read_tensors(folder / self.name, self.format, self.version)
        rule_keys = tensors.pop("rule_keys", np.empty(0)).astype(np.int64).ravel()
        return ViewWeights(tensors, rule_keys, metadata["checksum"][:16])

    def write(self, folder: Path, tensors: Mapping[str, Floats], rule_keys: Integers) -> None:
        """Store weights in half precision. `rule_keys` names the rows of `tensors["rules"]`."""
        halved = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
        stored: Tensors = {**halved, "rule_keys": rule_keys}
        write_tensors(folder / self.name, stored, self.format, self.version, {})


LEMMAS = WeightsFile("policy.safetensors", "mmcore-policy", 1)
# A model without this file searches in the lemma view alone.
CLAUSES = WeightsFile("clauses.safetensors", "mmcore-clauses", 1)
