"""Safetensors files that carry a format name, a version and a checksum."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from mmcore.errors import ModelError
from mmcore.support.files import write_atomically

Tensors = Mapping[str, NDArray[Any]]


def write_tensors(
    path: Path, tensors: Tensors, name: str, version: int, metadata: Mapping[str, str]
) -> None:
    tensors = {key: np.ascontiguousarray(tensor) for key, tensor in tensors.items()}
    header = {"format": name, "version": str(version), "checksum": _checksum(tensors)}
    write_atomically(path, save(tensors, {**metadata, **header}))


def read_tensors(
    path: Path, name: str, version: int, *, accepts_bare: bool = False
) -> tuple[dict[str, NDArray[Any]], dict[str, str]]:
    """The tensors and the header. A bare file has a version, but no format name or checksum."""
    try:
        with safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
            is_bare = accepts_bare and metadata.keys() == {"version"}
            if not is_bare and metadata.get("format") != name:
                raise ModelError(f"{path} is not in the format {name}")
            if (found := metadata.get("version")) != str(version):
                raise ModelError(f"{path} has format version {found}; this release reads {version}")
            tensors = {key: file.get_tensor(key) for key in file.offset_keys()}
    except (OSError, SafetensorError, TypeError) as error:
        raise ModelError(f"{path} is damaged or unreadable: {error}") from error
    if not is_bare and metadata.get("checksum") != _checksum(tensors):
        raise ModelError(f"{path} is damaged: its tensors do not match its checksum")
    return tensors, metadata


def stored_version(path: Path, latest: int) -> int:
    """The version to read a file as. If it has none up to `latest`, reading it will say so."""
    try:
        with safe_open(path, framework="numpy") as file:
            found = (file.metadata() or {}).get("version")
    except (OSError, SafetensorError):
        return latest
    return next((version for version in range(1, latest) if str(version) == found), latest)


def _checksum(tensors: Tensors) -> str:
    digest = hashlib.sha256()
    for key in sorted(tensors):
        digest.update(f"{key} {tensors[key].dtype} {tensors[key].shape}".encode())
        digest.update(tensors[key].data)
    return digest.hexdigest()
