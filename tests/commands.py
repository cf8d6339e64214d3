"""Runs the command in the background, for tests that act while it searches."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

# Appended to `logic.mm`, this keeps a search going after the two open theorems are proved.
FALSE = "no $p |- F. $= ? $.\n"
ENDLESS = ("--time", 3600, "--threads", 1)


class Command(subprocess.Popen):
    def __init__(self, *arguments, ignoring=(), **streams):
        def set_signals():
            for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
                signal.signal(number, signal.SIG_IGN if number in ignoring else signal.SIG_DFL)

        super().__init__(
            [sys.executable, "-m", "mmcore", *map(str, arguments)],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=set_signals,
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
        )

    def wait_for_line(self, start):
        assert any(line.startswith(start) for line in self.stdout), self.stderr.read()

    def wait_until_stuck(self):
        """Wait until a search thread has worked far longer than any easy step takes."""
        process = psutil.Process(self.pid)
        while not any(t.id != self.pid and t.user_time > 0.3 for t in process.threads()):
            assert self.poll() is None, self.communicate()
            time.sleep(0.02)

    def stop(self, number=signal.SIGTERM):
        """Send a signal, and return the rest of standard output and standard error."""
        self.send_signal(number)
        output, errors = self.communicate(timeout=120)
        assert "Traceback" not in (errors or ""), errors
        return output, errors


@pytest.fixture
def start():
    """Starts a `Command`, which is killed if it outlives the test."""
    started = []

    def start(*arguments, **options):
        started.append(Command(*arguments, **options))
        return started[-1]

    yield start
    for command in started:
        with command:
            command.kill()
