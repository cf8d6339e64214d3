"""Which process a job runs in, and which GPU that process may see. No GPU is needed."""

import importlib
import os
import subprocess
import sys

import pytest

from mmcore.syntax import _workers

# Other processes must be able to import a job.
JOBS = """
import os
from mmcore.syntax import _workers

def describe(experiment, checkpoints, device):
    return os.getpid(), device, os.environ.get("CUDA_VISIBLE_DEVICES")

def tie_to_another_gpu(experiment, checkpoints, device):
    lent, os.environ["CUDA_VISIBLE_DEVICES"] = os.environ["CUDA_VISIBLE_DEVICES"], "7"
    _workers._first_gpu.cache_clear()
    _workers._first_gpu()
    os.environ["CUDA_VISIBLE_DEVICES"] = lent
    return os.getpid(), device, lent
"""
ON_RAY = """
from sweep_jobs import describe, tie_to_another_gpu
from mmcore.syntax._workers import ray_workers

with ray_workers("auto", None) as workers:
    for job in describe, describe, tie_to_another_gpu, describe:
        print("job:", *workers.submit(job, None, []).result())
"""


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    (tmp_path / "sweep_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return importlib.import_module("sweep_jobs")


@pytest.fixture
def pretended_gpu(monkeypatch):
    """A cluster that starts after this counts one GPU on each node."""
    monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"GPU": 1}')
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")


def test_on_cuda_only_the_sweeps_own_process_sees_the_gpu(jobs, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setattr(_workers, "local_device", lambda _: "cuda")
    with _workers.local_workers("cuda", None) as workers:
        process, *measuring = workers.submit(jobs.describe, None, []).result()
        monkeypatch.setattr(_workers, "train_window", jobs.describe)
        training = workers.submit(jobs.describe, None, []).result()
    assert process != os.getpid() and measuring == ["cpu", ""]
    assert training == (os.getpid(), "cuda", "0")


def test_under_ray_a_process_serves_as_long_as_it_is_lent_its_gpu(jobs, pretended_gpu, cluster):
    command = [sys.executable, "-c", ON_RAY]
    ran = subprocess.run(command, env=cluster.environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    lines = [line.split()[1:] for line in ran.stdout.splitlines() if line.startswith("job: ")]
    assert [line[1:] for line in lines] == [["cuda", "0"]] * 4
    first, second, tied, last = (line[0] for line in lines)
    assert first == second == tied != last
