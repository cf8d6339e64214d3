"""Takes a stack's training steps.

A step is thousands of small operations, and a GPU does each faster than Python can ask for it. So
on CUDA a stack's step is recorded once as a CUDA graph, and then replayed.
"""

import threading
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from mmcore.syntax._batches import dropout_factors
from mmcore.syntax._dataset import PADDING
from mmcore.syntax._network import Batch
from mmcore.syntax._settings import Settings
from mmcore.syntax._stack import Stack

# Starting a recording waits for the whole GPU, which would spoil another thread's recording.
_RECORDING = threading.Lock()
_THREAD = threading.local()


def own_stream(device: str) -> AbstractContextManager[Any]:
    """Work on this thread's own CUDA stream, so that the stacks of several threads overlap."""
    if device != "cuda":
        return nullcontext()
    if not hasattr(_THREAD, "stream"):
        _THREAD.stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
    return torch.cuda.stream(_THREAD.stream)


class Stepper:
    def __init__(
        self, stack: Stack, optimiser: torch.optim.Optimizer, settings: Settings, device: str
    ) -> None:
        self._stack = stack
        self._optimiser = optimiser
        self._settings = settings
        self._device = device
        # A network alone may do what cannot be recorded, such as branch on its input.
        self.replays = device == "cuda" and len(stack) > 1
        """Whether all batches must have one shape."""
        self._recorded: tuple[torch.cuda.CUDAGraph, Batch] | None = None
        dtype = torch.float32 if device == "mps" else torch.float64  # MPS has no doubles.
        self._loss, self._words = torch.zeros(2, len(stack), dtype=dtype, device=device)

    def step(self, batch: Batch) -> None:
        """Learn from what `draw_batches` gave."""
        if self._recorded:
            graph, inputs = self._recorded
            for place, part in zip(inputs, batch, strict=True):
                place.copy_(part)
            graph.replay()
            return
        batch = Batch(*(part.to(self._device) for part in batch))
        if not self.replays:
            self._learn(batch)
            return
        with _RECORDING:
            # Recording runs nothing, and needs an earlier run to have set everything up.
            self._learn(batch)
            graph, stream = torch.cuda.CUDAGraph(), torch.cuda.current_stream()
            with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
                self._learn(batch)
        self._recorded = graph, batch

    def mean_losses(self) -> list[float]:
        """Each seed's loss per target word so far."""
        return [float(mean) for mean in (self._loss / self._words).cpu()]

    def _learn(self, batch: Batch) -> None:
        """Take one step on the log loss, summed over words and sentences."""
        batch = batch._replace(dropout=dropout_factors(batch.dropout, self._settings))
        logits = self._stack(batch).logits  # (seeds, rows, steps, words)
        by_word = cross_entropy(
            logits.flatten(0, 2), batch.targets.flatten(), ignore_index=PADDING, reduction="none"
        )
        losses = by_word.view(len(logits), -1).sum(1)
        # The seeds share no weight, so their gradients never mix.
        torch.autograd.backward(losses.sum())
        self._optimiser.step()
        self._optimiser.zero_grad()
        self._loss += losses.detach()
        self._words += (batch.targets != PADDING).sum((1, 2))
