"""`mmcore export` and `mmcore bench`."""

import json
import re

import pytest
from pyarrow.parquet import read_table

import mmcore


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_both_formats_hold_each_decision_of_a_split(propositional, tmp_path, cli):
    for name in "steps.jsonl", "steps.parquet":
        done = cli("export", propositional, "--split", "train", "--output", tmp_path / name)
        assert done.returncode == 0
    found = rows(tmp_path / "steps.jsonl")
    assert read_table(tmp_path / "steps.parquet").to_pylist() == found
    assert done.stdout.startswith(f"{len(found)} steps")
    training = mmcore.Database(propositional).theorems("train")
    assert list(dict.fromkeys(row["theorem"] for row in found)) == training
    shared = {"format": 1, "theorem": "weaken", "hypotheses": ["p"]}
    assert found[:2] == [
        shared | {"depth": 0, "goal": "( q -> p )", "move": "ax-detach"},
        shared | {"depth": 1, "goal": "( &W1 -> ( q -> p ) )", "move": "ax-k"},
    ]


def test_the_clause_view_names_goals_and_moves_as_the_environment_does(databases, tmp_path):
    database, path = mmcore.Database(databases / "nf.mm"), tmp_path / "steps.jsonl"
    assert mmcore.export(database, "valid", path, view="clauses") == len(rows(path))
    environment = mmcore.Environment(mmcore.Prover(database, rules=False, consult="train"))
    firsts = [row for row in rows(path) if row["depth"] == 1]
    assert len(firsts) > 400
    refusals = []
    for row in firsts:
        state = environment.theorem(row["theorem"]).apply("(other view)")
        assert state.goals == (row["goal"],), row
        if not (after := state.apply(row["move"])):
            refusals.append(after.reason)
    # A lemma of the glue may be proved in one move, whose glue would need that very lemma.
    assert all("the glue of the proof cannot be written" in reason for reason in refusals)
    assert len(refusals) < len(firsts) / 20


def test_results_take_the_place_of_stored_proofs(tmp_path):
    database, results = mmcore.demo(), tmp_path / "results.jsonl"
    assert mmcore.export(database, "valid", tmp_path / "open.parquet") == 0
    mmcore.evaluate(database, "valid", results, passes=2000)
    mmcore.export(database, "valid", tmp_path / "found.jsonl", results=results)
    found = {row["theorem"] for row in rows(tmp_path / "found.jsonl")}
    assert found == set(database.theorems("valid"))
    with pytest.raises(mmcore.Error, match="no proof of a theorem in the train split"):
        mmcore.export(database, "train", tmp_path / "none.jsonl", results=results)
    results.write_text(json.dumps(rows(results)[0] | {"proof": "( ax-k ) AAB"}))
    with pytest.raises(mmcore.Error, match=r"results.jsonl:1: this does not prove"):
        mmcore.export(database, "valid", tmp_path / "none.jsonl", results=results)


@pytest.mark.parametrize(
    ("name", "view", "words"),
    [
        ("old.jsonl", "lemmas", "will not replace"),
        ("steps.csv", "lemmas", "must end in"),
        ("no/steps.jsonl", "lemmas", "cannot write"),
        ("steps.jsonl", "clauses", "lacks the connectives"),
    ],
)
def test_a_refused_export_leaves_nothing_behind(databases, write, tmp_path, cli, name, view, words):
    old, output = write("mine", "old.jsonl"), tmp_path / name
    done = cli("export", databases / "ql.mm", "--split", "test", "--view", view, "--output", output)
    assert done.returncode == 1 and words in done.stderr
    assert list(tmp_path.iterdir()) == [old] and old.read_text() == "mine"


def test_bench_gives_every_rate_on_one_thread_and_on_all(propositional, cli):
    lines = cli("bench", propositional, "--seconds", 0.01, "--threads", 2).stdout.splitlines()
    figures = [len(re.findall(r" [1-9][\d,]*(?= |$)", line)) for line in lines[1:]]
    assert figures == [2, 2, 2, 2, 1] and "2 threads" in lines[0]


@pytest.mark.parametrize("threads", [1, 3])
def test_the_stand_ins_run_the_papers_search(propositional, threads):
    prover = mmcore.Prover(mmcore.Database(propositional, threads=threads), mmcore.StandIns())
    [easy], [hard] = (prover.prove(it, time=600, passes=2000) for it in ("distribute", "peirce"))
    assert easy.passes and hard.passes and (hard.proof or hard.reason == "out of passes")
    assert any(result.proof for result in prover.prove(prover.database.theorems(), passes=300))


def test_the_lemmas_come_with_their_descriptions(propositional, write, tmp_path, cli):
    path = write(propositional.read_text().replace("weaken $p", "$( Adds an\n idea. $) weaken $p"))
    database = mmcore.Database(path)
    for name in "lemmas.jsonl", "lemmas.parquet":
        done = cli("export", path, "--content", "lemmas", "--output", tmp_path / name)
        assert done.returncode == 0
    found = rows(tmp_path / "lemmas.jsonl")
    assert read_table(tmp_path / "lemmas.parquet").to_pylist() == found
    by_label = {row["label"]: row for row in found}
    assert by_label["ax-k"]["kind"] == "axiom" and by_label["ax-k"]["split"] is None
    assert by_label["weaken"]["statement"] == "p => q -> p"
    assert by_label["weaken"]["description"] == "Adds an idea."
    mmcore.export(database, "valid", tmp_path / "valid.jsonl", content="lemmas")
    assert [row["label"] for row in rows(tmp_path / "valid.jsonl")] == database.theorems("valid")


def test_the_sketches_can_be_proved_again(propositional, tmp_path, cli):
    database, path = mmcore.Database(propositional), tmp_path / "sketches.parquet"
    done = cli(
        "export", propositional, "--content", "sketches", "--split", "valid", "--output", path
    )
    assert done.returncode == 0, done.stderr
    found, prover = read_table(path).to_pylist(), mmcore.Prover(database)
    assert [row["theorem"] for row in found] == database.theorems("valid")
    for row in found:
        assert row["unreached"] == 0
        assert prover.prove_sketch(text=row["sketch"], passes=5000).is_proved
