"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

from time import monotonic
from typing import Self

# The seconds between two lines in a log.
LOG_INTERVAL = 30.0
# The time left is estimated from this many seconds, since one step of a long job can take minutes.
ESTIMATE_PERIOD = 3600.0


class Bar:
    """Shows how much of a job is done. Use it as a context manager."""

    def __init__(self, title: str, *, visible: bool = True) -> None:
        # Importing these is slow, and commands without a bar should not wait for it.
        from rich import progress
        from rich.console import Console

        self._title = title
        self._visible = visible
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._progress = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            speed_estimate_period=ESTIMATE_PERIOD,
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
        """Move the bar. Its text is the title, the two numbers, and then `note`."""
        text = f"{self._title} {done:,} of {total:,}{note}"
        self._progress.update(self._task, completed=done, total=total or None, description=text)
        is_due = monotonic() - self._logged > LOG_INTERVAL
        if self._visible and not self._console.is_terminal and is_due:
            self._logged = monotonic()
            self.say(text)

    def say(self, line: str) -> None:
        """Write a line that stays: above the bar on a terminal, and at once in a log."""
        if self._visible:
            self._console.print(line, soft_wrap=True)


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
