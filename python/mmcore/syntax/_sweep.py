"""Training and measuring every network of a sweep that its folder still lacks."""

import os
from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, NamedTuple

from mmcore.errors import Error
from mmcore.syntax._backend import Backend
from mmcore.syntax._dataset import Dataset
from mmcore.syntax._evaluation import evaluate
from mmcore.syntax._folder import Folder
from mmcore.syntax._measures import Scores
from mmcore.syntax._progress import Display
from mmcore.syntax._settings import ARCHITECTURES, FORMULAS, Cell, Settings
from mmcore.syntax._tasks import default_tasks, find_corpus
from mmcore.syntax._training import Checkpoint, Experiment, advance, start
from mmcore.syntax._workers import Workers, local_workers, ray_workers

# On a CPU a second seed only pushes the first one's weights out of the cache.
_STACKS = {"cpu": 1, "cuda": 100}


class _Lot(NamedTuple):
    """Seeds of one cell that have trained equally long, and so can go on as one stack."""

    experiment: Experiment
    seeds: list[int]
    windows_done: int


def run(
    folder: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    tasks: Sequence[str] | None = None,
    architectures: Sequence[str] | None = None,
    seeds: int = 100,
    data: str | os.PathLike[str] | None = None,
    database: str | os.PathLike[str] | None = None,
    device: str = "auto",
    jobs: int | None = None,
    stack: int | None = None,
    ray: bool = False,
) -> None:
    """Train and measure seeds 0 to `seeds` - 1 of each architecture on each task.

    Whatever `folder` already holds is kept, so a second call resumes or extends the first. The
    arguments are those of `mmcore syntax run`, and the defaults give the paper's 1,200 networks.
    Several jobs run in spawned processes, so a script must guard its call by
    `if __name__ == "__main__"`.
    """
    settings, store = settings or Settings(), Folder(Path(folder))
    files, source = (None if path is None else Path(path) for path in (data, database))
    tasks, architectures = tasks or default_tasks(files), architectures or ARCHITECTURES
    for name, count in {"seeds": seeds, "jobs": jobs, "stack": stack}.items():
        if count is not None and count < 1:
            raise Error(f"{name} must be at least 1, not {count}")
    for name in architectures:
        if name not in ARCHITECTURES:
            raise Error(
                f"there is no architecture {name!r}: choose from {', '.join(ARCHITECTURES)}"
            )
    if source is not None and FORMULAS not in tasks:
        raise Error(f"only the formulas task reads a database: add --task {FORMULAS}")
    store.check(settings)

    with (ray_workers if ray else local_workers)(device, jobs) as workers:
        corpora = {task: find_corpus(task, store, settings, files, source) for task in tasks}
        with store.claim(settings):
            datasets = {}
            for task in list(corpora):
                store.keep_corpus(task, corpora[task])
                datasets[task] = Dataset.of(corpora.pop(task))
            experiments = [
                Experiment(Cell(task, architecture), settings, dataset)
                for architecture in dict.fromkeys(architectures)
                for task, dataset in datasets.items()
            ]
            lots = _plan(store, experiments, seeds, stack or _STACKS[workers.device])
            windows = sum(len(lot.seeds) * (settings.windows - lot.windows_done) for lot in lots)
            with Display(
                len(experiments) * seeds, sum(len(lot.seeds) for lot in lots), windows
            ) as display:
                _work(store, deque(lots), workers, display)


def _plan(folder: Folder, experiments: list[Experiment], seeds: int, stack: int) -> list[_Lot]:
    """The work left, low seeds first, so that a sweep cut short has covered every cell evenly."""
    lots = []
    for experiment in experiments:
        by_progress = defaultdict(list)
        for seed in range(seeds):
            if not folder.has_scores(experiment.cell, seed):
                by_progress[folder.windows_done(experiment.cell, seed)].append(seed)
        lots += [
            _Lot(experiment, alike[first : first + stack], done)
            for done, alike in by_progress.items()
            for first in range(0, len(alike), stack)
        ]
    return sorted(lots, key=lambda lot: lot.seeds[0])


def _work(folder: Folder, waiting: deque[_Lot], workers: Workers, display: Display) -> None:
    running: dict[Future[Any], _Lot] = {}

    def submit(lot: _Lot, checkpoints: list[Checkpoint]) -> None:
        job = _measure if lot.windows_done == lot.experiment.settings.windows else advance
        running[workers.submit(job, lot.experiment, checkpoints)] = lot

    while waiting or running:
        while waiting and len(running) < workers.capacity:
            lot = waiting.popleft()
            submit(lot, [_resume(folder, lot, seed) for seed in lot.seeds])
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            lot = running.pop(future)
            cell, results = lot.experiment.cell, future.result()
            if lot.windows_done == lot.experiment.settings.windows:
                for seed, scores in zip(lot.seeds, results, strict=True):
                    folder.save_scores(cell, seed, scores)
                    display.measured(cell, seed, scores)
            else:
                for checkpoint in results:
                    folder.save_checkpoint(cell, checkpoint)
                    display.trained(cell, checkpoint)
                submit(lot._replace(windows_done=lot.windows_done + 1), results)


def _resume(folder: Folder, lot: _Lot, seed: int) -> Checkpoint:
    if lot.windows_done == 0:
        return start(lot.experiment, seed)
    return folder.checkpoint(lot.experiment.cell, seed)


def _measure(
    experiment: Experiment, checkpoints: list[Checkpoint], backend: Backend
) -> list[Scores]:
    return [evaluate(experiment, checkpoint, backend) for checkpoint in checkpoints]
