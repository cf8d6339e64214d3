"""Where a sweep's jobs run: in this process, in a pool of processes, or on a Ray cluster.

A job takes checkpoints and returns checkpoints or scores. It touches no file, so the machines of
a cluster need no common disk.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from mmcore.errors import Error
from mmcore.support.devices import choose_device, local_device, single_threaded
from mmcore.support.ray import RESUME, connected
from mmcore.syntax._training import Checkpoint, Experiment, train_window

SweepJob = Callable[[Experiment, list[Checkpoint], str], Any]
# One stack leaves gaps between its operations, which a few others can fill.
_CUDA_JOBS = 4
# How often Ray starts a job again after its process has died, by default.
_RAY_RETRIES = 3


class Workers(NamedTuple):
    device: str
    capacity: int
    """How many jobs to keep going at once."""
    submit: Callable[[SweepJob, Experiment, list[Checkpoint]], Future[Any]]


@contextmanager
def local_workers(device: str, jobs: int | None) -> Iterator[Workers]:
    device = local_device(device)
    jobs = jobs or {"cpu": _cores(), "cuda": _CUDA_JOBS, "mps": 1}[device]
    if jobs == 1:
        yield Workers(device, 1, lambda *job: _finished(_perform(device, *job)))
        return
    context = multiprocessing.get_context("spawn")
    size = _cores() if device == "cuda" else jobs
    try:
        with (
            single_threaded(),
            ProcessPoolExecutor(size, context, _start_worker) as processes,
            ThreadPoolExecutor(jobs) as threads,
        ):

            def submit(
                job: SweepJob, experiment: Experiment, seeds: list[Checkpoint]
            ) -> Future[Any]:
                # Threads share a GPU, while each process would open a context and take turns.
                # Measuring is mostly Python, so it goes to the processes and stays on the CPU.
                if device == "cuda" and job is train_window:
                    return threads.submit(job, experiment, seeds, device)
                return processes.submit(_perform, "cpu", job, experiment, seeds)

            yield Workers(device, jobs, submit)
    except BrokenProcessPool as error:
        raise Error(f"a worker process died, perhaps for lack of memory: {RESUME}") from error


@contextmanager
def ray_workers(device: str, jobs: int | None) -> Iterator[Workers]:
    with connected() as ray:
        resources = ray.cluster_resources()
        # A cluster that has scaled to zero shows no workers until a job asks for one.
        may_have_gpu = "GPU" in resources or (device == "cuda" and not resources.get("CPU"))
        device = choose_device(device, may_have_gpu, "the Ray cluster")
        slots = max(1, int(resources.get("GPU" if device == "cuda" else "CPU", 0)))
        if device == "cuda":
            # Unless `max_calls` is 0, Ray ends a process after each job that has used a GPU.
            # A job may meet, for each other GPU, one process that is tied to it.
            options = {"num_gpus": 1, "max_calls": 0, "max_retries": _RAY_RETRIES + slots - 1}
            remote = ray.remote(**options)(_perform_on_own_gpu)
        else:
            remote = ray.remote(_perform)
        yield Workers(device, jobs or slots, lambda *job: remote.remote(device, *job).future())


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _perform(
    device: str, job: SweepJob, experiment: Experiment, checkpoints: list[Checkpoint]
) -> Any:
    with single_threaded():
        return job(experiment, checkpoints, device)


def _perform_on_own_gpu(
    device: str, job: SweepJob, experiment: Experiment, checkpoints: list[Checkpoint]
) -> Any:
    """CUDA ties a process to the GPU of its first job, but Ray may later lend it another.

    Such a process ends, and Ray starts the job again in a different one.
    """
    if os.environ.get("CUDA_VISIBLE_DEVICES") != _first_gpu():
        os._exit(1)
    return _perform(device, job, experiment, checkpoints)


@cache
def _first_gpu() -> str | None:
    return os.environ.get("CUDA_VISIBLE_DEVICES")


def _finished(result: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(result)
    return future


def _start_worker() -> None:
    # PyTorch's optimisers may look at the GPU even when their weights are on the CPU.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    _follow_parent()


def _follow_parent() -> None:
    """Make this worker die quietly on Ctrl-C, and when its parent is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()
