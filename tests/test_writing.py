"""New proofs as text in a database, laid out as set.mm's checks want them."""

import re
import signal
import subprocess
import sys

import pytest

import mmcore
from mmcore.database.proofs import Proof

CHECKS = ["save proof * /compressed/fast", "write source theirs.mm /rewrap"]


def prove_into(path, *labels, **options):
    database = mmcore.Database(path)
    database.write(path, mmcore.Prover(database, **options).prove(labels or None, passes=30))
    return path.read_bytes().decode()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_write_changes_only_the_proofs_and_their_pairs(write, logic_text, newline):
    text = (logic_text + "last $p |- { z | F. } = { z | F. } $= ? $.").replace("\n", newline)
    path = write(text)
    new = prove_into(path, avoid=["reflexive"])
    assert mmcore.Database(path).verify() == mmcore.Verification(7, (), ())
    assert new.startswith(text[: text.index("rotate $p")])
    assert new.count("\n") == new.count(newline)
    added = re.sub(r"(?s)\$=\s+\( [^$]*\$\.", "$= ? $.", new[text.index("rotate $p") :])
    expected = text[text.index("rotate $p") :].replace("last $p", "${ last $p") + " $}"
    assert re.sub(r"\$d [^$]*\$\.", "", added).split() == expected.split()


def test_a_kill_while_writing_leaves_the_old_file_whole(logic, logic_text):
    script = (
        "import os, signal; os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL);"
        "from mmcore.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "prove", logic, "--write"])
    assert done.returncode == -signal.SIGKILL
    assert logic.read_text() == logic_text


@pytest.mark.filterwarnings("ignore:.* keeps its complete proof")
def test_set_mms_checks_change_nothing_that_was_written(databases, metamath, tmp_path):
    theirs, path = tmp_path / "theirs.mm", tmp_path / "ours.mm"
    path.write_bytes((databases / "iset.mm").read_bytes())
    metamath(path, *CHECKS)
    # Without their `$d` statements on dummies, many theorems need new ones, and some a new block.
    database = mmcore.Database(theirs.replace(path))
    results = mmcore.Prover(database, rules=False).prove(
        database.theorems()[::10], passes=20, keep_steps=False
    )
    with pytest.warns(UserWarning, match="discouraged"):
        database.write(path, results)
    assert sum(result.proof is not None for result in results) > 400
    assert path.read_text().count("${") > database._core.sources()[0][1].count(b"${")
    metamath(path, *CHECKS)
    assert path.read_text().splitlines() == theirs.read_text().splitlines()


def test_an_empty_list_of_labels(write, logic_text):
    text = logic_text + "${ same.1 $e |- ph $. same $p |- ph $= ? $. $}"
    assert "(  ) B $." in prove_into(write(text), "same")


def test_pairs_are_merged_into_groups(write, logic_text):
    new = prove_into(write(logic_text), "reflexive")
    assert re.findall(r"\$d .*", new[len(logic_text) - 100 :]) == ["$d y z ph $.  $d y z x $."]


@pytest.mark.parametrize("description", ["", "$( What it says. $)\n"])
def test_a_comment_inside_a_proof_is_kept(write, logic_text, description):
    path = write(f"{logic_text}{description}t $p |- x = x $= $( my plan $) ? $( more $) $.\n")
    new = prove_into(path, "t")
    assert "$( my plan $)" in new and "$( more $)" in new and description in new
    assert "t" not in mmcore.Database(path).open_theorems()


def test_a_change_in_the_uses_of_a_discouraged_lemma_is_announced(write):
    text = """$c |- wff a $. wa $a wff a $. ax $a |- a $.
        $( (New usage is discouraged.) $) o $p |- a $= ax $.
        $( (New usage is discouraged.) $) old $p |- a $= ax $. t $p |- a $= old $."""
    path = write(text)
    with pytest.warns(UserWarning, match="`t` no longer uses the discouraged `old`"):
        mmcore.Database(path).write(path, [Proof("t", "( ax ) A", ())])
    with pytest.warns(UserWarning, match="`t` now uses the discouraged `o`"):
        mmcore.Database(path).write(path, [Proof("t", "( o ) A", ())])


@pytest.mark.parametrize("form", ["/packed", "/explicit", "/packed/explicit"])
def test_proofs_that_the_reference_program_saved_in_other_forms(propositional, metamath, form):
    metamath(propositional, f"save proof * {form}", "write source other.mm")
    before, after = map(mmcore.Database, (propositional, propositional.with_name("other.mm")))
    assert re.search(r"\d:\w|\w=\w", after.path.read_text())
    assert after.verify() == before.verify()
    last = before.theorems()[-1]
    assert sorted(after.steps(last).labels) == sorted(before.steps(last).labels)
