"""Spreads the theorems of an evaluation or of `shorten` over a Ray cluster.

One actor on each node loads the job, and proves theorems on its threads. It asks Ray for no CPU.
Small actors reserve those one at a time, so a run takes what is free on a shared cluster. While it
holds none it keeps a request waiting, which makes an autoscaler start a node.
"""

import warnings
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from mmcore.errors import Error
from mmcore.evaluation.node import Assignment, NodeProver
from mmcore.proving.result import Result
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.ray import RESUME, connected

# How often one piece of work may be lost with its worker.
MAX_LOSSES = 3
# The most seconds between two looks at the cluster and at Ctrl-C.
POLL_SECONDS = 0.2


class ReservedCore:
    """An actor that does nothing but hold one CPU for the prover on its node."""

    def node(self) -> tuple[str, int]:
        """The id of the node where Ray placed it, and how many CPUs that has in all."""
        ray = import_module("ray")
        id = ray.get_runtime_context().get_node_id()
        [found] = [node for node in ray.nodes() if node["NodeID"] == id]
        return id, int(found["Resources"]["CPU"])


@dataclass
class _Node:
    id: str
    prover: Any
    cores: list[Any] = field(default_factory=list)
    is_loaded: bool = False
    busy: int = 0
    """How many theorems it is proving."""


class _Dispatcher:
    """Reserves CPUs, hands out theorems, and takes in the results."""

    def __init__(self, ray: Any, assignment: Assignment, keep: Callable[[Result], None]) -> None:
        self.ray = ray
        self.assignment = ray.put(assignment)
        self.keep = keep
        self.waiting = deque(assignment.labels)
        self.left = len(assignment.labels)
        self.nodes: dict[str, _Node] = {}
        self.requested: dict[Any, Any] = {}
        """By the call that will tell its node, each `ReservedCore` that Ray has yet to place."""
        self.running: dict[Any, tuple[_Node, str | None]] = {}
        """By call, its node and its theorem. A call without a theorem loads the job."""
        self.losses: Counter[str] = Counter()
        self.has_warned = False

    def reserve(self) -> None:
        """Ask for the CPUs that are free. With none free and none held, queue for one."""
        held = sum(len(node.cores) for node in self.nodes.values())
        if self.requested or held >= self.left:
            return
        free = int(self.ray.available_resources().get("CPU", 0))
        if not held and not free and not self.has_warned:
            self.has_warned = True
            warnings.warn("the Ray cluster has no free CPU; waiting for one", stacklevel=1)
        for _ in range(min(self.left - held, free if held else max(free, 1))):
            core = self.ray.remote(num_cpus=1)(ReservedCore).remote()
            self.requested[core.node.remote()] = core

    def hand_out(self) -> None:
        for node in self.nodes.values():
            while node.is_loaded and node.busy < len(node.cores) and self.waiting:
                node.busy += 1
                label = self.waiting.popleft()
                self.running[node.prover.prove.remote(label)] = node, label

    def collect(self, timeout: float) -> bool:
        """Take in one call that has ended, if any does within `timeout`."""
        ended, _ = self.ray.wait([*self.running, *self.requested], timeout=timeout)
        for call in ended:
            try:
                answer = self.ray.get(call)
            except self.ray.exceptions.RayTaskError:
                raise
            except self.ray.exceptions.RayError as error:
                self._lose(call, error)
                continue
            if call in self.requested:
                del self.losses["starting"]
                self._node(*answer).cores.append(self.requested.pop(call))
                continue
            node, label = self.running.pop(call)
            node.is_loaded = True
            if label is not None:
                node.busy -= 1
                self.left -= 1
                self.keep(answer)
        return bool(ended)

    def release(self) -> None:
        """Give everything back, since a caller's connection may outlive the run."""
        for core in self.requested.values():
            self.ray.kill(core)
        for node in list(self.nodes.values()):
            self._leave(node)

    def _node(self, id: str, size: int) -> _Node:
        """The node with this id, where a prover is started if it has none."""
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        if id not in self.nodes:
            place = NodeAffinitySchedulingStrategy(id, soft=False)
            actor = self.ray.remote(num_cpus=0, max_concurrency=size, scheduling_strategy=place)
            node = self.nodes[id] = _Node(id, actor(NodeProver).remote())
            self.running[node.prover.load.remote(self.assignment)] = node, None
        return self.nodes[id]

    def _leave(self, node: _Node) -> None:
        del self.nodes[node.id]
        for actor in node.prover, *node.cores:
            self.ray.kill(actor)

    def _lose(self, call: Any, error: Exception) -> None:
        """Deal with a call whose worker died. Its theorem is tried again."""
        if call in self.requested:
            # A node that dies takes all its new reservations along, which is one loss.
            for core in self.requested.values():
                self.ray.kill(core)
            self.requested.clear()
            work = "starting"
        else:
            node, label = self.running.pop(call)
            if self.nodes.get(node.id) is node:
                self._leave(node)
            if label is not None:
                self.waiting.appendleft(label)
            work = f"loading on node {node.id[:8]}" if label is None else f"proving `{label}`"
        self.losses[work] += 1
        if self.losses[work] > MAX_LOSSES:
            raise Error(f"workers keep dying while {work} ({RESUME}): {error}")


def prove_on_cluster(address: str, assignment: Assignment, keep: Callable[[Result], None]) -> None:
    """Give `keep` one result for each label. A theorem whose worker dies is tried again."""
    with connected(address) as ray, deferred_interrupt() as interrupted:
        dispatcher = _Dispatcher(ray, assignment, keep)
        try:
            while dispatcher.left and not interrupted.is_set():
                dispatcher.reserve()
                dispatcher.hand_out()
                timeout = POLL_SECONDS
                while (dispatcher.running or dispatcher.requested) and dispatcher.collect(timeout):
                    timeout = 0
        finally:
            dispatcher.release()
