import random
import re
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
    assert "d1::twothings" in filled.text and "\n$d ph y z\n$d x y z\n" in filled.text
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
        ("<MM> ", "", "only opens the header", 1),
        ("* Turn", "$theorem other\n* Turn", "only one theorem", 3),
        ("* Turn", "$axiom turn\n* Turn", "other than a theorem", 3),
        ("* Turn", "$what\n* Turn", "found `\\$what`", 3),
        ("* Turn", "$d ph nosuch\n* Turn", "found `nosuch`", 3),
        ("* Turn", "$d ph ph\n* Turn", "`ph`", 3),
        ("2::     ", "2::#7", "no earlier step with the same formula", 7),
        ("h1:", "hqed:", "cannot be a hypothesis", 6),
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


def test_a_fault_quotes_the_users_own_line(fill):
    with pytest.raises(mmcore.Error, match=r"(?s)in.mmp:2:26.*h1::mytypo.1  \|- \( ph -> pss \)"):
        fill(sheet("mytypo", "h1::mytypo.1  |- ( ph -> pss )", "qed:: |- ph"))


def words(filled):
    return " ".join(filled.text.split())


LEFT = "h1:: |- ( ph -> ( ps /\\ ch ) )\nqed:: |- ( ph -> ps )\n"


@pytest.mark.parametrize(
    "text",
    [
        f"$theorem new\n{LEFT}",
        f"$theorem\n{LEFT}",
        f"* No header at all.\n{LEFT}",
        f"$theorem new\n$allowdiscouraged\n$getproof swap\n{LEFT}",
        f"{LEFT}SearchSymbols: ph ->   SearchComment: left\n",
        f"$theorem new\n$locateafter left\n$allowincomplete\n{LEFT}",
    ],
)
def test_yamma_and_mmt1_get_their_own_dialect_back(fill, text):
    filled = fill(text)
    assert "qed:1:left" in filled.text and filled.text.endswith("$= ( left ) ABCDE $.\n")
    assert [line for line in text.splitlines() if "|-" not in line] == [
        line for line in filled.text.splitlines()[:-1] if "|-" not in line
    ]
    assert fill(filled.text).text == filled.text


def test_a_scratch_proof_needs_no_qed(fill):
    assert fill("5:: |- ( ph -> ph )").text == "5::id |- ( ph -> ph )"


def test_getproof_alone_asks_for_that_theorem(fill):
    assert fill("$getproof chain\n").result.label == "chain"


def test_mmt1s_work_variables(fill):
    filled = fill("$theorem new\nqed:: |- x = x\n1:: |- ( ps$7 /\\ -. ps$7 )\n")
    assert filled.result.gaps == (r"( ps$7 /\ -. ps$7 )",)
    assert "|- ( ph$1 -> F. )" in fill("$locateafter equid\nqed:: |- x = x\n1::mp |- F.\n").text


SECTIONS = """$c |- wff a $. $v p $. wp $f wff p $. wa $a wff a $.
$(\n####\n One\n####\n$) $c b $. wb $a wff b $.
$(\n#*#*\n One, one\n#*#*\n$) ax-a $a |- a $. $c c $. $v q $.
$(\n####\n Two\n####\n$)
"""


@pytest.mark.parametrize(
    ("place", "is_proved"),
    [
        ("$locateafter wb", False),
        ("$locateafter ax-a", True),
        ("$locateafterconst b", False),
        ("$locateafterconst c", True),
        ("$locateaftervar q", True),
        ("$locateafterheader 1.1", False),
        ("$locateafterheader 2", True),
        ("$locateaftercomment 2#1", True),
    ],
)
def test_mmt1s_places(write, place, is_proved):
    prover = mmcore.Prover(mmcore.Database(write(SECTIONS)))
    filled = prover.prove_worksheet(write(f"{place}\nqed:: |- a", "in.mmp"), passes=5)
    assert (filled.result.proof is not None) == is_proved


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["h1:: |- ph", "2::#1 |- &W1", "qed:2:gen |- A. x ph"], "2::#1 |- ph qed:2:gen"),
        (["h1::own |- ph", "2:#own", "qed:2:gen |- A. x ph"], "2:#own |- ph"),
        (["h1:: |- ph", "# |- ph", "qed:: |- A. x ph"], "2::# |- ph"),
        (["h1:: |- ph", "qed:: |- ph"], "qed::#1 |- ph"),
        (["h |- ph", "h |- ( ph -> ps )", "!qed |- ps"], "h2::new.2 |- ( ph -> ps ) qed:1,2:mp"),
        (["equid |- x = x", "QED |- A. y x = x"], "1::equid |- x = x"),
        ([":: |- F.", "qed:: |- x = x"], "1:: |- F."),
        (["h50:: |- ph", "h7:: |- ps", "qed:: |- A. x ps"], "h50::new.1 |- ph h7::new.2 |- ps"),
        (["h1:: |- ph", "h2::new.1 |- ps", "qed:: |- A. x ps"], "h1::new.2 |- ph"),
        (["h1::gen.1 |- ps", "qed:: |- A. x ps"], "h1::gen.1 |- ps qed:1:gen"),
        (["h1::gen.1", "qed:: |- A. x ph"], "h1::gen.1 |- ph"),
        (["h1:: |- ph", "qed:1:gen |- A. x &W1"], "qed:1:gen |- A. x ph"),
        (["$m macro", "$d x ps $.", "qed:: |- ( ps -> A. x ps )"], "qed::vacuous"),
    ],
)
def test_mmj2s_shorthands(fill, steps, expected):
    filled = fill(sheet("new", *steps))
    assert expected in words(filled) and filled.result.proof is not None
    assert fill(filled.text).text == filled.text


def test_a_known_theorem_needs_no_steps_at_all(fill):
    filled = fill(sheet("chain"))
    assert re.search(r"h1::chain.1 .* h3::chain.3 .* qed:\S+:syl \|- \( ph -> th \)", words(filled))
    assert fill(filled.text).text == filled.text


MANY = 12
SLOTS = f"""
${{ {" ".join(f"many.{n} $e |- ( ph -> {v} = {v} ) $." for n, v in enumerate("xyzwAB"))}
   {" ".join(f"many.{n} $e |- ( ph -> {v} e. {v} ) $." for n, v in enumerate("xyzwAB", 6))}
   many $a |- ( ph -> A. x A. y A. z A. w A = B ) $. $}}
${{ cases.1 $e |- ps $. cases.2 $e |- ( ps -> -. ch ) $. cases $a |- ( F. -> F. ) $. $}}
${{ induct.1 $e |- ps $. induct.2 $e |- ( ch -> -. th ) $. induct $a |- -. F. $. $}}
"""


@pytest.fixture
def fill_slots(logic_text, write):
    prover = mmcore.Prover(mmcore.Database(write(logic_text + SLOTS)))
    return lambda *steps: prover.prove_worksheet(write(sheet("new", *steps), "in.mmp"), passes=40)


@pytest.mark.parametrize("seed", range(5))
def test_a_long_list_may_come_in_any_order(fill_slots, seed):
    formulas = [f"( ph -> {v} {relation} {v} )" for relation in ("=", "e.") for v in "xyzwAB"]
    steps = [f"h{number}:: |- {formula}" for number, formula in enumerate(formulas)]
    order = ",".join(map(str, random.Random(seed).sample(range(MANY), MANY)))
    filled = fill_slots(*steps, f"qed:{order}:many |- ( ph -> A. x A. y A. z A. w A = B )")
    assert f"qed:{','.join(map(str, range(MANY)))}:many" in filled.text


@pytest.mark.parametrize("given", ["?,1", ",1"])
def test_a_full_list_keeps_its_positions(fill, given):
    text = fill(sheet("new", "h1:: |- ( ( ps -> ps ) -> ch )", f"qed:{given}:mp |- ch")).text
    assert "qed:d1,1:mp" in text


def test_a_list_may_name_more_steps_than_are_needed(fill):
    steps = ["h1:: |- ch", "h2:: |- ( ph -> ps )", "h3:: |- ph", "qed:1,2,3:mp |- ps"]
    assert "qed:3,2:mp" in fill(sheet("new", *steps)).text


def test_a_short_list_takes_the_most_specific_fit(fill_slots):
    assert ",1:induct" in fill_slots("h1:: |- ( ph -> -. ph )", "qed:1:induct |- -. F.").text


def test_a_short_list_is_read_another_way_if_that_leads_nowhere(fill_slots):
    steps = ["h1:: |- ( F. -> -. ph )", "h2:: |- ( ( F. -> -. ph ) -> -. ph )"]
    assert "qed:1,2:cases" in fill_slots(*steps, "qed:1:cases |- ( F. -> F. )").text


def test_pairs_count_for_a_stub_and_not_for_a_proved_theorem(write, logic_text):
    more = "stub $p |- ( ps -> A. y ps ) $= ? $. ${ done.1 $e |- ( ps -> A. y ps ) $."
    path = write(f"{logic_text} {more} done $p |- ( ps -> A. y ps ) $= done.1 $. $}}")
    prover = mmcore.Prover(mmcore.Database(path))

    def fill(theorem):
        text = sheet(theorem, "$d ps y", "qed::vacuous |- ( ps -> A. y ps )")
        return prover.prove_worksheet(write(text, "in.mmp"), passes=5)

    assert fill("stub").result.proof == "( vacuous ) ABC"
    with pytest.raises(mmcore.Error, match=r"needs `\$d ps y`"):
        fill("done")


def test_a_missing_pair_is_named_for_a_worksheet_and_for_a_question_mark(fill, write, logic_text):
    hint = "it follows once you add $d ps y $."
    filled = fill(sheet("new", "qed:: |- ( ps -> A. y ps )"))
    assert filled.result.reason == hint and "vacuous" not in filled.text
    database = mmcore.Database(write(logic_text + "t $p |- ( ps -> A. y ps ) $= ? $.", "more.mm"))
    assert mmcore.Prover(database).prove("t", passes=20)[0].reason == hint


def test_work_variables_keep_their_names_in_the_summary(fill):
    steps = [r"1:: |- ( -. ( &W9 -> &W9 ) /\ &W4 )", "qed:: |- F."]
    assert r"( -. ( &W9 -> &W9 ) /\ &W4 )" in fill(sheet("new", *steps)).result.gaps


def test_the_whole_budget_is_used_before_giving_up(fill):
    steps = ["1:: |- ( ph -> F. )", "2:: |- ( ph -> ph )", "3:: |- ( ps -> ps )", "qed:: |- F."]
    result = fill(sheet("new", *steps)).result
    assert (result.reason, result.passes) == ("out of passes", 20)


def test_a_failed_run_keeps_whatever_proof_was_written(logic, write):
    prover = mmcore.Prover(mmcore.Database(logic), avoid=["left", "right"])
    unfinished = FILLED.replace("2:1:right", "2::      ")
    filled = prover.prove_worksheet(write(unfinished, "in.mmp"), passes=5)
    assert filled.result.proof is None and filled.text == unfinished
    for letters in "DGF", "D?G":
        flawed = unfinished.replace("DFG", letters)
        assert prover.prove_worksheet(write(flawed, "in.mmp"), passes=5).text == flawed


def test_a_complete_proof_in_a_worksheet_gives_way_only_to_a_better_one(fill):
    short = "$= ( swap ) ABC $."
    steps = ["1::id |- ( ( ph /\\ ps ) -> ( ph /\\ ps ) )", "2:1:left", "3:1:right"]
    qed = "|- ( ( ph /\\ ps ) -> ( ps /\\ ph ) )"
    longer = fill(sheet("new", *steps, f"qed:3,2:both {qed}", short))
    assert short in longer.text and "both" in longer.result.proof
    assert short in fill(sheet("new", f"qed::swap {qed}", f"$= {longer.result.proof} $.")).text


@pytest.mark.parametrize("line", ["$( A remark. $)", "  $( A remark. $)"])
def test_a_comment_as_in_a_database_is_explained(fill, line):
    with pytest.raises(mmcore.Error, match=r"comment .*starts with `\*`"):
        fill(sheet("new", "qed:: |- ( ph -> ph )", line))


def test_a_valid_proof_is_not_replaced_by_one_that_rests_on_an_open_theorem(fill):
    qed = "qed:: |- { x | ph } = { x | ph }"
    written = qed.replace("qed::", "qed::reflexive")
    assert fill(sheet("new", written)).result.rests_on == ("reflexive",)
    sound = fill(sheet("reflexive", qed)).text
    proof = sound[sound.index("$d") : sound.rindex("$)")]
    again = fill(sheet("new", written, proof))
    assert proof in again.text and "`reflexive`" in again.result.reason


def test_a_very_long_worksheet(fill):
    steps = [f"{n + 1}:{n},0:syl |- ( ph -> ph )" for n in range(12_000)]
    text = sheet("new", "0::id |- ( ph -> ph )", *steps, "qed:12000:gen |- A. x ( ph -> ph )")
    assert fill(text).text.startswith(text.removesuffix("$)\n"))


def test_ordinary_notation_gets_a_suggestion(fill):
    with pytest.raises(mmcore.Error, match=re.escape("did you mean `( ph -> ( ps -> ph ) )`?")):
        fill("1:: |- ph -> ps -> ph\nqed:: |- ( ph -> ph )\n")
    with pytest.raises(mmcore.Error, match=re.escape("did you mean `x = x`?")):
        fill("qed:: |- x=x\n")
