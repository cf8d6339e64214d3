"""No output replaces a file that the run read, or a file of another kind."""

import json
import os

import pytest
from click.testing import CliRunner

import mmcore
from mmcore.cli.program import app

BASE = "$c |- wff a $. wa $a wff a $. ax-a $a |- a $.\n"
ROOT = "$[ base.mm $] $[ empty.mm $]\nt $p |- a $= ax-a $. u $p |- a $= ? $.\n"
SHEET = "$( <MM> <PROOF_ASST> THEOREM=u LOC_AFTER=?\nqed:: |- a\n$)\n"
FILES = {
    "db.mm": ROOT,
    "base.mm": BASE,
    "empty.mm": "",
    "other.mm": BASE + "v $p |- a $= ax-a $.\n",
    "axioms.mm": BASE,
    "in.mmp": SHEET,
    "other.mmp": SHEET.replace("=u", "=t"),
    "notes.txt": "my notes\n",
    "mine.html": "<!doctype html>\n<title>Mine</title>\n",
    "mine.jsonl": '{"label": "cat", "proof": null}\n',
    "mine.bin": "\0\1\2",
}
LINKS = ["soft.mm", "hard.mm"]
# Each way to name an output, and the files that it may replace.
COMMANDS = {
    "show db.mm t --html": [],
    "prove db.mm --html": [],
    "prove db.mm --results": [],
    "prove db.mm --output": ["db.mm"],
    "shorten db.mm t --results": [],
    "shorten db.mm t --output": ["db.mm"],
    "prove db.mm --statement a --html": [],
    "prove db.mm --worksheet in.mmp --html": [],
    "prove db.mm --worksheet in.mmp --results": [],
    "prove db.mm --worksheet in.mmp --output": ["in.mmp"],
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "soft.mm").symlink_to("empty.mm")
    os.link("base.mm", "hard.mm")
    return tmp_path


def run(command):
    return CliRunner().invoke(app, command.split())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("command", COMMANDS)
def test_only_its_own_kind_of_file_is_replaced(folder, command):
    before = contents(folder)
    for name in [*FILES, *LINKS]:
        if name not in COMMANDS[command]:
            done = run(f"{command} {name}")
            assert isinstance(done.exception, mmcore.Error) or done.exit_code == 2, name
            assert name in f"{done.exception}{done.stderr}"
            assert (done.stdout, contents(folder)) == ("", before)
    for name in ["new", "new", *COMMANDS[command]]:
        assert run(f"{command} {name}").exit_code == 0
    assert (folder / "new").read_text()


def test_two_outputs_may_not_share_a_file(folder):
    assert run("prove db.mm --output new --html ./new").exit_code == 2
    assert run("prove db.mm --results new --output new").exit_code == 2
    assert not (folder / "new").exists()


def test_an_earlier_output_is_replaced_after_the_database_has_grown(folder):
    assert run("prove db.mm --output out.mm").exit_code == 0
    (folder / "db.mm").write_text(ROOT + "w $p |- a $= ? $.")
    assert run("prove db.mm --output out.mm").exit_code == 0
    assert mmcore.Database("out.mm").verify() == mmcore.Verification(3, (), ())


def test_results_with_one_foreign_line_are_left_alone(folder):
    run("prove db.mm --results r.jsonl")
    text = (folder / "r.jsonl").read_text() + json.dumps({"label": "mine"})
    (folder / "r.jsonl").write_text(text)
    assert "r.jsonl:2 holds" in str(run("prove db.mm --results r.jsonl").exception)
    assert (folder / "r.jsonl").read_text() == text


@pytest.mark.parametrize("name", ["base.mm", "empty.mm", "other.mm", "notes.txt"])
def test_the_library_refuses_the_same_files(folder, name):
    before, database = contents(folder), mmcore.Database("db.mm")
    with pytest.raises(mmcore.Error, match=f"will not replace {name}"):
        database.write(name, [])
    with pytest.raises(mmcore.Error, match=f"will not replace {name}"):
        mmcore.Prover(database).prove(html=name)
    assert contents(folder) == before
