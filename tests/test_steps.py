"""Each open step is a problem of its own, is remembered, and gets a report."""

import json

import pytest

import mmcore

TURN = """$theorem turn
h1::turn.1 |- ( ph -> ( ps /\\ ch ) )
2::        |- ( ph -> ( ch /\\ ps ) )
3::        |- ( ph -> ( ch /\\ ( ps /\\ ps ) ) )
qed::      |- ( ph -> ( ( ch /\\ ps ) /\\ ( ch /\\ ( ps /\\ ps ) ) ) )
"""


@pytest.fixture
def prover(logic):
    return mmcore.Prover(mmcore.Database(logic))


@pytest.fixture(scope="module")
def on_set_mm(set_mm):
    return mmcore.Prover(set_mm)


def reports(prover, text, **budget):
    result = prover.prove_worksheet(text=text, **(budget or {"passes": 600})).result
    return {step.name: step for step in result.step_reports}


def statuses(steps):
    return " ".join(f"{name}:{step.status}" for name, step in steps.items())


def test_each_step_gets_a_report(prover):
    steps = reports(prover, TURN)
    assert statuses(steps) == "2:proved 3:proved qed:proved"
    assert [step.line for step in steps.values()] == [3, 4, 5]
    assert steps["2"].formula == "( ph -> ( ch /\\ ps ) )" and steps["2"].seconds > 0


def test_an_open_step_is_a_fact_and_starves_no_other(prover):
    text = TURN.replace("2::  ", "x:: |- ( ph -> F. )\ny:: |- ( ph -> ( F. /\\ ps ) )\n2::  ")
    steps = reports(prover, text)
    assert statuses(steps) == "x:open y:conditional 2:proved 3:proved qed:proved"
    assert steps["y"].open_steps == ("x",) and steps["y"].note == "rests on x"


def test_adding_an_open_step_loses_no_proved_one(prover):
    tempting = "x:: |- ( ph -> ( F. /\\ ( ch /\\ ps ) ) )\n2::  "
    assert statuses(reports(prover, TURN.replace("2::  ", tempting), passes=1000)) == (
        "x:open 2:proved 3:proved qed:proved"
    )


def test_a_warm_prover_searches_only_for_the_step_that_changed(prover):
    first = prover.prove_worksheet(text=TURN, passes=600)
    again = prover.prove_worksheet(text=TURN, passes=600)
    assert (again.text, again.result.passes) == (first.text, 0)
    changed = reports(prover, TURN.replace("qed::", "4:: |- ( ph -> ( ch /\\ ch ) )\nqed::"))
    assert [name for name, step in changed.items() if step.seconds] == ["4"]


def test_the_cache_serves_the_next_process_unless_it_is_damaged(cli, logic, write, monkeypatch):
    monkeypatch.setenv("MMCORE_CACHE", str(logic.parent / "cache"))

    def run(*budget):
        done = cli("prove", logic, "--worksheet", write(TURN, "t.mmp"), "--json", *budget)
        assert done.returncode == 0
        return json.loads(done.stdout)

    first, second = run(), run()
    assert first["passes"] > 0 == second["passes"] and first["worksheet"] == second["worksheet"]
    assert [step["status"] for step in second["step_reports"]] == ["proved"] * 3
    assert run("--passes", 600)["passes"] > 0
    for file in (logic.parent / "cache" / "steps").iterdir():
        file.write_bytes(file.read_bytes().replace(b"both", b"left"))
    assert run()["passes"] > 0


def test_a_remembered_proof_keeps_the_conditions_and_the_rules_of_today(logic, prover):
    text = "$theorem t\n$d x ph\nqed:: |- ( ph -> A. x ph )\n"
    assert prover.prove_worksheet(text=text, time=5).result.is_proved
    assert (
        prover.prove_worksheet(text=text.replace("$d x ph\n", ""), passes=20).result.proof is None
    )
    avoiding = mmcore.Prover(mmcore.Database(logic), avoid=["vacuous"])
    assert avoiding.prove_worksheet(text=text, time=0.1).result.proof is None


def test_all_faults_are_reported_and_the_other_steps_tried(cli, logic, write, prover):
    text = TURN.replace(
        "2::  ", "a:: |- ( ph ->\nb::?nosuch |- F.\nc::gen |- ph\nd:c:gen |- A. x ph\n2::  "
    )
    with pytest.raises(mmcore.WorksheetError) as caught:
        prover.prove_worksheet("t.mmp", text=text, passes=600)
    assert [f"t.mmp:{line}:" in str(caught.value) for line in (3, 4, 5)] == [True] * 3
    steps = {step.name: step for step in caught.value.result.step_reports}
    assert (
        statuses(steps) == "a:faulty b:faulty c:faulty d:conditional 2:proved 3:proved qed:proved"
    )

    sheet = write(text, "t.mmp")
    done = cli("prove", logic, "--worksheet", sheet, "--write", "--passes", 600)
    assert done.returncode == 1 and "qed   proved" in done.stdout and sheet.read_text() == text


def test_the_gaps_of_a_partial_proof_are_steps_too(write, logic_text):
    proof = "wph wfal wfal wph wa ? ? syl"
    path = write(f"{logic_text}t $p |- ( ph -> ( F. /\\ ph ) ) $=\n{proof} $.")
    [result] = mmcore.Prover(mmcore.Database(path)).prove("t", passes=100)
    assert [(step.name, step.formula) for step in result.step_reports] == [
        ("?1", "( ph -> F. )"),
        ("?2", "( F. -> ( F. /\\ ph ) )"),
    ]


def test_every_false_step_is_named_and_none_is_a_fact(on_set_mm):
    claims = ["0 < ( B ^ 2 )", "B < ( B - 2 )", "( B - 2 ) < B", "3 < ( ( B ^ 2 ) + 3 )"]
    lines = [f"{name}:: |- ( ph -> {claim} )" for name, claim in zip("abc", claims, strict=False)]
    text = "\n".join(["h1:: |- ( ph -> B e. RR )", *lines, f"qed:: |- ( ph -> {claims[3]} )"])
    steps = reports(on_set_mm, text)
    assert statuses(steps) == "a:false b:false c:proved qed:false"
    assert "B = 0" in steps["a"].reason


def test_a_missing_condition_is_named_at_its_step(on_set_mm):
    text = """h1:: |- ( ph -> B e. RR )
2:: |- ( ph -> ( ( 1 / B ) x. B ) = 1 )
qed::id |- ( ph -> ph )"""
    step = reports(on_set_mm, text, passes=600)["2"]
    assert step.reason == "it follows from B =/= 0"
    assert step.cause == mmcore.Cause("needs-conditions", conditions=("B =/= 0",))


def test_a_step_is_searched_alike_whatever_follows_it(set_mm, on_set_mm):
    def proof_before(qed):
        on_set_mm.engine.memory = mmcore.Prover(set_mm).engine.memory
        claim = "( abs ` ( a - b ) ) <_ ( ( abs ` b ) + ( abs ` a ) )"
        step = f"|- ( ( ph /\\ a e. RR /\\ b e. RR ) -> {claim} )"
        filled = on_set_mm.prove_worksheet(text=f"1:: {step}\nqed::{qed}", passes=3000)
        assert filled.result.is_proved
        return filled.text.partition("qed")[0]

    assert proof_before("idd |- ( ph -> ( G e. Grp -> G e. Grp ) )") == proof_before(
        "idd |- ( ph -> ( J e. Top -> J e. Top ) )"
    )


def test_a_step_is_used_at_other_values_of_its_variables(on_set_mm):
    text = """h1:: |- ( ph -> N e. NN )
2:: |- ( ( ph /\\ k e. NN ) -> ( F ` k ) e. S )
3:: |- ( ( ph /\\ k e. NN ) -> ( F ` ( k + 1 ) ) e. S )
qed:: |- ( ph -> ( F ` ( N + N ) ) e. S )"""
    steps = reports(on_set_mm, text, passes=3000)
    assert statuses(steps) == "2:open 3:conditional qed:conditional"

    given = "hf:: |- ( ph -> F : NN --> S )\n"
    assert on_set_mm.prove_worksheet(text=given + text, passes=3000).result.is_proved


@pytest.mark.parametrize("where", ["step", "description"])
def test_a_lemma_that_the_author_names_is_tried_first(write, where):
    rules = "".join(f"${{ r{n}.1 $e |- a $. r{n} $a |- b $. $}}\n" for n in range(4))
    syntax = "$c |- wff a b $. $v p $. wp $f wff p $. wa $a wff a $. wb $a wff b $."
    text = f"{syntax} ax $a |- a $. {rules}"
    searcher = mmcore.Prover(mmcore.Database(write(text)), tidy=False)
    for label in "r1", "r2":
        sheet = f"qed::?{label} |- b" if where == "step" else f"* By ~ {label} .\nqed:: |- b"
        searcher.engine.memory = mmcore.Prover(searcher.database).engine.memory
        assert label in searcher.prove_worksheet(text=sheet, passes=50).result.proof


def test_a_universal_fact_is_instantiated_at_the_terms_of_a_step(on_set_mm):
    text = """$d n G
h1:: |- ( ph -> G : NN --> CC )
h2:: |- ( ph -> A. n e. NN ( G ` ( n + 1 ) ) = ( 3 x. ( G ` n ) ) )
3:: |- ( ( ph /\\ j e. NN ) -> ( G ` ( j + 3 ) ) = ( 9 x. ( G ` ( j + 1 ) ) ) )
qed::id |- ( ph -> ph )"""
    first = reports(on_set_mm, text, passes=2000)["3"]
    again = reports(on_set_mm, text, passes=2000)["3"]
    assert (first.status, again.status, again.seconds) == ("proved", "proved", 0)
