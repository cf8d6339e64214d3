"""What the lines of a sketch mean, as steps and `$d` conditions, and their faults."""

from pathlib import Path
from textwrap import dedent

import pytest

import mmcore
from mmcore import _core

ARITHMETIC = Path(__file__).parent / "fixtures" / "arithmetic.mm"


@pytest.fixture(scope="module")
def small():
    return _core.Notation(mmcore.Database(ARITHMETIC)._core)


@pytest.fixture(scope="module")
def large(set_mm):
    return _core.Notation(set_mm._core)


def theorem_of(notation, text):
    [theorem], faults = notation.read_sketch("t.mms", "theorem new\n" + dedent(text).strip("\n"))
    assert [fault[3] for fault in faults] == []
    return theorem


def lines_of(notation, text):
    """The steps of the worksheet."""
    lines = theorem_of(notation, text).worksheet().splitlines()
    return [line.replace(" |-", "", 1) for line in lines if " |- " in line]


def faults_of(notation, text):
    """The line, the text and the message of each fault, and the texts of the steps that remain."""
    theorems, faults = notation.read_sketch("t.mms", text)
    found = [(line, text.encode()[start:end].decode(), why) for start, end, line, why, _ in faults]
    return found, [step.text for theorem in theorems for step in theorem.steps() if step.text]


def apart(notation, text, variable):
    groups = theorem_of(notation, text).disjoint
    return {other for group in groups if variable in group for other in group} - {variable}


def test_a_statement_is_in_deduction_form_if_anything_is_given(small):
    text = "let B = F(A)\ngiven A, C e. RR, A > 0\ngiven |- N e. RR\nshow A != 0 using ltle, modfz"
    assert lines_of(small, text) == [
        "h2:: B = ( F ` A )",
        "h3:: ( ph -> A e. RR )",
        "h3.1:: ( ph -> C e. RR )",
        "h3.2:: ( ph -> 0 < A )",
        "h4:: N e. RR",
        "qed::?ltle,modfz ( ph -> A =/= 0 )",
    ]
    assert lines_of(small, "let B = 1\nshow B = 1\nassume A = 1\n have A > 0") == [
        "h2:: B = 1",
        "5:: ( A = 1 -> 0 < A )",
        "qed:: B = 1",
    ]


def test_blocks_nest_by_indentation_and_end_their_abbreviations(small):
    text = """
        given ps
        show ch
        let square(x) = x^2
        assume x e. A, y e. B
          let C = x + y
          let big(z) = z > C
          assume big(1)
            have square(C) = 1, ps
          have x = y
        have C = 0
    """
    block = r"( ( ph /\ x e. A ) /\ y e. B )"
    assert lines_of(small, text)[1:-1] == [
        rf"9:: ( ( {block} /\ ( x + y ) < 1 ) -> ( ( x + y ) ^ 2 ) = 1 )",
        rf"9.1:: ( ( {block} /\ ( x + y ) < 1 ) -> ps )",
        f"10:: ( {block} -> x = y )",
        "11:: ( ph -> C = 0 )",
    ]


def test_a_chain_gives_its_links_and_its_ends(small):
    text = """
        given ps
        show ch
        have A = B using ltle
               = C   // a comment
               <= N +
                  1 using modfz
    """
    assert lines_of(small, text)[1:-1] == [
        "4::?ltle ( ph -> A = B )",
        "5:: ( ph -> B = C )",
        "5.1:4,5:eqtrd ( ph -> A = C )",
        "6::?modfz ( ph -> C <_ ( N + 1 ) )",
        "6.1:5.1,6:eqbrtrd ( ph -> A <_ ( N + 1 ) )",
    ]


@pytest.mark.parametrize(
    ("chain", "ends", "is_glued"),
    [
        ("A\n = B\n = C", "A = C", True),
        ("A < B = C", "A < C", True),
        ("A > B = C", "C < A", True),
        ("A = B >= C", "C <_ A", True),
        ("A = B e. C", "A e. C", True),
        ("A e. B C_ C", "A e. C", True),
        ("A = B != C", "A =/= C", True),
        ("A C_ B C_ C", "A C_ C", True),
        ("A || B = C", "A || C", True),
        ("ps <-> ch\n <-> th", "( ps <-> th )", True),
        ("A <= B < C", "A < C", False),
        ("A >= B > C >= D", "D < A", False),
    ],
)
def test_the_ends_of_a_chain(large, chain, ends, is_glued):
    prefix, formula = lines_of(large, f"given ta\nshow et\nhave {chain}")[-2].split(" ", 1)
    _, premises, lemma = prefix.split(":")
    assert (formula, bool(lemma), premises.count(",")) == (f"( ph -> {ends} )", is_glued, 1)


def test_an_obtain_ends_with_its_block(small):
    text = """
        given ps
        show ch
        assume th
          obtain x e. A with x > 0
          have B = 1
          have x = 1
        have C = 1
    """
    steps = [line.split(" ", 1)[1] for line in lines_of(small, text)]
    outer = r"( ph /\ th )"
    for formula in "E. x e. A 0 < x", "B = 1", "E. x e. A x = 1":
        assert f"( {outer} -> {formula} )" in steps
    assert rf"( ( ( {outer} /\ x e. A ) /\ 0 < x ) -> x = 1 )" in steps
    assert steps[-2:] == ["( ph -> C = 1 )", "( ph -> ch )"]


@pytest.mark.parametrize("given", ["", "given ps"])
@pytest.mark.parametrize("block", ["", "assume ch"])
@pytest.mark.parametrize(
    "obtain",
    [
        "x e. A with x > 0",
        "x with x > 0",
        "x e. A",
        "x, y e. A with x < y, y < 1",
        "x, y with x < y",
        "M e. A with M > x",
        "z e. A with A. x e. A x < z",
    ],
)
def test_the_glue_of_an_obtain_is_complete_and_keeps_the_conditions(
    set_mm, large, given, block, obtain
):
    text = f"{given}\nshow E. z e. A z = 1\n{block}\n obtain {obtain}\n"
    text += " have B = 1\n assume w e. A\n  have w = x"
    theorem = theorem_of(large, text)
    _, steps, faults = _core.Worksheet.check(set_mm._core, "t.mmp", theorem.worksheet())
    written = [step.name for step in theorem.steps() if step.kind not in ("glue", "hypothesis")]
    assert (faults, [step[0] for step in steps if step[4]]) == ([], written)


def test_a_variable_is_renamed_where_it_would_clash(small):
    text = "show ps\nassume E. k e. A N = 2*k\n obtain k e. A with N = 2*k\n have k e. RR"
    assert lines_of(small, text)[1].endswith(r"/\ x e. A ) /\ N = ( 2 x. x ) ) -> x e. RR )")
    text = "show ps\nassume A. x e. A x > 0\n assume x e. A\n  have x > 0"
    assert lines_of(small, text)[0].endswith(r"( ( A. x e. A 0 < x /\ y e. A ) -> 0 < y )")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("given A. k e. A F(k) = N\nshow ps\nassume x e. B\n have ps", "ph ps A B F N x"),
        ("let B = F(k)\nlet C = B + 1\nshow sum_ k e. A C = N", "A F N"),
        ("let B depend on k\nshow sum_ k e. A B = N", "A N"),
        ("given k e. A -> B e. RR\nshow sum_ k e. A B = N", "ph A N"),
        ("given k e. A -> F(k) e. RR\nshow sum_ k e. A F(k) = N", "ph A F N"),
        ("given |- k = N -> B = C\nshow sum_ k e. A B = C", "A C N"),
        ("given k e. A\nshow E. x e. A x = k", "x"),
    ],
)
def test_a_bound_variable_is_apart_from_all_that_do_not_depend_on_it(small, text, expected):
    assert apart(small, text, "k") == set(expected.split())


def test_all_faults_are_found_and_the_other_steps_stay(small):
    text = dedent("""\
        theorem one
        show A = B using nolemma
        have A u. B i^i C = A
        have A = 1
        hav A = 2
        have A = foo
               = 2
               = bar + 1
        assume A < 1
        assume A <
          have A = 3
          have é = 1
        have A < B > C
        obtain 2 e. A with ps
        have A = 0
        theorem one
        given A
        have ps
    """)
    faults, steps = faults_of(small, text)
    assert [fault[:2] for fault in faults] == [
        (2, "nolemma"),
        (3, "A u. B i^i C"),
        (5, "hav"),
        (6, "foo"),
        (8, "bar"),
        (9, "assume"),
        (10, ""),
        (12, "é"),
        (13, "> C"),
        (14, "2 e. A"),
        (16, "theorem one"),
        (16, "one"),
        (17, "A"),
    ]
    assert steps == ["A = 1", "A < B", "> C", "A = B"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "starts with `theorem`"),
        ("show ph", "starts with `theorem`"),
        ("theorem\nshow ph", "needs a label"),
        ("theorem a$b\nshow ph", "needs a label"),
        ("theorem ltle\nshow ph", "an axiom"),
        ("theorem mod\nshow ph", "a symbol"),
        ('theorem t "open\nshow ph', "no closing"),
        ('theorem t\nshow ph\n"too late"', "just after"),
        ("theorem t\nafter nothing\nshow ph", "no statement labelled"),
        ("theorem t\nafter wi\nshow A = B", "declared later"),
        ("theorem t\nafter ltle\nshow ph using modfz", "comes before"),
        ("theorem t\nshow ph, ps", "one formula"),
        ("theorem t\nshow ph\nshow ps", "only one"),
        ("theorem t\nshow ph\ngiven ps", "before `show`"),
        ("theorem t\nhave ph\nshow ph", "after `show`"),
        ("theorem t\ngiven ps using ltle\nshow ph", "goes with"),
        ("theorem t\nlet x = 1\nshow ph", "defines a variable"),
        ("theorem t\nshow A = 1\nlet A = 2", "another name"),
        ("theorem t\nshow ph\nlet S(n) = sum_ k e. A n\nhave S(k) = 1", "binds the variable `k`"),
        pytest.param("theorem t\nshow ph\n" + "let A = A + A\n" * 15, "65,534", id="doubling"),
        pytest.param(
            "theorem t\nshow ph\nassume ps" + ", ps" * 100 + "\n have ps", "100", id="deep"
        ),
    ],
)
def test_a_fault_names_its_cause(small, text, message):
    [(_, _, found)], _ = faults_of(small, text)
    assert message in found


def test_a_file_reads_alike_however_it_was_saved(small):
    text = 'theorem t // note\n  "See https://a.b and\n  ` ( F " A ) ` ." // note\n'
    text += "show ps\nassume ch\n  have A = B\n    = C\n"
    saved = "\ufeff" + text.replace("  ", "\t").replace("\n", " \r\n")
    [clean], [other] = (small.read_sketch("t.mms", each)[0] for each in (text, saved))
    assert clean.worksheet() == other.worksheet()
    assert clean.description == 'See https://a.b and ` ( F " A ) ` .'
    assert [step.line for step in other.steps()] == [6, 7, 7, 4]


def test_a_mathbox_has_its_own_symbols(set_mm, large):
    assert "mathbox" in faults_of(large, "theorem new\nshow 2 e. Even")[0][0][2]
    assert theorem_of(large, "after df-odd\nshow 2 e. Even").after == "df-odd"


def test_the_worksheet_grows_in_proportion_to_the_steps(small):
    def size(count):
        block = "assume ps\n obtain x e. A with x > 0\n have x = 1\n  = 2\n"
        chain = "have A" + "\n = 1" * count
        return len(theorem_of(small, "given ch\nshow th\n" + block * count + chain).worksheet())

    assert size(600) < 2.1 * size(300)


@pytest.mark.parametrize("given", ["", "given ps"])
@pytest.mark.parametrize(("domain", "first"), [("NN", "1"), ("NN0", "0"), ("ZZ>=(M)", "M")])
@pytest.mark.parametrize("goal", ["N < 2^N", "A. k e. {} k < 2^k", "N e. {} -> N < 2^N"])
def test_an_induction_step_brings_its_base_case(set_mm, large, given, domain, first, goal):
    text = f"{given}\nshow {goal.format(domain)}\nassume k e. {domain}, k < 2^k\n have k + 1 > 0"
    theorem = theorem_of(large, text)
    implied = [step.text for step in theorem.steps() if step.kind == "induction"]
    assert implied == [f"{first} < 2^{first}", "k + 1 < 2^(k + 1)"]
    _, steps, faults = _core.Worksheet.check(set_mm._core, "t.mmp", theorem.worksheet())
    # Only the four substitution instances are left to the prover, beside the steps with a text.
    assert (faults, sum(step[4] for step in steps)) == ([], 4 + 4)


@pytest.mark.parametrize(
    "text",
    [
        "show N > 0\nassume k e. NN, k > 1\n have k + 1 > 2\nhave 2 > 1",
        "show 8 || N\nassume a e. NN0, 120 || a\n have 8 || a\nhave 120 || N",
    ],
)
def test_a_case_or_a_lemma_is_not_taken_for_an_induction(large, text):
    assert [step.kind for step in theorem_of(large, text).steps()] == ["have", "have", "show"]


def test_a_binder_hides_an_abbreviation_of_its_variable(small):
    text = "show E. y e. A y > 0\nlet y = N / 2\nlet twice(y) = 2 * y\n"
    text += "have y > 0, E. y e. A twice(y) > 0"
    assert lines_of(small, text)[:2] == ["5:: 0 < ( N / 2 )", "5.1:: E. y e. A 0 < ( 2 x. y )"]


def test_a_stored_theorem_need_not_be_stated_again(large):
    [theorem], faults = large.read_sketch("t.mms", "theorem addcomd\nlet S = A + B\nhave S e. CC")
    assert not faults and [step.formula for step in theorem.steps()] == [
        "( ph -> A e. CC )",
        "( ph -> B e. CC )",
        "( ph -> ( A + B ) e. CC )",
        "( ph -> ( A + B ) = ( B + A ) )",
    ]
