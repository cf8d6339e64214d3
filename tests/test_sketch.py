"""Proving sketches: the command and the library on a small database, and the examples on set.mm."""

import json
import re
from pathlib import Path

import pytest
from commands import ENDLESS

import mmcore
from mmcore.database.proofs import by_author
from mmcore.models.budget import Budget
from mmcore.proving.sketch_distilling import distil

ROOT = Path(__file__).parent.parent
EXAMPLES = sorted((ROOT / "examples" / "sketches").glob("*.mms"))
BUDGET = "--passes", 40

TURN = r"""theorem turn
  "Turn a conjunction round, for $) and $( alike."
given ps /\ ch
show ch /\ ps

have ps using left
have ch
"""
# Without the first theorem, the second is beyond the budget. It takes both conditions of its lemma.
TWO = r"""theorem general
given A. y ps
show A. x (ph -> A. y ps)

theorem again
given A. y ch
show A. z (ph -> A. y ch) using general
"""


def written(path):
    database = mmcore.Database(path)
    report = database.verify()
    assert report.errors == () and set(report.incomplete) == {"rotate", "reflexive"}
    return database


def test_the_glue_keeps_away_from_what_is_to_be_avoided():
    database = mmcore.Database(ROOT / "tests" / "fixtures" / "arithmetic.mm")
    text = "theorem t\ngiven A = B, B = C\nshow A = C\nhave A = B = C"
    assert mmcore.Prover(database).prove_sketch(text=text, passes=5).is_proved
    assert not mmcore.Prover(database, avoid=["eqtrd"]).prove_sketch(text=text, passes=5).is_proved


def test_each_step_is_reported_on_its_line(logic):
    text = TURN.replace("have ch", "have F.\nassume th\n  have th /\\ F.\nhave ch")
    found = mmcore.Prover(mmcore.Database(logic)).prove_sketch(text=text, passes=40)
    [result] = found.results
    assert [(step.line, step.text, step.status) for step in result.step_reports] == [
        (6, "ps", "proved"),
        (7, "F.", "open"),
        (9, r"th /\ F.", "conditional"),
        (10, "ch", "proved"),
        (4, r"ch /\ ps", "proved"),
    ]
    assert result.step_reports[2].formula == r"( ( ph /\ th ) -> ( th /\ F. ) )"


def test_the_command_reports_and_changes_nothing(cli, logic, logic_text, write):
    sketch = write(TURN, "turn.mms")
    done = cli("prove", logic, "--sketch", sketch, *BUDGET)
    assert done.returncode == 0 and r"show  |- ( ph -> ( ch /\ ps ) )" in done.stdout
    assert re.search(r"^ +6  proved .* ps\b", done.stdout, re.M)
    [row] = map(
        json.loads, cli("prove", logic, "--sketch", sketch, "--json", *BUDGET).stdout.splitlines()
    )
    assert row["is_proved"] and [step["line"] for step in row["step_reports"]] == [6, 7, 4]
    assert (sketch.read_text(), logic.read_text()) == (TURN, logic_text)


def test_a_finished_theorem_is_written_with_its_description(cli, logic, write, metamath):
    sketch, output = write(TURN, "turn.mms"), logic.with_name("out.mm")
    for destination in ("--output", output), ("--output", output), ("--write",), ("--write",):
        done = cli(
            "prove", logic, "--sketch", sketch, "--author", "A. Author", *destination, *BUDGET
        )
        assert done.returncode == 0, done.stderr
    assert output.read_text() == logic.read_text()
    database = written(logic)
    assert database.formula("turn.1") == r"|- ( ph -> ( ps /\ ch ) )"
    assert re.search(
        r"round, .* alike. \(Contributed by A. Author, ", database._core.comment("turn")
    )
    assert "?Error" not in metamath(logic, "verify proof turn")


def test_a_later_theorem_uses_an_earlier_one(logic):
    database = mmcore.Database(logic)
    found = mmcore.Prover(database).prove_sketch(text=TWO, passes=40)
    assert found.is_proved and "general" in found.results[1].proof.split()
    database.write(logic, found.theorems)
    assert written(logic).theorems()[-2:] == ["general", "again"]


def test_a_theorem_keeps_only_the_conditions_that_its_proof_uses(logic):
    database = mmcore.Database(logic)
    text = "theorem new\nshow ph -> A. x ph /\\ (A. y ps -> A. y ps)\nhave |- A. y ps -> A. y ps"
    text += "\nhave |- ph -> (A. y ps -> A. y ps)"
    [theorem] = mmcore.Prover(database).prove_sketch(text=text, passes=200).theorems
    assert [set(pair) for pair in theorem.disjoint] == [{"x", "ph"}]


def test_what_rests_on_an_unproved_theorem_is_conditional_and_is_not_written(logic):
    text = "theorem wrong\nshow A e. B\n\ntheorem user\nshow B e. A using wrong\n"
    text += "theorem free\nshow ps -> ps"
    database = mmcore.Database(logic)
    found = mmcore.Prover(database).prove_sketch(text=text, passes=20)
    assert [(each.is_proved, each.rests_on) for each in found.results] == [
        (False, ()),
        (False, ("wrong",)),
        (True, ()),
    ]
    database.write(logic, found.theorems)
    assert written(logic).theorems()[-2:] == ["reflexive", "free"]


def test_faults_are_all_reported_and_the_rest_is_still_tried(cli, logic, write):
    text = (
        TURN + "have ps ->\nhave nothing\n\ntheorem swap\nshow ph\n\ntheorem fine\nshow ps -> ps\n"
    )
    done = cli(
        "prove", logic, "--sketch", write(text, "t.mms"), "--write", "--author", "A", *BUDGET
    )
    assert done.returncode == 1
    assert re.findall(r"t\.mms:(\d+)", done.stderr) == ["8", "9", "11"]
    assert "the database has another theorem called `swap`" in done.stderr
    assert "turn: proved" in done.stdout and "swap: open" in done.stdout
    assert written(logic).theorems()[-2:] == ["reflexive", "fine"]


def test_a_stored_theorem_with_more_hypotheses_is_another_theorem(logic):
    text = "theorem chain\ngiven ps\nshow th"
    found = mmcore.Prover(mmcore.Database(logic)).prove_sketch(text=text, passes=20)
    assert "another theorem" in found.faults[0].message and not found.results[0].is_proved


def test_a_sketch_proves_an_open_theorem_of_the_database(cli, logic, write):
    text = "theorem rotate\nshow ph /\\ (ps /\\ ch) -> ch /\\ (ph /\\ ps)"
    text += "\nassume ph, ps /\\ ch\n have ch"
    assert cli("prove", logic, "--sketch", write(text, "t.mms"), "--write", *BUDGET).returncode == 0
    assert mmcore.Database(logic).verify().incomplete == ("reflexive",)


def test_a_sketch_is_written_out_as_a_worksheet(cli, logic, write):
    sketch, sheet = write(TURN + TWO, "t.mms"), logic.with_name("t.mmp")
    assert "one LABEL" in cli("prove", logic, "--sketch", sketch, "--output", sheet).stderr
    assert cli("prove", logic, "turn", "--sketch", sketch, "--output", sheet).returncode == 0
    assert "\n6:: |- ( ph -> ps )\n" in sheet.read_text()
    assert cli("prove", logic, "--worksheet", sheet, "--write", *BUDGET).returncode == 0
    filled = sheet.read_text()
    assert cli("prove", logic, "turn", "--sketch", sketch, "--output", sheet).returncode == 1
    assert sheet.read_text() == filled


@pytest.mark.parametrize("option", ["--output", "--html", "--results"])
def test_no_output_replaces_the_sketch(cli, logic, write, option):
    sketch = write(TURN, "turn.mms")
    assert cli("prove", logic, "--sketch", sketch, option, sketch, *BUDGET).returncode in (1, 2)
    assert sketch.read_text() == TURN


def test_a_description_that_a_database_cannot_hold_is_refused_before_the_search(cli, logic, write):
    sketch = write(TURN.replace("Turn", "Gödel's turn of"), "t.mms")
    assert cli("prove", logic, "--sketch", sketch, *BUDGET).returncode == 0
    done = cli("prove", logic, "--sketch", sketch, "--write", "--author", "A", *BUDGET)
    assert (done.returncode, done.stdout) == (1, "") and "'ö'" in done.stderr


def test_an_interruption_saves_the_finished_theorems(start, logic, write):
    sketch = write(TURN + "theorem never\nshow A e. B\n", "t.mms")
    command = start("prove", logic, "--sketch", sketch, "--write", "--author", "A", *ENDLESS)
    command.wait_for_line("turn: proved")
    command.stop()
    assert written(logic).theorems()[-1] == "turn"


def test_a_watched_sketch_is_reported_at_each_save(start, logic, write):
    sketch = write(TURN, "t.mms")
    command = start("prove", logic, "--sketch", sketch, "--watch", *ENDLESS)
    command.wait_for_line("turn: proved")
    write("theorem never\nshow A e. B\nhave (", "t.mms")
    assert command.stderr.readline().startswith("error: ")
    write("theorem same\nshow ps -> ps", "t.mms")
    command.wait_for_line("same: proved")
    command.stop()
    assert sketch.read_text() == "theorem same\nshow ps -> ps"


def test_a_stored_proof_is_shown_as_a_sketch_that_proves_it(cli, logic, write):
    text = cli("show", logic, "chain", "--sketch").stdout
    assert text == "theorem chain\ngiven ps\ngiven |- ps -> ch\ngiven |- ch -> th\nshow th\n"
    assert cli("prove", logic, "--sketch", write(text, "t.mms"), *BUDGET).returncode == 0


@pytest.fixture(scope="module")
def prover(set_mm):
    return mmcore.Prover(set_mm)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_every_step_of_an_example_is_proved(prover, path):
    found = prover.prove_sketch(path, time=30)
    assert found.is_proved and len(EXAMPLES) >= 12
    assert {step.status for each in found.results for step in each.step_reports} == {"proved"}


INDUCTIVE = "theorem mine\ngiven N e. NN, {}\nshow N > 1\nassume k e. NN, k > 1\n  have k + 1 > 1"


def test_a_presumed_induction_is_reported_only_if_its_claim_needs_it(prover):
    """The block has the form of an induction step, and its base case `1 > 1` is false."""
    [needless] = prover.prove_sketch(text=INDUCTIVE.format("N > 2"), passes=200).results
    assert needless.is_proved and {step.status for step in needless.step_reports} == {"proved"}
    [needed] = prover.prove_sketch(text=INDUCTIVE.format("N > 0"), passes=200).results
    assert "1 < 1" in [step.text for step in needed.step_reports if step.status == "false"]


def test_the_readme_and_the_manual_show_an_example_as_it_is():
    example = (ROOT / "examples" / "sketches" / "odd-square.mms").read_text()
    assert all(example in (ROOT / page).read_text() for page in ("README.md", "docs/sketches.md"))


def test_the_tutorial_ends_in_a_theorem_that_metamath_accepts(prover, metamath, tmp_path):
    tutorial = (ROOT / "docs" / "tutorial.md").read_text()
    first, second, last = re.findall(r"<<'END'\n(.*?)END\n", tutorial, re.DOTALL)
    for text, line in (first, 4), (second, 7):
        [result] = prover.prove_sketch(text=text, passes=20).results
        assert [step.line for step in result.step_reports if step.status == "false"] == [line]
        assert result.reason.startswith(f"line {line} is false for N = ")
        assert result.cause.kind == "false" and result.cause.counterexample.startswith("for N = ")
    [theorem] = prover.prove_sketch(text=last, time=30).theorems
    prover.database.write(tmp_path / "set.mm", [by_author(theorem, "Ada Example")])
    commands = re.findall(r"'(verify [^']*)'", tutorial)
    said = metamath(tmp_path / "set.mm", *commands)
    assert len(commands) == 2 and "No errors were found" in said
    assert not any(word in said for word in ("?Error", "?Warning", "not proved"))


def test_a_long_proof_is_shown_with_the_few_steps_that_the_prover_needs(prover):
    distilled = distil(prover.engine, "sqr2irrlem", Budget.of(None, 30))
    text = "\n".join(line.text for line in distilled.lines)
    assert 0 < text.count("have ") < len(distilled.steps.cited) / 5
    assert prover.prove_sketch(text=text, time=30).is_proved


@pytest.mark.parametrize(
    ("text", "strict"),
    [
        ("A e. 12", "A e. ; 1 2"),
        ("A <= B", "A <_ B"),
        ("( A + B + C ) = 0", "( ( A + B ) + C ) = 0"),
    ],
)
def test_ordinary_notation_gets_a_suggestion_where_it_is_not_read(prover, text, strict):
    for attempt in (
        lambda: prover.prove_statement(text),
        lambda: prover.prove_statement("A = A", hypotheses=[text]),
    ):
        with pytest.raises(mmcore.Error, match=re.escape(f"did you mean `{strict}`?")):
            attempt()
