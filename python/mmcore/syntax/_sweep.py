"""Training and measuring every network of a sweep that its folder still lacks."""

import math
import os
from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, NamedTuple

from mmcore.errors import Error
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.progress import Bar
from mmcore.syntax._architectures import ARCHITECTURES, PAPER, Architecture
from mmcore.syntax._dataset import Dataset
from mmcore.syntax._evaluation import evaluate
from mmcore.syntax._folder import Folder
from mmcore.syntax._measures import Scores
from mmcore.syntax._settings import FORMULAS, RECOMBINED, Condition, Settings
from mmcore.syntax._tasks import check_name, default_tasks, find_corpus
from mmcore.syntax._training import Checkpoint, Experiment, train_window
from mmcore.syntax._workers import Workers, local_workers, ray_workers

# On a CPU a second seed only pushes the first one's weights out of the cache.
_STACK_SIZES = {"cpu": 1, "cuda": 100, "mps": 100}
# The scores that are shown when a network is finished, with their labels.
_HEADLINES = {"test_exact": "test", "first_word": "first word", "first_symbol": "first symbol"}


class _SeedGroup(NamedTuple):
    """Seeds of one condition that have trained equally long, and so can go on as one stack."""

    experiment: Experiment
    seeds: list[int]
    windows_done: int

    @property
    def windows_left(self) -> int:
        return self.experiment.settings.windows - self.windows_done


def run(
    folder: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    tasks: Sequence[str] | None = None,
    architectures: Sequence[str | Architecture] | None = None,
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
    An architecture is the name of one that comes with mmcore, or an `Architecture` of your own.
    Several jobs run in spawned processes, so a script must guard its call by
    `if __name__ == "__main__"`.
    """
    settings = settings or Settings()
    store = Folder(Path(folder))
    files, source = (None if path is None else Path(path) for path in (data, database))
    tasks = tasks or default_tasks(files)
    for name, count in {"seeds": seeds, "jobs": jobs, "stack": stack}.items():
        if count is not None and count < 1:
            raise Error(f"{name} must be at least 1, not {count}")
    chosen = _choose(architectures or PAPER)
    if source is not None and not {FORMULAS, RECOMBINED} & set(tasks):
        raise Error(f"only the tasks on formulas read a database: add --task {FORMULAS}")
    store.check(settings)

    with (ray_workers if ray else local_workers)(device, jobs) as workers:
        corpora = {task: find_corpus(task, store, settings, files, source) for task in tasks}
        with store.claim(settings):
            datasets = {}
            for task in list(corpora):
                store.keep_corpus(task, corpora[task])
                datasets[task] = Dataset.of(corpora.pop(task))
            experiments = [
                Experiment(Condition(task, architecture.name), settings, dataset, architecture)
                for architecture in chosen
                for task, dataset in datasets.items()
            ]
            groups = _plan(store, experiments, seeds, stack or _STACK_SIZES[workers.device])
            with Bar("Windows") as bar:
                _work(store, deque(groups), workers, _Log(bar, len(experiments) * seeds, groups))


def _choose(wanted: Sequence[str | Architecture]) -> list[Architecture]:
    known = dict(ARCHITECTURES)
    chosen = {}
    for each in wanted:
        if isinstance(each, Architecture):
            check_name(each.name, "an architecture")
            if known.setdefault(each.name, each) != each:
                raise Error(f"another architecture is called {each.name!r}: choose a new name")
            each = each.name
        if each not in known:
            raise Error(f"there is no architecture {each!r}: choose from {', '.join(known)}")
        chosen[each] = known[each]
    return list(chosen.values())


def _plan(
    folder: Folder, experiments: list[Experiment], seeds: int, stack: int
) -> list[_SeedGroup]:
    """The work left, low seeds first, so that a sweep cut short covers the conditions evenly."""
    groups = []
    for experiment in experiments:
        by_progress = defaultdict(list)
        for seed in range(seeds):
            if not folder.has_scores(experiment.condition, seed):
                by_progress[folder.windows_done(experiment, seed)].append(seed)
        groups += [
            _SeedGroup(experiment, alike[first : first + stack], done)
            for done, alike in by_progress.items()
            for first in range(0, len(alike), stack)
        ]
    return sorted(groups, key=lambda group: group.seeds[0])


def _work(folder: Folder, waiting: deque[_SeedGroup], workers: Workers, log: "_Log") -> None:
    running: dict[Future[Any], _SeedGroup] = {}

    def submit(group: _SeedGroup, checkpoints: list[Checkpoint]) -> None:
        if group.windows_left:
            running[workers.submit(train_window, group.experiment, checkpoints)] = group
            return
        for each in checkpoints:
            alone = group._replace(seeds=[each.seed])
            running[workers.submit(_measure, group.experiment, [each])] = alone

    while waiting or running:
        while waiting and len(running) < workers.capacity:
            group = waiting.popleft()
            submit(group, [folder.checkpoint(group.experiment, seed) for seed in group.seeds])
        # On Windows, Ctrl-C cannot end a wait, so none is long.
        done = wait(running, timeout=0.2, return_when=FIRST_COMPLETED).done
        finished = [each for each in running if each in done]
        results = [(running.pop(each), each.result()) for each in finished if not each.exception()]
        # All that has finished is saved before a signal or another job's failure ends the sweep.
        with deferred_interrupt():
            for group, result in results:
                _save(folder, group, result)
        for group, result in results:
            log.finished(group, result)
        for future in finished:
            future.result()
        for group, result in results:
            if group.windows_left:
                submit(group._replace(windows_done=group.windows_done + 1), result)


def _measure(experiment: Experiment, checkpoints: list[Checkpoint], device: str) -> list[Scores]:
    return [evaluate(experiment, checkpoint, device) for checkpoint in checkpoints]


def _save(folder: Folder, group: _SeedGroup, results: list[Any]) -> None:
    """Save a job's results: checkpoints if it trained, and scores if it measured."""
    for seed, result in zip(group.seeds, results, strict=True):
        if group.windows_left:
            folder.save_checkpoint(group.experiment.condition, result)
        else:
            folder.save_scores(group.experiment.condition, seed, result)


class _Log:
    """Moves the bar for each window, and writes a line for each finished or diverged network."""

    def __init__(self, bar: Bar, networks: int, groups: list[_SeedGroup]) -> None:
        self._bar = bar
        self._networks = networks
        self._networks_done = networks - sum(len(group.seeds) for group in groups)
        self._windows = sum(len(group.seeds) * group.windows_left for group in groups)
        self._windows_done = 0
        bar.say(f"{self._networks_done} of {networks} networks are done")
        bar.show(0, self._windows)

    def finished(self, group: _SeedGroup, results: list[Any]) -> None:
        for seed, result in zip(group.seeds, results, strict=True):
            name = f"{' '.join(group.experiment.condition)} seed {seed}"
            if group.windows_left:
                self._trained(name, result.losses)
            else:
                self._measured(name, result)

    def _trained(self, name: str, losses: Sequence[float]) -> None:
        self._windows_done += 1
        self._bar.show(self._windows_done, self._windows, f", {name}, loss {losses[-1]:.3f}")
        if not math.isfinite(losses[-1]) and all(map(math.isfinite, losses[:-1])):
            self._bar.say(f"{name} diverged in window {len(losses)}: try a lower rate")

    def _measured(self, name: str, scores: Scores) -> None:
        self._networks_done += 1
        figures = ", ".join(
            f"{label} {share:.1%}"
            for measure, label in _HEADLINES.items()
            if (share := scores.get(measure)) is not None
        )
        self._bar.say(f"[{self._networks_done}/{self._networks}] {name}: {figures}")
