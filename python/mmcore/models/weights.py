"""The files that hold the default model's weights, one for each view."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmcore._core import ROW_UNIT
from mmcore.errors import ModelError
from mmcore.support.arrays import Floats, Integers
from mmcore.support.tensors import Tensors, read_tensors, stored_version, write_tensors

# The entry of the largest embedding. The core can sum 2^18 such entries in 32 bits.
LARGEST_EMBEDDING = 8191
# The two large tables, which the core uses in fixed point.
TABLES = ("embeddings", "rules")


@dataclass(frozen=True)
class ViewWeights:
    """The policy and the critic of one view, in the form that the core uses."""

    tensors: dict[str, NDArray[Any]]
    """Those of `TABLES` hold integers: multiples of `embeddings_unit`, and of `ROW_UNIT`."""
    rule_keys: Integers
    """The hashes of the statements that the rows of `tensors["rules"]` stand for."""
    digest: str = ""
    """Identifies the file that they were read from, if any."""

    @classmethod
    def rounded(cls, floats: Tensors, rule_keys: Integers, digest: str = "") -> "ViewWeights":
        """From parameters in floating point."""
        for name in TABLES:
            if name not in floats or not np.isfinite(floats[name]).all():
                raise ModelError(f"tensor `{name}` is missing, or holds a value that is not finite")
        embeddings = floats["embeddings"].astype(np.float32)
        unit = np.float32(np.abs(embeddings).max(initial=1e-6) / LARGEST_EMBEDDING)
        tensors = {name: it.astype(np.float16) for name, it in floats.items() if name not in TABLES}
        fixed = {
            "embeddings": _multiples(embeddings, unit),
            "embeddings_unit": np.array([unit]),
            "rules": _multiples(floats["rules"].astype(np.float32), np.float32(ROW_UNIT)),
        }
        return cls({**tensors, **fixed}, rule_keys, digest)

    def floats(self) -> dict[str, Floats]:
        """The parameters as the PyTorch modules name and hold them."""
        floats = {name: tensor.astype(np.float32) for name, tensor in self.tensors.items()}
        floats["embeddings"] *= floats.pop("embeddings_unit")
        floats["rules"] *= ROW_UNIT
        return floats


def _multiples(values: Floats, unit: np.float32) -> NDArray[np.int16]:
    limits = np.iinfo(np.int16)
    multiples: NDArray[np.int16] = np.rint(values / unit).clip(limits.min, limits.max).astype("i2")
    return multiples


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Name the file in an error about its weights."""
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{path} is damaged: {error}") from error


@dataclass(frozen=True)
class WeightsFile:
    name: str
    format: str
    version: int

    def exists(self, folder: Path) -> bool:
        return (folder / self.name).exists()

    def read(self, folder: Path) -> ViewWeights:
        path = folder / self.name
        version = stored_version(path, self.version)
        tensors, metadata = read_tensors(path, self.format, version)
        rule_keys = tensors.pop("rule_keys", np.empty(0)).astype(np.int64).ravel()
        digest = metadata["checksum"][:16]
        if version > 1:
            return ViewWeights(tensors, rule_keys, digest)
        with blaming(path):
            return ViewWeights.rounded(tensors, rule_keys, digest)

    def write(self, folder: Path, floats: Mapping[str, Floats], rule_keys: Integers) -> None:
        """Store parameters. `rule_keys` names the rows of `floats["rules"]`."""
        stored = {**ViewWeights.rounded(floats, rule_keys).tensors, "rule_keys": rule_keys}
        write_tensors(folder / self.name, stored, self.format, self.version, {})


LEMMAS = WeightsFile("policy.safetensors", "mmcore-policy", 2)
# A model without this file searches in the lemma view alone.
CLAUSES = WeightsFile("clauses.safetensors", "mmcore-clauses", 2)
