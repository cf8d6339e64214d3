"""The shipped networks as the guide of the paper's search."""

import json
import re

import pytest

import mmcore


@pytest.fixture(scope="module")
def start_of_set_mm(set_mm, tmp_path_factory):
    """Up to the first facts about the reals. Encoding all lemmas would take most of the time."""
    text, path = set_mm.path.read_text(), tmp_path_factory.mktemp("start") / "set.mm"
    header = text.index("Infinity and the extended real number system\n=-=-")
    start = text[: text.rindex("$(", 0, header)]
    # `metamath` refuses a mark that begins a part of the file, if the part never ends.
    path.write_text(re.sub(r"\$\( (Begin|End) \$\[ \S+ \$\] \$\)", "", start))
    return mmcore.Database(path)


@pytest.fixture(scope="module")
def prover(start_of_set_mm):
    return mmcore.Prover(start_of_set_mm, "holophrasm")


def test_the_shipped_networks_prove_theorems_that_the_judge_accepts(
    cli, judge, start_of_set_mm, tmp_path
):
    path, results = start_of_set_mm.path, tmp_path / "results.jsonl"
    sample = "--split", "valid", "--every", 40, "--results", results
    arguments = "evaluate", path, "--model", "holophrasm", "--passes", 60, *sample
    assert cli(*arguments).returncode == 0
    rows = [json.loads(line) for line in results.read_text().splitlines()]
    assert sum(row["steps"] > 1 for row in rows) >= 3
    assert judge("check", path, results, "valid", 40).returncode == 0
    other = cli(*arguments, "--beam", 2)
    assert other.returncode == 1 and "beams" in other.stderr


def test_a_budget_in_passes_repeats_exactly_with_any_number_of_threads(databases):
    def outcomes(threads):
        database = mmcore.Database(databases / "iset.mm", threads=threads)
        results = mmcore.Prover(database, "holophrasm").prove(
            database.theorems("valid")[20:120:5], passes=50
        )
        return [(result.proof, result.passes, result.expanded) for result in results]

    alone = outcomes(1)
    assert alone == outcomes(3) and any(proof and passes for proof, passes, _ in alone)


def test_each_beam_has_an_attempt_at_what_those_before_it_left(logic):
    database, seen = mmcore.Database(logic), []
    labels = ["allequal", "chain", "rotate"]
    once = mmcore.Prover(database, "holophrasm", beams=[1]).prove(labels, passes=4)
    prover = mmcore.Prover(database, "holophrasm", beams=[1, 5, 20])
    thrice = prover.prove(labels, passes=12, on_result=lambda result: seen.append(result.label))
    assert sorted(seen) == labels
    assert once[0].proof and (thrice[0].proof, thrice[0].passes) == (once[0].proof, once[0].passes)
    assert (once[2].passes, thrice[2].passes, thrice[2].proof) == (4, 12, None)


def test_a_statement_is_proved_from_its_hypotheses(prover):
    hypotheses = ["( ph -> A e. RR )", "( ph -> B e. RR )"]
    result = prover.prove_statement("( ph -> ( A + B ) e. CC )", hypotheses=hypotheses, passes=500)
    assert result.proof and result.steps > 1


def test_what_holophrasm_cannot_do_is_refused(prover, set_mm, tmp_path):
    with pytest.raises(mmcore.Error, match="need the default kind of model"):
        prover.shorten("readdcl", passes=1)
    with pytest.raises(mmcore.Error, match="from 1 to 100, not 0"):
        mmcore.Prover(set_mm, "holophrasm", beams=[5, 0])
    with pytest.raises(mmcore.Error, match="only a holophrasm model has a beam"):
        mmcore.Prover(set_mm, beams=[5])
    with pytest.raises(mmcore.Error, match="Ray cluster needs the default kind"):
        mmcore.evaluate(set_mm, "valid", tmp_path / "results.jsonl", model="holophrasm", ray="auto")
