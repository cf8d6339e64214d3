"""Where PyTorch computes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from mmcore.errors import Error


def choose_device(device: str, has_gpu: bool, place: str, has_mps: bool = False) -> str:
    """`auto` takes CUDA where there is some. Apple's GPU is taken only if it is asked for."""
    if device not in ("auto", "cpu", "cuda", "mps"):
        raise Error(f"device must be auto, cpu, cuda or mps, not {device!r}")
    if device == "cuda" and not has_gpu:
        raise Error(f"{place} has no CUDA device")
    if device == "mps" and not has_mps:
        raise Error(f"{place} has no MPS device")
    if device == "auto":
        return "cuda" if has_gpu else "cpu"
    return device


def local_device(device: str) -> str:
    has_mps = torch.backends.mps.is_available()
    return choose_device(device, torch.cuda.is_available(), "this machine", has_mps)


@contextmanager
def single_threaded() -> Iterator[None]:
    """Keep PyTorch on one thread. Our matrices are too small to gain from more."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
