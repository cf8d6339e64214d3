"""The benchmark: a model's pass rate on a split of a database."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.evaluation.cluster import prove_on_cluster
from mmcore.evaluation.node import Assignment
from mmcore.models.budget import Budget
from mmcore.models.kinds import ModelChoice
from mmcore.proving.cause import Cause
from mmcore.proving.engine import Engine
from mmcore.proving.result import Result
from mmcore.proving.results_file import ResultsLog, open_log
from mmcore.support.files import StrPath
from mmcore.support.numbers import whole_number


@dataclass(frozen=True)
class Evaluation:
    """The results for a sample of theorems, in file order."""

    results: tuple[Result, ...]
    loading_seconds: float
    """Wall time spent on the weights, the grammar and the library, and charged to no theorem."""

    @property
    def proved(self) -> int:
        return sum(result.proof is not None for result in self.results)

    @property
    def rate(self) -> float:
        return self.proved / len(self.results)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the rate."""
        count = len(self.results)
        spread = 1.96**2 / len(self.results)
        half = 1.96 * math.sqrt((self.rate * (1 - self.rate) + spread / 4) / count)
        centre = self.rate + spread / 2
        return max(0.0, (centre - half) / (1 + spread)), min(1.0, (centre + half) / (1 + spread))


def evaluate(
    database: Database,
    split: str,
    results: StrPath,
    *,
    every: int = 1,
    time: float | None = None,
    passes: int | None = None,
    model: ModelChoice = "default",
    beams: Iterable[int] = (),
    ray: str | None = None,
    progress: Callable[[int, int, int], object] | None = None,
) -> Evaluation:
    """Try every `every`-th theorem of `split`, and log each result to the file `results`.

    A file made with the same settings is continued. Any other is refused, and so is one that
    another run is using. The model consults only training proofs; `beams` are as for `Prover`.
    `progress` is given the numbers proved, tried and to try in all.

    `ray` is the address of a Ray cluster to do the searches on, or `"auto"` for the running one.
    """
    budget = Budget.of(time, passes)
    every = whole_number("every", every)
    sample = database.theorems(split)[::every]
    if not sample:
        raise Error(f"{database.path} has no theorem in the {split} split")

    start = perf_counter()
    engine = Engine.for_benchmark(database, model, beams)
    # A node's searches share one process, and only the solver counts CPU time by thread.
    if ray is not None and not engine.model.has_solver:
        raise Error("a Ray cluster needs the default kind of model")
    usable, refused = engine.sort_out(sample)
    settings = engine.settings(budget) | {"split": split, "every": every}
    sources = database._core.paths()
    with open_log(Path(results), settings, sample, sources) as log:
        remaining = [label for label in usable if label not in log.results]
        if ray is None:
            engine.prepare(remaining)
        loading_seconds = perf_counter() - start
        keep = _recorder(log, budget, len(sample), progress or (lambda *_: None))
        for result in refused:
            if result.label not in log.results:
                keep(result)
        if ray is not None and remaining:
            prove_on_cluster(ray, Assignment.of(database, engine.model, remaining, budget), keep)
        else:
            engine.results(remaining, _core.Job.prove(), budget, keep)
    return Evaluation(tuple(log.results[label] for label in sample), loading_seconds)


def _recorder(
    log: ResultsLog, budget: Budget, total: int, progress: Callable[[int, int, int], object]
) -> Callable[[Result], None]:
    """A function that logs a result and reports progress. A proof that came too late is dropped."""
    proved = sum(result.proof is not None for result in log.results.values())
    progress(proved, len(log.results), total)

    def keep(result: Result) -> None:
        nonlocal proved
        if budget.time is not None and result.seconds > budget.time:
            result = replace(
                result,
                proof=None,
                reason="out of time",
                cause=Cause("time"),
                steps=0,
                tree_goals=0,
                disjoint=(),
                rests_on=(),
                unused_hypotheses=(),
            )
        log.add(result)
        proved += result.proof is not None
        progress(proved, len(log.results), total)

    return keep
