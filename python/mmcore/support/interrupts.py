"""Holds back Ctrl-C, and other signals that end a program, until finished work is saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# Windows has no SIGHUP. Only Windows has SIGBREAK, which Ctrl-Break sends.
_NAMES = "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"
SIGNALS = [number for number in signal.Signals if number.name in _NAMES]


def exit_status(number: int) -> int:
    """What a shell reports for a program that this signal ended."""
    return 128 + number


def interruption(number: int) -> BaseException:
    """The exception for a signal. Unlike the signal's default action, it lets `finally` run."""
    return KeyboardInterrupt() if number == signal.SIGINT else SystemExit(exit_status(number))


class Handler:
    """Turns a signal into its exception. `deferred_interrupt` may hold such a handler back."""

    def __call__(self, number: int, frame: FrameType | None) -> None:
        raise interruption(number)


def is_unclaimed(number: int) -> bool:
    """Whether the program neither handles nor ignores a signal. `nohup` ignores SIGHUP."""
    handler = signal.getsignal(number)
    return isinstance(handler, Handler) or handler in (signal.SIG_DFL, signal.default_int_handler)


class _Deferral:
    """The handler inside `deferred_interrupt`."""

    def __init__(self) -> None:
        self.event = threading.Event()
        self.received: int | None = None

    def __call__(self, number: int, _frame: FrameType | None) -> None:
        # Only Ctrl-C can insist. A closing terminal and `timeout` send their signals twice anyway.
        if number == signal.SIGINT and self.received == signal.SIGINT:
            raise KeyboardInterrupt
        if self.received in (None, signal.SIGINT):
            self.received = number
            self.event.set()


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Turn a signal into the event, and into its `interruption` when the block ends.

    A second Ctrl-C interrupts at once. A program's own handlers are left in place. A block inside
    another shares its event, and only the outer one raises.
    """
    if threading.current_thread() is not threading.main_thread():
        yield threading.Event()
        return
    for handler in map(signal.getsignal, SIGNALS):
        if isinstance(handler, _Deferral):
            yield handler.event
            return

    deferral = _Deferral()
    previous = {int(number): signal.getsignal(number) for number in SIGNALS if is_unclaimed(number)}
    try:
        for number in previous:
            signal.signal(number, deferral)
        yield deferral.event
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if deferral.received is not None:
        handler = previous[deferral.received]
        (handler if isinstance(handler, Handler) else Handler())(deferral.received, None)
