"""The user's cache folder."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from mmcore import _core

# set.mm takes about a sixth of this.
MAX_READINGS_BYTES = 1 << 31
MAX_STEPS_BYTES = 1 << 28


def cache_folder() -> Path:
    return Path(os.environ.get("MMCORE_CACHE") or user_cache_path("mmcore"))


def readings_cache() -> tuple[Path, int]:
    """Where the core keeps what it has read from stored proofs, as `_core.Library` takes it."""
    return cache_folder() / "readings", MAX_READINGS_BYTES


def step_memory(salt: str) -> _core.StepMemory:
    """Keeps the proofs of steps. Only a memory with the same `salt` finds them again."""
    return _core.StepMemory(salt, cache_folder() / "steps", MAX_STEPS_BYTES)
