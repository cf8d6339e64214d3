"""No proof rests on an open or wrong one without saying so."""

import json
from dataclasses import replace

import pytest

import mmcore

# The honest way to `|- d` is long. A `lemma` for it would be a short cut.
AXIOMS = """$c |- wff a b c d e $.
wa $a wff a $. wb $a wff b $. wc $a wff c $. wd $a wff d $. we $a wff e $.
ax-a $a |- a $.
${ ab.1 $e |- a $. ab $a |- b $. $} ${ bc.1 $e |- b $. bc $a |- c $. $}
${ cd.1 $e |- c $. cd $a |- d $. $} ${ ed.1 $e |- e $. ed $a |- d $. $}
"""
LONG = "long $p |- d $= ( ax-a ab bc cd ) ABCD $.\n"
OPEN = {
    "open": "lemma $p |- d $= ? $.\n",
    "partly open": "lemma $p |- d $= ? ed $.\n",
    "on an open one": "base $p |- e $= ? $. lemma $p |- d $= base ed $.\n",
}
WRONG = {
    "wrong": "lemma $p |- d $= ax-a $.\n",
    "on a wrong one": "base $p |- e $= ax-a $. lemma $p |- d $= base ed $.\n",
}
FLAWED = OPEN | WRONG
# Nothing but `base` gives `|- e`.
CHAIN = AXIOMS + "base $p |- e $= ? $. middle $p |- e $= base $. goal $p |- e $= ? $.\n"


def prover(path, **options):
    return mmcore.Prover(mmcore.Database(path), **options)


def test_a_sound_lemma_is_a_short_cut(write):
    path = write(AXIOMS + LONG.replace("long", "lemma") + LONG)
    assert prover(path).shorten("long", passes=50)[0].proof == "( lemma ) A"


@pytest.mark.parametrize("flaw", FLAWED)
def test_a_complete_proof_is_never_replaced_by_one_that_rests_on_a_flaw(write, flaw):
    path = write(AXIOMS + FLAWED[flaw] + LONG)
    assert prover(path).shorten("long", passes=50)[0].proof is None
    [result] = prover(path).prove("long", passes=50)
    assert (result.proof, result.rests_on) == ("( ax-a ab bc cd ) ABCD", ())

    # Nor does a caller's own result get past `write`.
    for output in path, path.with_name("out.mm"):
        with pytest.warns(UserWarning, match="`long` keeps its complete proof"):
            mmcore.Database(path).write(output, [replace(result, proof="( lemma ) A")])
        assert output.read_text().endswith(LONG)


def test_a_lemma_that_is_reopened_during_the_search_stops_the_replacement(write):
    path = write(AXIOMS + LONG.replace("long", "lemma") + LONG)
    database = mmcore.Database(path)
    results = mmcore.Prover(database).shorten("long", passes=50)
    write(AXIOMS + OPEN["open"] + LONG)
    with pytest.raises(mmcore.Error, match="long: the new proof rests on `lemma`"):
        database.write(path, results)
    assert path.read_text().endswith(LONG)


@pytest.mark.parametrize("flaw", WRONG)
def test_a_wrong_lemma_is_never_cited(write, flaw):
    path = write(AXIOMS + WRONG[flaw] + "goal $p |- d $= ? $.")
    searcher = prover(path, avoid=["cd", "goal"])
    assert searcher.prove("goal", passes=50)[0].proof is None
    assert searcher.prove_statement("d", passes=50).proof is None
    sheet = write("$( <MM> <PROOF_ASST> THEOREM=goal LOC_AFTER=?\nqed::lemma |- d\n$)", "in.mmp")
    result = searcher.prove_worksheet(sheet, passes=50).result
    assert result.proof is None and "wrong" in result.reason


def test_evaluate_takes_every_earlier_theorem_as_given(write, tmp_path):
    theorems = "".join(f"t{number} $p |- e $= ax-a $.\n" for number in range(30))
    database = mmcore.Database(write(f"{AXIOMS}first $p |- e $= ax-a $.\n{theorems}"))
    assert mmcore.Prover(database).prove("t29", passes=5)[0].proof is None
    assert mmcore.evaluate(database, "valid", tmp_path / "r.jsonl", passes=5).rate == 1


def test_a_result_names_the_open_theorems_under_it(write):
    path = write(CHAIN)
    assert prover(path).prove("goal", passes=50)[0].rests_on == ("base",)
    assert prover(path, avoid=["goal"]).prove_statement("e", passes=50).rests_on == ("base",)
    sheet = write("$( <MM> <PROOF_ASST> THEOREM=goal LOC_AFTER=?\nqed::middle |- e\n$)", "in.mmp")
    assert prover(path).prove_worksheet(sheet, passes=50).result.rests_on == ("base",)
    refused = prover(path, open_lemmas=False).prove_worksheet(sheet, passes=50).result
    assert refused.proof is None and "`base`" in refused.reason


def test_the_report_and_the_row_name_them_and_an_option_forbids_them(cli, write):
    path = write(CHAIN)
    results = path.with_suffix(".jsonl")
    done = cli("prove", path, "goal", "--passes", 50, "--results", results)
    assert done.returncode == 0 and "\n  rests on open theorems: base\n" in done.stdout
    assert done.stdout.endswith("resting on theorems that stay open: goal\n")
    assert json.loads(results.read_text())["rests_on"] == ["base"]
    done = cli("prove", path, "goal", "--passes", 50, "--no-open-lemmas")
    assert done.returncode == 3 and "goal: open" in done.stdout


def test_the_summary_counts_the_lemmas_that_the_same_run_proves(cli, write):
    path = write(AXIOMS + "lemma $p |- d $= ? $. goal $p |- d $= ? $.")
    done = cli("prove", path, "--passes", 50)
    assert "rests on open theorems: lemma" in done.stdout
    assert done.stdout.endswith("2 of 2 proved\n")
