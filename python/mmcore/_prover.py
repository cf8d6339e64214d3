"""Searching for proofs."""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mmcore import _core
from mmcore._database import Database
from mmcore._files import StrPath
from mmcore._guide import Adapter, Guide
from mmcore._interrupts import deferred_interrupt
from mmcore._model import Model, load_model
from mmcore._results import Result, from_outcome
from mmcore.errors import Error, GuideError

DEFAULT_TIME = 10.0


@dataclass(frozen=True)
class Budget:
    """What one theorem may cost."""

    time: float | None
    passes: int | None

    @classmethod
    def of(cls, time: float | None, passes: int | None) -> "Budget":
        if time is not None and not 0 < time < math.inf:
            raise Error(f"time must be a positive number of seconds, not {time}")
        if passes is not None and not 0 < passes < 2**63:
            raise Error(f"passes must be a positive whole number, not {passes}")
        return cls(DEFAULT_TIME if time is None and passes is None else time, passes)


class Prover:
    """A model at work on one database.

    `model` is `"default"`, a folder that `train` wrote, or a `Guide` for the paper's tree search,
    which is asked about up to `batch` passes at a time. A trained model consults the stored proofs
    that precede each target: all of them, or only those of the benchmark split `consult`.
    """

    def __init__(
        self,
        database: Database,
        model: StrPath | Guide = "default",
        *,
        consult: str | None = None,
        batch: int = 64,
    ) -> None:
        self.database = database
        self._model: Model | Guide
        if isinstance(model, str | os.PathLike):
            self._model = load_model(model)
        elif isinstance(model, Guide):
            self._model = model
        else:
            raise GuideError("a guide needs the methods theorems, substitutions and payoffs")
        if batch < 1:
            raise Error(f"batch must be at least 1, not {batch}")
        self._batch = batch
        self._readable = database.theorems(consult)
        self._library: tuple[int, _core.Library] | None = None

    def prove(
        self,
        labels: str | Iterable[str] | None = None,
        *,
        time: float | None = None,
        passes: int | None = None,
        on_result: Callable[[Result], object] | None = None,
    ) -> list[Result]:
        """Search for proofs of `labels`, by default of all theorems whose proof holds a `?`.

        Each theorem gets `time` CPU seconds over all threads, or `passes` passes, whichever ends
        first; ten seconds if neither is given. Without `time`, a run repeats exactly. `on_result`
        sees each result as it comes, and has seen all finished ones before Ctrl-C is raised.
        """
        budget = Budget.of(time, passes)
        if labels is None:
            labels = self.database.open_theorems()
        targets = list(dict.fromkeys([labels] if isinstance(labels, str) else labels))
        self._prepare(targets)
        if not targets:
            return []
        results: dict[str, Result] = {}

        def keep(outcomes: list[_core.Outcome]) -> None:
            for outcome in outcomes:
                results[outcome.label] = from_outcome(outcome)
                if on_result is not None:
                    on_result(results[outcome.label])

        with deferred_interrupt() as interrupted:
            run = self._start(targets, budget)
            try:
                while not interrupted.is_set() and (outcomes := run.poll()) is not None:
                    keep(outcomes)
            finally:
                rest = run.stop()
            keep(rest)
        return [results[label] for label in targets]

    def _prepare(self, targets: list[str]) -> None:
        """Do the loading that the searches for `targets` share. None is charged for it."""
        self.database._core.check_targets(targets)
        if not targets or not isinstance(self._model, Model):
            return
        end = max(map(self.database.number, targets))
        if self._library is None or self._library[0] < end:
            # A first call reads no further than it must; a caller who goes on will want it all.
            if self._library is not None:
                end = self.database.number(self.database.theorems()[-1])
            core, last = self.database._core, self.database.labels[end]
            self._library = end, _core.Library(core, last, self._readable, self.database.threads)

    def _start(self, targets: list[str], budget: Budget) -> _core.SolverRun | _core.GuidedRun:
        limits = budget.time, budget.passes, self.database.threads
        if isinstance(self._model, Model):
            assert self._library is not None
            return _core.SolverRun(self._library[1], self._model.network, targets, *limits)
        guide = Adapter(self._model)
        return _core.GuidedRun(self.database._core, guide, targets, *limits, self._batch)

    def _settings(self, budget: Budget) -> dict[str, object]:
        """What a results file records about how its rows were made."""
        kind = type(self._model)
        name = f"{kind.__module__}.{kind.__qualname__}"
        return {
            "database": self.database._digest(),
            "model": self._model.digest if isinstance(self._model, Model) else name,
            "time": budget.time,
            "passes": budget.passes,
        }
