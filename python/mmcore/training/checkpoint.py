"""The file from which a stopped run goes on. Every trainer keeps its checkpoints this way.

A checkpoint is a safetensors file. Its tensors are the weights and the optimiser's state. Its
header holds, as JSON, the run's settings and how far the run has come.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from torch import Tensor

from mmcore.errors import Error, ModelError
from mmcore.support.tensors import read_tensors, write_tensors


@dataclass(frozen=True)
class SavedCheckpoint:
    """What `CheckpointFile.save` was given. Every tensor has at least one dimension."""

    tensors: dict[str, NDArray[Any]]
    state: Any

    def under(self, prefix: str) -> dict[str, NDArray[Any]]:
        """The tensors whose names start with `prefix`, by the rest of their names."""
        return {
            name.removeprefix(prefix): tensor
            for name, tensor in self.tensors.items()
            if name.startswith(prefix)
        }


@dataclass(frozen=True)
class CheckpointFile:
    path: Path
    format: str
    version: int
    settings: Mapping[str, object] = field(default_factory=dict)
    """What must be the same for a run to go on from this file."""
    accepts_bare: bool = False
    """Whether to read a file whose header has only a version, as early syntax sweeps wrote it."""

    def exists(self) -> bool:
        return self.path.exists()

    def save(self, tensors: Mapping[str, Tensor | NDArray[Any]], state: object = None) -> None:
        """Replace the file in one step. The tensors may be on any device; `state` becomes JSON."""
        arrays = {
            name: tensor.numpy(force=True) if isinstance(tensor, Tensor) else tensor
            for name, tensor in tensors.items()
        }
        metadata = {"settings": json.dumps(self.settings), "state": json.dumps(state)}
        write_tensors(self.path, arrays, self.format, self.version, metadata)

    @contextmanager
    def load(self) -> Iterator[SavedCheckpoint]:
        """Read the file, and refuse it if its settings are others.

        Restore the run inside the block. A missing tensor or a wrong shape that comes to light
        there is reported as damage to the file.
        """
        tensors, metadata = read_tensors(
            self.path, self.format, self.version, accepts_bare=self.accepts_bare
        )
        try:
            self._check_settings(json.loads(metadata.get("settings", "{}")))
            yield SavedCheckpoint(tensors, json.loads(metadata.get("state", "null")))
        except (LookupError, TypeError, ValueError, RuntimeError) as error:
            raise ModelError(f"{self.path} is damaged: {error!r}") from error

    def _check_settings(self, stored: Mapping[str, object]) -> None:
        # The trip through JSON turns tuples into lists, as it did for the stored settings.
        for name, value in json.loads(json.dumps(self.settings)).items():
            if stored[name] != value:
                raise Error(
                    f"{self.path} was made with {name} {stored[name]}, not {value}; "
                    "give another folder"
                )
