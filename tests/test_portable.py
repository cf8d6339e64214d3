"""What differs between Linux, macOS and Windows. These tests need only an installed wheel."""

import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from commands import ENDLESS, FALSE
from lsp_client import Client

import mmcore
from mmcore import _core
from mmcore.support import files, locks

IS_WINDOWS = sys.platform == "win32"
# Windows's kind of lock works on every system, so it is tested on all.
LOCKS = ["_locked_beside"] if IS_WINDOWS else ["_locked_beside", "_locked_itself"]
WITH_LOCK = """
import sys
from pathlib import Path
from mmcore.support import locks

lock, path = getattr(locks, sys.argv[1]), Path(sys.argv[2])
locks.locked = lambda path, wait: lock(path, wait, False)
print("ready", flush=True)
"""
# This is the command, but it presses a key on its own terminal when its input ends.
PRESSING = """
import os, signal, sys, threading
from mmcore.cli import main

def press(key):
    pipe.read()
    os.kill(0 if sys.platform == "win32" else os.getpid(), getattr(signal, key))

pipe = open(os.dup(0), "rb", buffering=0)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press, args=[sys.argv.pop(1)], daemon=True).start()
main()
"""
KEYS = {"CTRL_C_EVENT": 130, "CTRL_BREAK_EVENT": 149} if IS_WINDOWS else {"SIGINT": 130}
OWN_CONSOLE = {"creationflags": subprocess.CREATE_NEW_CONSOLE} if IS_WINDOWS else {}
SHEET = "$theorem same\n* As Gödel might have: ⊢\nqed:: |- ( ph -> ph )\n"


def python(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *map(str, arguments)], **pipes | options)


@pytest.mark.parametrize("lock", LOCKS)
def test_runs_that_change_one_file_lose_nothing(write, tmp_path, lock):
    path = write("")
    script = WITH_LOCK + "input()\nfor _ in range(20): locks.update(path, lambda old: old + b'x')"
    runs = [python("-c", script, lock, path) for _ in range(3)]
    assert [run.stdout.readline().strip() for run in runs] == [b"ready"] * 3
    for run in runs:
        os.write(run.stdin.fileno(), b"go\n")
    for run in runs:
        run.communicate()
        assert run.returncode == 0
    assert path.read_bytes() == b"x" * 60
    if lock == LOCKS[-1]:
        assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("lock", LOCKS)
def test_a_lock_keeps_out_other_runs_until_its_own_is_killed(write, lock):
    path, locked = write("old"), getattr(locks, lock)
    script = WITH_LOCK + "with lock(path, True, False): print('held', flush=True); input()"
    with python("-c", script, lock, path) as run:
        assert [run.stdout.readline().strip() for _ in range(2)] == [b"ready", b"held"]
        with pytest.raises(mmcore.Error, match="in use by another run"), locked(path, False, False):
            pass
        assert path.read_bytes() == b"old"
        run.kill()
    with locked(path, True, False):
        assert files.write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize("lock", LOCKS)
def test_a_lock_makes_no_folder(tmp_path, lock):
    with (
        pytest.raises(mmcore.Error, match="cannot write"),
        getattr(locks, lock)(tmp_path / "no" / "results.jsonl", False, True),
    ):
        pass
    assert not list(tmp_path.iterdir())


@pytest.fixture
def held_open(write, monkeypatch):
    """A file that an editor keeps open. Other systems are made to refuse as Windows does."""

    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    path = write("a long old text")
    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    if not IS_WINDOWS:
        monkeypatch.setattr(files, "_IS_WINDOWS", True)
        monkeypatch.setattr(Path, "replace", refuse)
    with path.open("rb"):
        yield path


def test_a_file_that_an_editor_holds_open_is_written(held_open, tmp_path):
    locks.update(held_open, lambda old: old[7:])
    assert held_open.read_bytes() == b"old text"
    assert list(tmp_path.iterdir()) == [held_open]


def test_a_save_while_the_file_is_held_open_stays(held_open, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: held_open.write_bytes(b"edited"))
    assert not locks.replace_if_unchanged(held_open, b"a long old text", b"new")
    assert held_open.read_bytes() == b"edited"


def test_a_whole_copy_stays_if_a_held_file_cannot_be_finished(held_open, monkeypatch):
    def sync(descriptor):
        if os.path.samestat(os.fstat(descriptor), held_open.stat()):
            raise OSError(5, "Input/output error")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(mmcore.Error, match=r"its new content is in .*db\.whole-1\.mm"):
        files.write_atomically(held_open, b"new")
    assert held_open.with_name("db.whole-1.mm").read_bytes() == b"new"


@pytest.mark.parametrize("key", KEYS)
def test_the_keys_that_interrupt_save_every_proof(write, logic_text, key):
    path = write(logic_text + FALSE)
    with python("-c", PRESSING, key, "prove", path, "--write", *ENDLESS, **OWN_CONSOLE) as run:
        try:
            assert any(line.startswith(b"reflexive: proved") for line in run.stdout)
            run.communicate(timeout=120)
        finally:
            run.kill()
    assert run.returncode == KEYS[key]
    assert mmcore.Database(path).verify().incomplete == ("no",)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_printed_worksheet_keeps_its_characters_and_line_ends(logic, write, newline):
    sheet = write(SHEET.replace("\n", newline), "same.mmp")
    output, _ = python("-m", "mmcore", "prove", logic, "--worksheet", sheet).communicate()
    assert f"* As Gödel might have: ⊢{newline}qed::id ".encode() in output


@pytest.mark.skipif(not IS_WINDOWS, reason="only a Windows console has a code page")
def test_a_console_shows_any_character(tmp_path):
    script = """
import ctypes, msvcrt, pathlib, sys
from mmcore.cli import streams

streams.install()
print("G\\xf6del \\u22a2")
screen, count = ctypes.create_unicode_buffer(8), ctypes.c_ulong()
console = ctypes.c_void_p(msvcrt.get_osfhandle(1))
ctypes.windll.kernel32.ReadConsoleOutputCharacterW(console, screen, 7, 0, ctypes.byref(count))
pathlib.Path(sys.argv[1]).write_bytes(screen.value.encode())
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "screen"], check=True, **OWN_CONSOLE)
    assert (tmp_path / "screen").read_bytes().decode() == "Gödel ⊢"


def test_a_reader_that_has_left_costs_no_proof(logic):
    reader, writer = os.pipe()
    os.close(reader)
    run = python("-m", "mmcore", "prove", logic, "--write", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.communicate()[1], run.returncode) == (b"", 141)
    assert mmcore.Database(logic).verify().incomplete == ()


def test_a_formula_is_not_taken_for_a_path(cli, write, logic_text):
    path = write(logic_text + "$c ~P $. cpw $a class ~P A $. eqid $a |- A = A $.\n")
    assert cli("prove", path, "--statement", "~P A = ~P A").returncode == 0


def test_the_language_server_reads_uris_as_vs_code_spells_them(tmp_path, logic_text):
    folder = tmp_path / "Gödel #1 %41;x"
    folder.mkdir()
    (folder / "logic.mm").write_text(logic_text)
    # It writes a drive as `c%3A`.
    drive, _, rest = folder.as_posix().partition("/")
    uri = "file://" + quote(f"/{drive.lower()}/{rest}/same.mmp".replace("//", "/"))
    text, client = SHEET.replace("qed::", "qed::id"), Client("--threads", 1)
    try:
        item = {"uri": uri, "languageId": "metamath-worksheet", "version": 0, "text": text}
        client.texts[uri], client.versions[uri] = text, 0
        client.notify("textDocument/didOpen", textDocument=item)
        assert client.diagnostics(uri) == []
        [place] = client.ask_at("definition", uri, "qed::^id")
    finally:
        assert client.close() == 0
    assert place["uri"].lower() == (folder / "logic.mm").as_uri().lower()


def test_a_brief_search_is_charged_its_time():
    results = mmcore.Prover(mmcore.demo()).prove(passes=2000)
    assert results and all(result.is_proved and result.seconds > 0 for result in results)


@pytest.mark.parametrize("sequences", [1, 3, 5, 10])
def test_the_vector_code_agrees_with_numpy(sequences):
    """It takes one step of a GRU, for numbers of sequences that fill each size of tile."""
    width, random = _core.WIDTH_STEP, np.random.default_rng(0)
    shapes = (3 * width, 8), (3 * width,), (width, 3 * width), (sequences, 8), (sequences, width)
    weights, bias, recurrent, vectors, state = (
        random.normal(0, 0.3, shape).astype(np.float32) for shape in shapes
    )
    nothing, offsets = np.zeros(0, np.float32), np.arange(sequences + 1)
    gru = _core.Gru([weights.ravel(), bias], nothing, recurrent.ravel(), bias, False)
    found = gru.run(vectors.ravel(), offsets[:-1], nothing, offsets, state.ravel())

    from_input = np.split(vectors @ weights.T + bias, 3, axis=1)
    from_state = np.split(state @ recurrent + bias, 3, axis=1)
    reset, update = (1 / (1 + np.exp(-from_input[at] - from_state[at])) for at in (0, 1))
    new = np.tanh(from_input[2] + reset * from_state[2])
    np.testing.assert_allclose(found, (new + update * (state - new)).ravel(), atol=1e-4)
