import dataclasses
import sys

import pytest
import torch
from safetensors.numpy import load_file

from mmcore import syntax

TINY = {
    "size": 8,
    "batches": 25,
    "window": 10,
    "train_size": 200,
    "test_size": 40,
    "generalisation_size": 40,
}


@pytest.fixture(autouse=True)
def one_thread():
    """As in a sweep. On a busy machine, PyTorch's threads mostly wait for one another."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def tiny():
    return syntax.Settings(**TINY)


@pytest.fixture(scope="session")
def sweep(tiny):
    """Run a tiny sweep in this process. By default it has one network."""

    def run(folder, changes=None, **options):
        defaults = {"tasks": ["agreement"], "architectures": ["gru-attention"], "seeds": 1}
        settings = dataclasses.replace(tiny, **changes or {})
        syntax.run(folder, settings, **defaults | {"device": "cpu", "jobs": 1} | options)
        return folder

    return run


@pytest.fixture(scope="session")
def tiny_flags():
    return [f"--{name.replace('_', '-')}={value}" for name, value in TINY.items()]


@pytest.fixture(scope="session")
def command(tiny_flags):
    """The command line of `sweep`'s default, for a process of its own."""
    program = [sys.executable, "-c", "from mmcore.cli.syntax import app; app()"]
    choice = ["--task=agreement", "--architecture=gru-attention", "--device=cpu"]
    return [*program, "run", *choice, *tiny_flags]


@pytest.fixture(scope="session")
def networks():
    """The content of every checkpoint and score file in a folder."""

    def content(path):
        if path.suffix == ".json":
            return path.read_bytes()
        return {name: tensor.tobytes() for name, tensor in load_file(path).items()}

    def read(folder):
        paths = folder.glob("networks/*/*/[0-9]*")
        return {str(path.relative_to(folder)): content(path) for path in paths}

    return read
