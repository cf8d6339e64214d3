"""What a prover needs of a model, whatever its kind."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mmcore import _core
from mmcore.database.database import Database
from mmcore.models.budget import Budget


@dataclass(frozen=True)
class Request:
    """The searches of one run."""

    database: Database
    """The prover's own, or an overlay on it that adds one theorem."""
    labels: list[str]
    budget: Budget
    """For each theorem."""
    plan: Callable[[Budget], _core.Plan]
    """The job and the restrictions, for a whole budget or a part of it."""
    batch: int
    """How many passes may wait for a network at a time."""


class Run(Protocol):
    """Searches in progress."""

    def poll(self) -> list[_core.Outcome] | None:
        """Wait briefly for searches to end; `None` when all have."""

    def stop(self) -> list[_core.Outcome]:
        """Abandon the searches in progress, and return the ended ones not yet polled."""


class Model(Protocol):
    """Leads the searches of one prover. `kinds.open_model` loads one."""

    @property
    def has_solver(self) -> bool:
        """Whether it can handle work variables, which shortening and worksheets need."""

    def describe(self) -> dict[str, object]:
        """What tells its results from those of other models."""

    def save(self, folder: Path) -> None:
        """Write it so that `kinds.open_model(folder)` gives the same model."""

    def prepare(self, database: Database, last: str, consult: str | None) -> None:
        """Do the loading that the searches for the theorems up to `last` share.

        `database` is as in `Request`. The model may read the stored proofs of the split `consult`,
        or all of them if that is `None`.
        """

    def start(self, request: Request) -> Run:
        """Start searches that `prepare` has been called for."""
