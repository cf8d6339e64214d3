"""How Ctrl-C and the other signals end the command: quietly, and with the usual exit status."""

import os
import signal
import sys
from types import FrameType

from mmcore.errors import Error
from mmcore.support.interrupts import SIGNALS, Handler, exit_status, is_unclaimed

_SHOW_CURSOR = b"\x1b[?25h"


class ExitOnSignal(Handler):
    """Handles the signals from when it is made until its block ends."""

    def __init__(self) -> None:
        self.received: int | None = None
        self._claimed = list(filter(is_unclaimed, SIGNALS))
        for number in self._claimed:
            signal.signal(number, self)

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if self.received is not None and number != signal.SIGINT:
            return  # The command is already on its way out, and may be saving.
        self.received = number
        if _is_importing(frame):
            # An import may swallow an exception, turn it into another, or abort. Unsaved work is
            # always under `deferred_interrupt`, which has its own handler, so nothing is lost.
            if os.isatty(2):
                os.write(2, _SHOW_CURSOR)  # A progress bar may have hidden it.
            os._exit(exit_status(number))
        super().__call__(number, frame)

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        for number in self._claimed:
            signal.signal(number, signal.SIG_DFL if self.received is None else signal.SIG_IGN)
        # The status of a signal says that all finished work was saved, so an error outranks it.
        if error is not None and isinstance(error.__cause__, Error):
            return
        if self.received is not None:
            sys.exit(exit_status(self.received))


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_code.co_filename != "<frozen importlib._bootstrap>":
        frame = frame.f_back
    return frame is not None
