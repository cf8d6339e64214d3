"""Signals, and streams that fail, cost no finished work and show no traceback."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commands import ENDLESS, FALSE

import mmcore

SIGNALS = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
SHEET = """$( <MM> <PROOF_ASST> THEOREM=new  LOC_AFTER=?
* As Gödel might have.
1:: |- ( ph -> ph )
2:: |- -. ( ph -> ph )
qed:1,2:absurd |- F.
$)
"""


def still_open(path):
    return mmcore.Database(path).verify().incomplete


@SIGNALS
def test_a_signal_saves_every_printed_proof(start, write, logic_text, number):
    path = write(logic_text + FALSE)
    results, page = path.with_suffix(".jsonl"), path.with_suffix(".html")
    command = start("prove", path, "--write", "--results", results, "--html", page, *ENDLESS)
    command.wait_for_line("reflexive: proved")
    command.stop(number)
    assert command.returncode == 128 + number
    assert still_open(path) == ("no",)
    labels = [json.loads(line)["label"] for line in results.read_text().splitlines()]
    assert labels == ["rotate", "reflexive"] and "reflexive" in page.read_text()


@SIGNALS
def test_a_signal_saves_a_worksheets_filled_steps(start, logic, write, number):
    path = write(SHEET, "in.mmp")
    command = start("prove", logic, "--worksheet", path, "--write", *ENDLESS)
    command.wait_until_stuck()
    write(SHEET.replace("might", "would"), "in.mmp")
    command.stop(number)
    assert command.returncode == 128 + number
    text = path.read_text(encoding="utf-8")
    assert "\n1::id " in text and "would have" in text


def test_an_interrupted_worksheet_is_printed_if_it_has_no_file(start, logic, write):
    command = start("prove", logic, "--worksheet", write(SHEET, "in.mmp"), *ENDLESS)
    command.wait_until_stuck()
    output, _ = command.stop(signal.SIGINT)
    assert "\n1::id " in output and "new: open, interrupted" in output


def test_a_run_under_nohup_outlives_its_terminal(start, write, logic_text):
    command = start("prove", write(logic_text + FALSE), *ENDLESS, ignoring=[signal.SIGHUP])
    command.wait_for_line("reflexive: proved")
    command.send_signal(signal.SIGHUP)
    command.wait_until_stuck()
    command.stop(signal.SIGINT)
    assert command.returncode == 130


def run_after(prelude, *arguments):
    """Run the command with Python's usual handler for Ctrl-C, after the code `prelude`."""
    lines = ["import os, signal, sys", "signal.signal(signal.SIGINT, signal.default_int_handler)"]
    script = "\n".join([*lines, prelude, "from mmcore.cli import main", "main()"])
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_signal_during_the_save_waits_for_it(logic):
    prelude = "os.fsync = lambda _: [os.kill(os.getpid(), signal.SIGTERM) for _ in range(2)]"
    done = run_after(prelude, "prove", logic, "--write")
    assert (done.returncode, done.stderr, still_open(logic)) == (143, "", ())


@pytest.mark.parametrize("module", ["typing", "mmcore._core", "click", "numpy"])
def test_an_early_ctrl_c_is_quiet(logic, module):
    hook = f"event == 'import' and args[0] == {module!r} and signal.raise_signal(signal.SIGINT)"
    prelude = f"sys.modules.pop({module!r}, 0); sys.addaudithook(lambda event, args: {hook})"
    done = run_after(prelude, "prove", logic)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def in_shell(redirection, *arguments, **variables):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "mmcore", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | variables)


@pytest.mark.parametrize(
    ("redirection", "cause"),
    [(">/dev/full", "No space left on device"), (">&-", "Bad file descriptor")],
)
def test_a_failing_standard_output_is_named_and_loses_no_proof(logic, redirection, cause):
    if "full" in redirection and not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    message = f"error: cannot write to standard output: {cause}\n".encode()
    for arguments in ["--help"], ["verify", logic], ["prove", logic, "--write"]:
        done = in_shell(redirection, *arguments)
        assert (done.returncode, done.stderr) == (1, message)
    assert still_open(logic) == ()


def test_a_closed_standard_error_changes_nothing(logic):
    assert in_shell("2>&-", "prove", logic, "--write").returncode == 0
    assert still_open(logic) == ()


def test_a_closed_pipe_ends_a_search_that_nobody_would_see(start, write, logic_text):
    reader, writer = os.pipe()
    os.close(reader)
    command = start("prove", write(logic_text + FALSE), *ENDLESS, stdout=writer)
    os.close(writer)
    assert (command.communicate(timeout=120)[1], command.returncode) == ("", 141)


def test_a_worksheet_is_utf_8_in_the_c_locale(logic, write):
    path = write(SHEET, "Gödel.mmp")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ["prove", logic, "--worksheet", path, "--passes", "5"]
    printed, written = (in_shell("", *arguments, *more, **locale) for more in ([], ["--write"]))
    assert (printed.returncode, written.returncode) == (3, 3)
    assert printed.stdout.startswith(path.read_bytes())
    assert "Gödel might have.\n1::id " in path.read_text(encoding="utf-8")
