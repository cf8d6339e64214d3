"""Spreads an evaluation's theorems over a Ray cluster.

Each node gets the database and the weights as bytes, so none needs a shared disk. It loads them
once, and then proves one theorem on each core.
"""

import os
import tempfile
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.models.policy import FILE_NAME
from mmcore.proving.prover import Prover
from mmcore.proving.result import Result
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.ray import RESUME, connected

# How often a theorem, or a node's loading, may be lost with its worker.
MAX_LOSSES = 3
PATIENCE = 0.2


@dataclass(frozen=True)
class Job:
    files: dict[str, bytes]
    """The database by relative path, its root first."""
    weights: bytes
    labels: list[str]
    budget: Budget
    version: str

    @classmethod
    def of(cls, database: Database, weights: Path, labels: list[str], budget: Budget) -> "Job":
        sources = {os.path.normpath(p.absolute()): text for p, text in database._core.sources()}
        top = os.path.commonpath([Path(path).parent for path in sources])
        files = {os.path.relpath(path, top): text for path, text in sources.items()}
        return cls(files, weights.read_bytes(), labels, budget, _core.VERSION)


class NodeProver:
    """The actor on one node. Its threads share one prover."""

    def load(self, job: Job) -> None:
        if job.version != _core.VERSION:
            raise Error(f"a node has mmcore {_core.VERSION}, not {job.version}")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / FILE_NAME).write_bytes(job.weights)
            paths = [folder / "database" / file for file in job.files]
            for path, text in zip(paths, job.files.values(), strict=True):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text)
            database = Database(paths[0], threads=1)
            self.prover = Prover(database, folder, consult="train", rules=False)
        self.prover._prepare(job.labels)
        self.budget = job.budget

    def prove(self, label: str) -> Result:
        time, passes = self.budget.time, self.budget.passes
        return self.prover.prove(label, time=time, passes=passes, keep_steps=False)[0]


@dataclass
class _Node:
    id: str
    actor: Any
    cores: int
    idle: int = 0
    """Cores without a theorem; none until the actor has loaded."""


class _Dispatcher:
    def __init__(self, ray: Any, job: Job, keep: Callable[[Result], None]) -> None:
        self.ray, self.job, self.keep = ray, ray.put(job), keep
        self.waiting, self.left = deque(job.labels), len(job.labels)
        self.nodes: dict[str, _Node] = {}
        self.running: dict[Any, tuple[_Node, str | None]] = {}
        self.losses: Counter[str] = Counter()

    def recruit(self) -> None:
        """Start an actor on each node that has none: a new node, or one whose worker died."""
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        for found in self.ray.nodes():
            id, cores = found["NodeID"], int(found["Resources"].get("CPU", 0))
            if found["Alive"] and cores > 0 and id not in self.nodes:
                place = NodeAffinitySchedulingStrategy(id, soft=False)
                options = {"num_cpus": cores, "max_concurrency": cores}
                actor = self.ray.remote(scheduling_strategy=place, **options)(NodeProver).remote()
                self.nodes[id] = _Node(id, actor, cores)
                self.running[actor.load.remote(self.job)] = self.nodes[id], None
        if not self.nodes:
            raise Error(f"no node of the Ray cluster has a CPU; add one, and {RESUME}")

    def hand_out(self) -> None:
        for node in self.nodes.values():
            while node.idle and self.waiting:
                node.idle -= 1
                label = self.waiting.popleft()
                self.running[node.actor.prove.remote(label)] = node, label

    def collect(self, timeout: float) -> bool:
        """Take in one call that has ended, if any does within `timeout`."""
        ended, _ = self.ray.wait(list(self.running), timeout=timeout)
        for call in ended:
            node, label = self.running.pop(call)
            try:
                result = self.ray.get(call)
            except self.ray.exceptions.RayTaskError:
                raise
            except self.ray.exceptions.RayError:
                self._lose(node, label)
                continue
            node.idle += node.cores if label is None else 1
            if label is not None:
                self.keep(result)
                self.left -= 1
        return bool(ended)

    def _lose(self, node: _Node, label: str | None) -> None:
        if self.nodes.get(node.id) is node:
            self.ray.kill(self.nodes.pop(node.id).actor)
        work = f"loading on node {node.id[:8]}" if label is None else f"proving `{label}`"
        self.losses[work] += 1
        if self.losses[work] > MAX_LOSSES:
            raise Error(f"workers keep dying while {work}, perhaps for lack of memory: {RESUME}")
        if label is not None:
            self.waiting.appendleft(label)


def prove_on_cluster(address: str, job: Job, keep: Callable[[Result], None]) -> None:
    """Give `keep` one result for each label. A theorem whose worker dies is tried again."""
    with connected(address) as ray, deferred_interrupt() as interrupted:
        dispatcher = _Dispatcher(ray, job, keep)
        while dispatcher.left and not interrupted.is_set():
            dispatcher.recruit()
            dispatcher.hand_out()
            timeout = PATIENCE
            while dispatcher.collect(timeout):
                timeout = 0
