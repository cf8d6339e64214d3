"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

from time import monotonic
from typing import Self

LOG_INTERVAL = 30.0


class Bar:
    def __init__(self, title: str, *, visible: bool = True) -> None:
        # Commands without a bar should not wait for these.
        from rich import progress
        from rich.console import Console

        self._title, self._visible = title, visible
        self._console = Console(stderr=True, markup=False, highlight=False)
        self._progress = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            # Where both streams are the terminal, what is printed goes above the bar.
            redirect_stdout=Console().is_terminal,
            disable=not (visible and self._console.is_terminal),
        )
        self._task = self._progress.add_task(title, total=None)
        self._logged = monotonic()

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._visible and self._console.is_terminal:
            self._progress.stop()

    def show(self, done: int, total: int, note: str = "") -> None:
        text = f"{self._title} {done:,} of {total:,}{note}"
        self._progress.update(self._task, completed=done, total=total or None, description=text)
        is_due = monotonic() - self._logged > LOG_INTERVAL
        if self._visible and not self._console.is_terminal and is_due:
            self._logged = monotonic()
            self._console.print(text)


class DownloadBar(Bar):
    """A bar with the interface that pooch drives."""

    def __init__(self, *, visible: bool) -> None:
        super().__init__("Bytes", visible=visible)
        self.total = self._done = 0

    def update(self, count: int) -> None:
        self._done += count
        self.show(self._done, self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        self.show(self.total, self.total)
