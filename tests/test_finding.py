"""`Database.find`, `mmcore find`, and `show` for what has no proof."""

import json

import pytest

import mmcore


def labels(entries):
    return [entry.label for entry in entries]


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ("Ptolemy's theorem", "ptolemy"),
        ("PTOLEMY\N{RIGHT SINGLE QUOTATION MARK}S theorem", "ptolemy"),
        ("K\N{LATIN SMALL LETTER O WITH DIAERESIS}nigsberg bridges", "konigsberg"),
        ("derivatives of sines", "dvsin"),
        ("sum_ telescoping", "telfsum"),
        ("cos(_ + _) = _", "cosadd"),
        ("|- ( cos ` ( _ + _ ) ) = _", "cosadd"),
        ("_ = cos(x + y)", "cosadd"),
        ("A <= B /\\ B <= C -> A <= C", "letr"),
        ("B <= C /\\ A <= B -> A <= C", "letr"),
        ("sum_ k e. _ (_ - _)", "fsumsub"),
        ("recrec*", "recrec"),
    ],
)
def test_the_lemma_is_among_the_first_three(set_mm, query, label):
    assert label in labels(set_mm.find(query, limit=3))


def test_a_variable_stands_for_one_term_and_a_wildcard_for_any(set_mm):
    assert "subid" in labels(set_mm.find("A - A = _", limit=1))
    assert "subid1" not in labels(set_mm.find("A - A = _", limit=500))
    assert {"subid", "subid1"} <= set(labels(set_mm.find("_ - _ = _", limit=500)))


def test_a_lemmas_forms_are_one_entry(set_mm):
    entries = set_mm.find("sqrt(_ * _) = _")
    assert entries[0].label == "sqrtmul" and "sqrtmuld" in entries[0].forms
    assert "sqrtmuld" not in labels(entries)
    assert entries[0].formula == set_mm.formula("sqrtmul").removeprefix("|- ")
    assert entries[0].statement.endswith("-> sqrt(A * B) = sqrt(A) * sqrt(B)")
    [asked] = set_mm.find("sqrtmuld", limit=1)
    assert asked.label == "sqrtmuld" and "sqrtmul" in asked.forms and len(asked.hypotheses) == 4


def test_words_and_symbols_find_notation(set_mm):
    for query in "derivative", "_D", "cdv":
        entry = set_mm.find(query)[0]
        assert (entry.kind, entry.formula, entry.definition) == ("notation", "_D", "df-dv")
        assert entry.lemmas and all(" _D " in set_mm.formula(it) for it in entry.lemmas)


def test_a_goal_finds_lemmas_that_conclude_it_or_rewrite_it(set_mm):
    goal = "X e. RR+ /\\ Y e. RR+ -> log(X^2 / Y) <= log(X^2) - log(Y)"
    assert "relogdiv" in labels(set_mm.find(goal=goal, limit=5))
    assert "dvdsmul1" in labels(set_mm.find(goal="N e. ZZ -> N || N * (N + 1)", limit=5))


def test_a_place_leaves_out_what_may_not_be_used_there(set_mm):
    before = set_mm.find("sqrt(_ * _) = _", at="sqrtmuld", limit=100)
    named = [label for entry in before for label in (entry.label, *entry.forms)]
    assert "sqrtmul" in named and max(map(set_mm.number, named)) < set_mm.number("sqrtmuld")
    anywhere, at_end = (set_mm.find("Stirling's formula", at_end=it) for it in (False, True))
    assert anywhere[0].label == "stirling" and anywhere[0].is_in_mathbox
    assert not any(entry.is_in_mathbox or entry.is_discouraged for entry in at_end)
    assert "ax-1cn" in labels(set_mm.find("ax-1cn", at_end=True))
    assert "ax1cn" not in labels(set_mm.find("ax1cn", at_end=True))


@pytest.mark.parametrize("query", ['"', "NEAR(a b) OR not*", "a AND", "-", "\0", "é" * 500, "*"])
def test_no_text_is_taken_for_a_command_of_the_text_search(set_mm, query):
    try:
        assert isinstance(set_mm.find(query), list)
    except mmcore.Error as error:
        assert str(error).startswith("cannot read")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query": "abs(_ + ) <= _"}, "cannot read `abs"),
        ({"query": "abs(_ + alpha)"}, "`alpha` is not a symbol"),
        ({"goal": "A +"}, "cannot read `A"),
        ({"query": " "}, "either a query or a goal"),
        ({"query": "sum", "goal": "A = A"}, "either a query or a goal"),
        ({"query": "sum", "at": "nothing"}, "no statement labelled `nothing`"),
        ({"query": "sum", "at": "syl", "at_end": True}, "not both"),
        ({"query": "sum", "limit": 0}, "limit"),
    ],
)
def test_a_bad_query_is_refused(set_mm, arguments, message):
    with pytest.raises(mmcore.Error, match=message):
        set_mm.find(**arguments)


def test_descriptions_and_disjoint_conditions(set_mm):
    assert set_mm.description("df-prm").startswith("Define the set of prime numbers. (Contributed")
    assert set_mm.disjoint("ax-5") == [("ph", "x")]
    # The pairs of a dummy bind only the proof.
    assert set_mm._core.disjoint_groups("sbth") and set_mm.disjoint("sbth") == []


def test_the_commands_work_on_a_database_without_classes(propositional, cli):
    done = cli("find", propositional, "-. -. _ -> _", "--json", "--limit", 1, "--at-end")
    assert json.loads(done.stdout)["label"] == "unnegate"
    assert cli("find", propositional, "--goal", "-. -. q -> q").stdout.startswith("unnegate  ")
    assert cli("find", propositional, "zebra").returncode == 3
    assert cli("find", propositional).returncode == 2
    assert cli("find", propositional, "weaken", "--limt", 3).returncode == 2


def test_show_takes_axioms_definitions_and_symbols(cli, write):
    path = write(
        "$c wff |- T ( ) -> $. $v p q $. wp $f wff p $. wq $f wff q $.\n"
        "wi $a wff ( p -> q ) $. $( Truth. $) wt $a wff T $.\n"
        "${ $d p q $. ax.1 $e |- p $. $( An\n axiom. $) ax $a |- ( q -> p ) $. $}\n"
        "$( Defines truth. $) df-t $a |- T $.\n"
    )
    shown = cli("show", path, "ax").stdout
    assert shown == "An axiom.\n$d p q $.\nax.1  |- p\nax  |- ( q -> p )\n"
    assert cli("show", path, "df-t").stdout == "Defines truth.\ndf-t  |- T\n"
    assert cli("show", path, "T").stdout == "Truth.\nwt  wff T\n\nDefines truth.\ndf-t  |- T\n"
    assert cli("show", path, "nothing").returncode == cli("show", path, "p").returncode == 1
