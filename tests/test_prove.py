import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import mmcore


def test_the_demo_proves_its_whole_library(cli, propositional, metamath):
    done = cli("demo")
    assert done.returncode == 0
    assert "passes per second" in done.stdout and "26 of 26 proved" in done.stdout
    assert "All proofs in the database were verified" in metamath(propositional, "verify proof *")


def test_proving_needs_no_torch_and_training_names_its_extra(logic, tmp_path):
    script = "import sys; sys.modules['torch'] = None; from mmcore.cli import main; main()"

    def run(*arguments):
        command = [sys.executable, "-c", script, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    assert run("prove", logic).returncode == 0
    done = run("train", logic, "--output", tmp_path / "model")
    assert (done.returncode, "'train' extra" in done.stderr) == (1, True)


def test_prove_takes_the_open_theorems_and_writes_what_metamath_accepts(cli, logic, metamath):
    output, results = logic.with_name("out.mm"), logic.with_name("r.jsonl")
    assert cli("prove", logic, "--output", output, "--results", results).returncode == 0
    rows = [json.loads(line) for line in results.read_text().splitlines()]
    assert [(row["label"], bool(row["disjoint"])) for row in rows] == [
        ("rotate", False),
        ("reflexive", True),
    ]
    said = metamath(output, "verify proof *")
    assert "All proofs in the database were verified" in said and "?Error" not in said


def test_a_target_left_open_gives_status_3(cli, write, logic_text):
    done = cli("prove", write(logic_text + "no $p |- F. $= ? $."), "no", "swap", "--passes", 5)
    assert done.returncode == 3
    assert "swap: proved" in done.stdout and done.stdout.endswith("open: no\n")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["nowhere"], 1, "no statement labelled `nowhere`"),
        (["mp"], 1, "`mp` is an axiom"),
        (["weq"], 1, "`weq` is not an assertion that starts with `|-`"),
        (["--model", "absent"], 1, "no model `absent`"),
        (["--output", "{folder}/absent/out.mm"], 1, "cannot write"),
        (["--results", "{folder}"], 1, "cannot write"),
        (["--results", "{folder}/db.mm"], 1, "give another results file"),
        (["--time", "0"], 2, "positive"),
        (["--time", "nan"], 2, "positive"),
    ],
)
def test_bad_input_is_named_before_any_work(cli, logic, logic_text, arguments, status, cause):
    done = cli("prove", logic, *(word.format(folder=logic.parent) for word in arguments))
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert list(logic.parent.iterdir()) == [logic] and logic.read_text() == logic_text


def test_a_wrong_proof_is_never_written(logic):
    database = mmcore.Database(logic)
    [result] = mmcore.Prover(database).prove("reflexive")
    with pytest.raises(mmcore.DatabaseError, match=r"needs `\$d"):
        database.write(logic.with_name("out.mm"), [replace(result, disjoint=())])
    assert list(logic.parent.iterdir()) == [logic]


def test_a_theorem_in_an_included_file_is_not_rewritten(cli, logic, write):
    done = cli("prove", write("$[ db.mm $]", "root.mm"), "--output", logic.with_name("out.mm"))
    assert (done.returncode, done.stdout) == (1, "")
    assert f"included file {logic}" in done.stderr


def test_a_search_in_passes_repeats_exactly(databases):
    def run(threads):
        database = mmcore.Database(databases / "iset.mm", threads=threads)
        results = mmcore.Prover(database).prove(database.theorems("valid")[::40], passes=100)
        return [replace(result, seconds=0) for result in results]

    results = run(1)
    assert results == run(3)
    assert any(result.tree_goals > 1 for result in results)


def test_threads_in_one_tree_find_proofs(set_mm):
    prover = mmcore.Prover(mmcore.Database(set_mm.path, threads=4))
    for label in ["qdass", "sbcex2", "con2bid", "3bitr4rd", "r19.43"]:
        assert prover.prove(label, time=60)[0].proof is not None


def test_a_search_reads_nothing_of_its_own_proof(propositional):
    def first(database):
        return replace(mmcore.Prover(database).prove("cases", passes=500)[0], seconds=0)

    text = propositional.read_text()
    blind = propositional.with_name("blind.mm")
    blind.write_text(text[: text.rindex("$=")] + "$= ? $. $}")
    assert first(mmcore.Database(blind)) == first(mmcore.Database(propositional))


def test_labels_make_no_difference_to_the_search(databases, tmp_path):
    def run(database):
        prover = mmcore.Prover(database, tidy=False)  # Tidying prefers short labels.
        results = prover.prove(database.theorems()[:1500:25], passes=50)
        return [(result.steps, result.passes, result.expanded) for result in results]

    old = mmcore.Database(databases / "nf.mm")
    names = {label: f"r.{number}" for number, label in enumerate(old.labels)}
    text = re.sub(r"\S+(?=\s+\$[feap]\s)", lambda m: names.get(m[0], m[0]), old.path.read_text())

    def rename(match):
        labels, bracket, letters = match[0].partition(")")
        return re.sub(r"\S+", lambda m: names.get(m[0], m[0]), labels) + bracket + letters

    (tmp_path / "new.mm").write_text(re.sub(r"\$=[^$]*", rename, text))
    new = mmcore.Database(tmp_path / "new.mm")
    assert not set(new.labels) & set(old.labels) and not new.verify().errors
    assert run(new) == run(old)


def test_cutting_a_database_off_after_a_theorem_changes_nothing_in_its_search(databases, write):
    whole = mmcore.Database(databases / "iset.mm")
    prover, text = mmcore.Prover(whole, rules=False), whole.path.read_text()
    prover.prove(whole.theorems()[-1], passes=1)
    for label in whole.theorems("valid")[100::150]:
        start = text[: text.index("$.", text.index(f" {label} $p")) + 2]
        code = re.sub(r"(?s)\$\(.*?\$\)", "", start)
        cut = mmcore.Database(write(start + " $}" * (code.count("${") - code.count("$}"))))
        results = (
            replace(each.prove(label, passes=40, keep_steps=False)[0], seconds=0)
            for each in (prover, mmcore.Prover(cut, rules=False))
        )
        assert next(results) == next(results)


def test_what_the_grammar_cannot_use_stops_only_a_target_that_needs_it(write, logic_text):
    path = write(f"{logic_text} odd $a |- -> -> $. odder $p |- -> -> $= ? $. t $p |- x = x $= ? $.")
    with pytest.warns(UserWarning, match="(?s)leaves out `odd`.*1 more: odder") as warned:
        results = mmcore.Prover(mmcore.Database(path)).prove(["odder", "t"], passes=5)
    assert len(warned) == 1
    assert "cannot come here" in results[0].reason and results[1].proof == "( equid ) AB"


def test_arguments_of_the_wrong_kind(logic):
    database = mmcore.Database(logic, threads=np.int64(1))
    assert (
        mmcore.Prover(database).prove("rotate", passes=np.int64(50), time=np.float32(60))[0].proof
    )
    with pytest.raises(mmcore.Error, match=r"give mmcore.Database\(path\)"):
        mmcore.Prover(str(logic))
    with pytest.raises(mmcore.Error, match="no proof of `swap`"):
        database.axioms("swap", "junk")
