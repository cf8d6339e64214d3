"""Defaults and bounds that the commands show. It imports nothing slow, so they start quickly."""

from mmcore import _core

MAX_THREADS = 1024
DEFAULT_BEAM = 5
MAX_BEAM = 100
DEFAULT_EPOCHS = 3
DEFAULT_CLAUSE_EPOCHS = 5
# The time in which the prover must reach a step, when a stored proof is made into a sketch.
STEP_SECONDS = 0.5


def default_threads() -> int:
    return min(_core.available_cores(), MAX_THREADS)
