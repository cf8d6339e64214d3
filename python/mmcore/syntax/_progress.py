"""What a running sweep shows on standard error: a bar, and a line for each finished network."""

import math
from typing import Self

from rich.console import Console
from rich.progress import Progress

from mmcore.syntax._measures import Scores
from mmcore.syntax._settings import Cell
from mmcore.syntax._training import Checkpoint

_HEADLINES = {"test_exact": "test", "first_word": "first word", "first_symbol": "first symbol"}


class Display:
    def __init__(self, networks: int, networks_left: int, windows_left: int) -> None:
        self._networks = networks
        self._done = networks - networks_left
        console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._bar = Progress(
            console=console,
            transient=True,
            disable=not console.is_terminal,
            speed_estimate_period=3600,
        )
        self._task = self._bar.add_task("training", total=windows_left)

    def __enter__(self) -> Self:
        self._bar.console.print(f"{self._done} of {self._networks} networks are done")
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def trained(self, cell: Cell, checkpoint: Checkpoint) -> None:
        name, losses = _name(cell, checkpoint.seed), checkpoint.losses
        self._bar.update(self._task, advance=1, description=f"{name}, loss {losses[-1]:.3f}")
        if not math.isfinite(losses[-1]) and all(map(math.isfinite, losses[:-1])):
            self._bar.console.print(f"{name} diverged in window {len(losses)}: try a lower rate")

    def measured(self, cell: Cell, seed: int, scores: Scores) -> None:
        self._done += 1
        figures = ", ".join(
            f"{label} {share:.1%}"
            for name, label in _HEADLINES.items()
            if (share := scores.get(name)) is not None
        )
        self._bar.console.print(f"[{self._done}/{self._networks}] {_name(cell, seed)}: {figures}")


def _name(cell: Cell, seed: int) -> str:
    return f"{cell.task} {cell.architecture} seed {seed}"
