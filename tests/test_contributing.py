"""Filling gaps, statements, and set.mm's rules."""

import pytest

import mmcore

RULES = """$c |- wff a b c d $. wa $a wff a $. wb $a wff b $. wc $a wff c $. wd $a wff d $.
ax-a $a |- a $.
${ ab.1 $e |- a $. ab $a |- b $. $}
$( Old.  (New usage is
   discouraged.) $)
old-c $a |- c $.
lemma $p |- b $= ax-a ab $.
use-old $p |- c $= ? $.
$( Begins. $) mathbox $a |- a $.
$( Mathbox for Ann $) ann-d $a |- d $. ann $p |- d $= ? $.
$( Mathbox for Bob $) bob $p |- d $= ? $.
"""


def proofs(path, *labels, **options):
    results = mmcore.Prover(mmcore.Database(path), **options).prove(labels, passes=20)
    return [result.proof for result in results]


def test_discouraged_lemmas_and_other_mathboxes_are_off_limits(write):
    path, labels = write(RULES), ("use-old", "ann", "bob")
    assert proofs(path, *labels) == [None, "( ann-d ) A", None]
    assert proofs(path, *labels, rules=False) == ["( old-c ) A", "( ann-d ) A", "( ann-d ) A"]


def test_avoiding_is_transitive(write):
    path = write(RULES.replace("use-old", "goal $p |- b $= ? $. use-old"))
    assert proofs(path, "goal") == ["( lemma ) A"]
    assert proofs(path, "goal", avoid=["lemma"]) == ["( ax-a ab ) AB"]
    assert proofs(path, "goal", avoid=["ax-a"]) == [None]
    with pytest.raises(mmcore.Error, match="no statement labelled `absent`"):
        proofs(path, "goal", avoid=["absent"])


def test_a_usage_promise_binds_the_lemmas_of_its_theorem(write):
    more = (
        "goal $p |- b $= ? $. user $p |- b $= goal $. $( $j usage 'user' avoids 'ax-a'; $) use-old"
    )
    path = write(RULES.replace("use-old", more))
    assert proofs(path, "goal") == [None]
    assert proofs(path, "goal", rules=False) == ["( lemma ) A"]


def test_gaps_that_share_an_unknown_formula_are_solved_together(write, logic_text):
    given = "t.1 $e |- ( ph -> ps ) $. t.2 $e |- ( ph -> ch ) $. t.3 $e |- ( ch -> th ) $."
    path = write(logic_text + f"${{ {given} t $p |- ( ph -> th ) $= ? ? ? ? ? syl $. $}}")
    assert proofs(path, "t") == ["( syl ) ACDFGH"]


def test_written_steps_are_kept(write, logic_text):
    claim = r"t $p |- ( ( ph /\ ps ) -> ( ch -> ps ) ) $= wph wps wa wps wph wa ? ? ? syl $."
    database = mmcore.Database(write(logic_text + claim))
    [result] = mmcore.Prover(database).prove("t")
    database.write(database.path, [result])
    database = mmcore.Database(database.path)
    steps = database.steps("t")
    assert database.labels[steps.labels[-1]] == "syl"
    assert database.spell(steps.goals[steps.premises[-1][0]]) == r"( ( ph /\ ps ) -> ( ps /\ ph ) )"


def test_gaps_that_stay_open_are_listed(cli, write, logic_text):
    path = write(logic_text + "t $p |- ( ph -> F. ) $= wph wps wfal ? ? syl $.")
    done = cli("prove", path, "t", "--passes", 10)
    assert done.returncode == 3
    assert "  ? |- ( ph -> ps )\n  ? |- ( ps -> F. )\n" in done.stdout


def test_a_statement_from_the_command_line(cli, logic):
    claim = ["--statement", "( ph -> ch )", "--hypothesis", "|- ( ph -> ps )"]
    done = cli("prove", logic, *claim, "--hypothesis", "( ps -> ch )")
    assert (done.returncode, "$= ( syl ) ABCDEF $." in done.stdout) == (0, True)


def test_a_statement_that_lacks_only_a_pair_says_which(logic):
    prover, claim = mmcore.Prover(mmcore.Database(logic)), "( ps -> A. y ps )"
    assert prover.prove_statement(claim, passes=20).reason == "it follows once you add $d ps y $."
    assert prover.prove_statement(claim, disjoint=["y ps"]).proof == "( vacuous ) ABC"


@pytest.mark.parametrize(
    ("statement", "cause", "marked"),
    [
        ("( ph -> -> ps )", "`->` cannot come here", "-> ps"),
        ("( ph -> ps", "it ends too early", "$="),
        ("( ph => ps )", "`=>` is not a declared", "=>"),
    ],
)
def test_a_malformed_statement_gets_a_pointer(cli, logic, statement, cause, marked):
    done = cli("prove", logic, "--statement", statement)
    *_, source, pointer = done.stderr.splitlines()
    assert done.returncode == 1 and cause in done.stderr
    assert source[pointer.index("^") :].startswith(marked)


def test_a_statement_stays_text(logic):
    with pytest.raises(mmcore.Error, match="without `\\$`"):
        mmcore.Prover(mmcore.Database(logic)).prove_statement("F.", hypotheses=["F. $. a $a |- F."])


def test_no_pair_is_advised_that_takes_a_theorems_point_away(set_mm, write):
    prover = mmcore.Prover(set_mm)
    given, claim = "( x = y -> ( ph <-> ps ) )", "( E. x ph -> ph )"
    sheet = write(f"$theorem new\nh1:: |- {given}\nqed:: |- {claim}\n", "t.mmp")
    assert "$d ph x" in prover.prove_statement(claim, passes=300).reason
    for result in (
        prover.prove_statement(claim, hypotheses=[given], passes=300),
        prover.prove_worksheet(sheet, passes=300).result,
    ):
        assert result.proof is None and "$d ph x" not in result.reason
