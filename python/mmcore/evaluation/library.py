"""Shortens many proofs of a database, on one machine or a cluster, and can go on from a log."""

import hashlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path

from mmcore.errors import Error
from mmcore.evaluation.cluster import prove_on_cluster
from mmcore.evaluation.node import Assignment, Shortening
from mmcore.models.budget import Budget
from mmcore.proving.engine import Engine
from mmcore.proving.result import Result
from mmcore.proving.results_file import open_log


def shorten_library(
    engine: Engine,
    labels: list[str],
    shortening: Shortening,
    budget: Budget,
    *,
    log: Path | None,
    ray: str | None,
    on_result: Callable[[Result], None],
) -> None:
    """Give `on_result` one result for each label, starting with those that `log` has."""
    database = engine.database
    if not engine.model.has_solver:
        raise Error("shortening needs the default kind of model")
    job = shortening.job(engine)
    usable, refused = engine.sort_out(labels)
    sample = hashlib.sha256(" ".join(labels).encode()).hexdigest()[:16]
    settings = engine.settings(budget) | asdict(shortening) | {"sample": sample}
    sources = database._core.paths()
    opening = open_log(log, settings, labels, sources, any_search=True) if log else nullcontext()
    with opening as rows:
        done = dict(rows.results) if rows else {}
        for result in done.values():
            on_result(result)

        def keep(result: Result) -> None:
            if rows:
                rows.add(result)
            on_result(result)

        for result in refused:
            if result.label not in done:
                keep(result)
        remaining = [label for label in usable if label not in done]
        if ray is not None and remaining:
            assignment = Assignment.of(database, engine.model, remaining, budget)
            prove_on_cluster(ray, replace(assignment, shortening=shortening), keep)
        else:
            engine.results(remaining, job, budget, keep)
