"""A proof rests on an open one only if its user asks, and never on a false or wrong one."""

import json
from dataclasses import replace

import pytest

import mmcore

# The honest way to `|- d` is long. A `lemma` for it would be a short cut.
AXIOMS = """$c |- wff a b c d e $. $v p $. wp $f wff p $.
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


@pytest.mark.parametrize("flaw", WRONG)
def test_a_first_search_that_meets_a_wrong_lemma_finds_the_honest_proof(write, flaw):
    path = write(AXIOMS + WRONG[flaw] + "goal $p |- d $= ? $.")
    reported = []
    [result] = prover(path).prove("goal", passes=50, on_result=reported.append)
    assert reported == [result] and "cd" in result.proof.split()
    assert "cd" in prover(path).prove_statement("d", passes=50).proof.split()


def test_evaluate_takes_every_earlier_theorem_as_given(write, tmp_path):
    theorems = "".join(f"t{number} $p |- e $= ax-a $.\n" for number in range(30))
    database = mmcore.Database(write(f"{AXIOMS}first $p |- e $= ax-a $.\n{theorems}"))
    assert mmcore.Prover(database).prove("t29", passes=5)[0].proof is None
    assert mmcore.evaluate(database, "valid", tmp_path / "r.jsonl", passes=5).rate == 1


def sheet(write, *steps, theorem="goal"):
    return write("\n".join([f"$theorem {theorem}", *steps, ""]), "in.mmp")


def every_way(searcher, write):
    """The results for `|- e` as a theorem, a statement and a worksheet's step."""
    return [
        searcher.prove("goal", passes=50)[0],
        searcher.prove("goal", passes=50, keep_steps=False)[0],
        searcher.prove_statement("e", passes=50),
        searcher.prove_worksheet(sheet(write, "qed:: |- e"), passes=50).result,
    ]


def test_by_default_a_failure_names_the_open_theorem_that_would_have_done(write):
    for result in every_way(prover(write(CHAIN), avoid=["goal"]), write):
        assert result.proof is None and not result.is_proved
        assert result.reason == "it would follow if open lemmas were allowed: `base`"


def test_with_the_option_a_result_is_conditional(write):
    for result in every_way(prover(write(CHAIN), avoid=["goal"], open_lemmas=True), write):
        assert result.proof is not None and result.rests_on == ("base",) and not result.is_proved


@pytest.mark.parametrize("open_lemmas", [False, True])
@pytest.mark.parametrize("flaw", OPEN)
def test_a_proof_without_an_open_theorem_is_preferred(write, flaw, open_lemmas):
    searcher = prover(write(AXIOMS + OPEN[flaw] + "goal $p |- d $= ? $."), open_lemmas=open_lemmas)
    assert searcher.prove("goal", passes=200)[0].is_proved
    assert searcher.prove_statement("d", passes=200).is_proved
    assert searcher.prove_worksheet(sheet(write, "qed:: |- d"), passes=200).result.is_proved


def test_a_step_that_the_user_wrote_may_cite_an_open_theorem(write):
    path = write(CHAIN + "${ both.1 $e |- e $. both.2 $e |- c $. both $a |- d $. $}\n")
    path.write_text(path.read_text() + "partial $p |- d $= middle ? both $.")
    assert prover(path).prove("partial", passes=50)[0].rests_on == ("base",)
    filled = prover(path).prove_worksheet(sheet(write, "qed::middle |- e"), passes=50)
    assert filled.result.rests_on == ("base",)


def test_a_worksheet_that_stays_open_gets_no_step_on_an_open_theorem(write):
    path = write(CHAIN.replace("d e $.", "d e f $. wf $a wff f $.", 1))
    filled = prover(path).prove_worksheet(
        sheet(write, "1:: |- e", "2:: |- c", "qed:: |- f", theorem="new"), passes=200
    )
    assert "1:: |- e" in filled.text and ":bc" in filled.text


def test_every_report_calls_a_result_conditional(cli, write):
    path = write(CHAIN)
    results, page = path.with_suffix(".jsonl"), path.with_suffix(".html")
    options = "--passes", 50, "--results", results, "--html", page
    done = cli("prove", path, "goal", "--open-lemmas", *options)
    verdict = "conditional, rests on open theorems: base"
    assert done.returncode == 3 and done.stdout.startswith(f"goal: {verdict} (")
    assert done.stdout.endswith("0 of 1 proved\nconditional: goal\n")
    assert json.loads(results.read_text())["rests_on"] == ["base"]
    assert verdict in page.read_text()
    done = cli("prove", path, "goal", *options)
    assert done.returncode == 3 and "goal: open, it would follow" in done.stdout


@pytest.mark.parametrize("threads", [1, 2])
def test_a_lemma_that_the_same_run_proves_is_cited(write, threads):
    path = write(AXIOMS + "lemma $p |- d $= ? $. goal $p |- d $= ? $.")
    results = mmcore.Prover(mmcore.Database(path, threads=threads)).prove(
        ["goal", "lemma"], passes=50
    )
    assert results[0].proof == "( lemma ) A" and all(result.is_proved for result in results)


def test_the_problems_of_a_set_need_not_cite_each_other(cli, write):
    path = write(AXIOMS + "lemma $p |- d $= ? $. goal $p |- d $= ? $.")
    done = cli("prove", path, "--no-open-lemmas", "--passes", 50)
    assert done.returncode == 0 and done.stdout.count("( ax-a ab bc cd )") == 2


def test_a_lemma_that_the_same_run_fails_on_is_not(write):
    text = AXIOMS + "base $p |- e $= ? $. second $p |- e $= ? $. goal $p |- d $= ? $.\n"
    base, second, goal = prover(write(text), avoid=["cd"]).prove(passes=50)
    assert (base.proof, second.proof, goal.proof) == (None, None, None)
    assert all("open lemmas" in result.reason for result in (second, goal))


@pytest.mark.parametrize("open_lemmas", [False, True])
@pytest.mark.parametrize("bound", ["goal", "user"])
def test_a_promise_holds_for_all_the_proofs_of_a_run_together(cli, write, bound, open_lemmas):
    theorems = "lemma $p |- c $= ? $. goal $p |- d $= ? $. user $p |- d $= goal $.\n"
    path = write(AXIOMS + theorems + f"$( $j usage '{bound}' avoids 'bc'; $)")
    database = mmcore.Database(path)
    results = mmcore.Prover(database, open_lemmas=open_lemmas).prove(passes=50)
    assert [result.proof is not None for result in results] == [True, False]
    database.write(path, results)
    assert mmcore.Database(path).verify().broken_promises == ()

    done = cli("prove", path, "--no-rules", "--write", "--passes", 50)
    assert done.returncode == 0
    done = cli("verify", path)
    assert done.returncode == 1 and f"`{bound}` depends on `bc` through" in done.stderr
    assert "1 against `$j usage`" in done.stdout


def test_a_refuted_lemma_is_never_cited(databases, write):
    nf = databases / "nf.mm"
    path = write(
        f"$[ {nf} $] lemma $p |- ( ( ph -> ps ) -> ( ps -> ph ) ) $= ? $.\n"
        "goal $p |- ( ( E. x ph -> A. x ps ) -> ( A. x ps -> E. x ph ) ) $= ? $."
    )
    searcher = prover(path, open_lemmas=True)
    assert searcher.prove("goal", passes=20)[0].proof is None
    result = searcher.prove_worksheet(sheet(write, "qed::lemma"), passes=20).result
    assert result.proof is None and "`lemma`, which has a counterexample" in result.reason
