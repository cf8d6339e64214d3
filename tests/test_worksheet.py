from pathlib import Path

import pytest

import mmcore

SWAP = (Path(__file__).parent / "fixtures" / "swap.mmp").read_text(encoding="utf-8")
FILLED = r"""$( <MM> <PROOF_ASST> THEOREM=turn  LOC_AFTER=?

* Turn a conjunction round,
  as Gödel might have.

h1::turn.1     |- ( ph -> ( ps /\ ch ) )
2:1:right      |- ( ph -> ch )
3:1:left       |- ( ph
                    -> ps )
qed:2,3:both   |- ( ph -> ( ch /\ ps ) )

$= ( right left both ) ACBABCDEABCDFG $.
$)
"""


def sheet(theorem, *steps, after="?"):
    return "\n".join([f"$( <MM> <PROOF_ASST> THEOREM={theorem} LOC_AFTER={after}", *steps, "$)\n"])


@pytest.fixture
def fill(logic, write):
    prover = mmcore.Prover(mmcore.Database(logic))
    return lambda text: prover.prove_worksheet(write(text, "in.mmp"), passes=20)


def test_the_command_fills_steps_and_keeps_the_rest(cli, logic, write):
    path = write(SWAP, "in.mmp")
    done = cli("prove", logic, "--worksheet", path, "--output", path.with_name("out.mmp"))
    assert done.returncode == 0
    assert path.with_name("out.mmp").read_text(encoding="utf-8") == FILLED
    assert cli("prove", logic, "--worksheet", path, "--output", logic).returncode == 2


def test_a_finished_worksheet_stays_as_it_is(fill):
    assert fill(FILLED).text == FILLED


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("     ", "\t"),
        str.rstrip,
        lambda text: text.removesuffix("$)\n").rstrip(),
    ],
)
def test_worksheets_as_people_save_them(fill, save):
    filled = fill(save(SWAP))
    assert filled.text.split() == FILLED.split()
    assert filled.text.count("\r") in (0, filled.text.count("\n"))


def test_what_stays_open_comes_back_as_a_valid_worksheet(fill):
    text = sheet("new", "1:: |- F.", "2:: |- A. x y = y", r"qed:1,?:absurd |- ph")
    first = fill(text)
    assert first.result.proof is None and "F." in first.result.gaps
    assert "\n1:: |- F.\n" in first.text and "2::allequal |- A. x y = y" in first.text
    assert "$=" not in first.text
    assert fill(first.text).text == first.text


def test_new_steps_and_dummies_for_a_theorem_of_the_database(fill):
    filled = fill(sheet("reflexive", "qed:: |- &W1"))
    assert "qed:d1:nonempty |- { x | ph } = { x | ph }" in filled.text
    assert "d1::twothings" in filled.text and "\n$d y z\n" in filled.text
    assert fill(filled.text).text == filled.text


def test_hypotheses_may_come_in_any_order_and_formulas_be_left_out(fill):
    steps = [
        "h1:: |- ( ph -> ps )",
        "h2:: |- ( ps -> ch )",
        "3:2,1:syl",
        "qed:: |- A. x ( ph -> ch )",
    ]
    text = fill(sheet("new", *steps)).text
    assert "3:1,2:syl |- ( ph -> ch )" in " ".join(text.split()) and "qed:3:gen" in text


def test_a_new_theorem_uses_only_what_precedes_its_place(fill):
    assert fill(sheet("new", "qed:: |- x = x", after="equid")).result.proof is not None
    assert fill(sheet("new", "qed:: |- x = x", after="gen")).result.proof is None


def test_a_written_step_binds_the_search_by_its_conditions(fill):
    steps = [
        "h1:: |- x = x",
        "2:: |- &S1 = &S2",
        "3:2:unequal |- -. &S1 = &S2",
        "qed:2,3:absurd |- F.",
    ]
    assert fill(sheet("new", *steps)).result.reason == "out of passes"


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("<MM> ", "", "a worksheet starts with", 1),
        ("AFTER=?", "AFTER=absent", "no statement labelled `absent`", 1),
        (r"( ps /\ ch )", r"( ps /\ )", r"`\)` cannot come here", 6),
        ("turn.1", "syl", "`syl` is already in use", 6),
        ("-> &W1", "-> &C1", r"`\)` cannot come here", 7),
        ("-> &W1", "-> what", "`what` is not a declared", 7),
        ("-> &W1 )", "-> ps ) $. bad $a |- ph", r"`\$` may not stand here", 7),
        ("2:: ", "2::equid", "does not unify with `equid`", 7),
        ("2:: ", "2::absent", "no assertion `absent`", 7),
        ("!3:?", "2:", "a name of its own", 8),
        *(("!3:?", f"{name}:?", "a step's name may not", 8) for name in ("3,4", "?", "!!3", "!*3")),
        ("                    -> ps", "-> ps", "indent a line", 9),
        ("qed:2,3", "qed:2,4", "no earlier step", 10),
        ("qed:2,3", "qed:3,3", "do not fit the 2 hypotheses", 10),
        ("qed:", "4:", "must be called `qed`", 10),
        (r"( ch /\ ps )", "&W2", "written out in full", 10),
        (
            "2::            |- ( ph -> &W1 )",
            "2::twothings |- -. A. x x = x",
            "both would hold `x`",
            7,
        ),
    ],
)
def test_a_fault_is_named_with_its_line(fill, old, new, cause, line):
    text = SWAP.replace(old, new).replace(
        "qed:2,3:both", "qed::" if "twothings" in new else "qed:2,3:both"
    )
    with pytest.raises(mmcore.Error, match=f"(?s){cause}.*in.mmp:{line}:"):
        fill(text)
