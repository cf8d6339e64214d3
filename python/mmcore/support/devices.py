"""Where PyTorch computes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from mmcore.errors import Error


def choose_device(device: str, has_gpu: bool, place: str) -> str:
    if device not in ("auto", "cpu", "cuda"):
        raise Error(f"device must be auto, cpu or cuda, not {device!r}")
    if device == "cuda" and not has_gpu:
        raise Error(f"{place} has no CUDA device")
    return "cuda" if has_gpu and device != "cpu" else "cpu"


def local_device(device: str) -> str:
    return choose_device(device, torch.cuda.is_available(), "this machine")


@contextmanager
def single_threaded() -> Iterator[None]:
    """Keep PyTorch on one thread. Our matrices are too small to gain from more."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
