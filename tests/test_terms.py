import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mmcore
from mmcore import Ragged


def split_terms(database, tokens):
    terms, start, missing = [], 0, 1
    for end, token in enumerate(tokens, 1):
        missing += (0 if token < 0 else database.arities[token]) - 1
        if missing == 0:
            terms.append(None if token < 0 else database.spell(tokens[start:end]))
            start, missing = end, 1
    return terms


@given(st.lists(st.lists(st.integers(-1, 2**40))))
def test_ragged_rows_come_back(rows):
    ragged = Ragged.from_rows(rows)
    assert [row.tolist() for row in ragged] == rows
    assert ragged.owners().tolist() == [i for i, row in enumerate(rows) for _ in row]


def test_steps_as_arrays(logic):
    database = mmcore.Database(logic)
    steps = database.steps("chain")
    labels = [database.labels[number] for number in steps.labels]
    assert labels == ["chain.1", "chain.2", "syl", "chain.3", "syl"]
    assert [row.tolist() for row in steps.premises] == [[], [], [0, 1], [], [2, 3]]
    assert database.spell(steps.goals[2]) == "( ph -> ch )"
    assert split_terms(database, steps.substitutions[-1]) == ["ph", "ch", "th"]
    with pytest.raises(mmcore.DatabaseError, match=r"`rotate` has no steps: .* `\?`"):
        database.steps("rotate")


def test_viable_theorems_for_a_batch(logic):
    database = mmcore.Database(logic)
    texts = ["|- ( y = z -> A. x y = z )", "( x = z -> A. x x = z )"]
    goals = Ragged.from_rows(database.parse(text, context="rotate") for text in texts)
    viable = database.viable([database.number("rotate")] * 2, goals)
    first, second = ([database.labels[number] for number in row] for row in viable.theorems)
    assert set(first) - set(second) == {"vacuous"}
    values = split_terms(database, viable.substitutions[first.index("syl")])
    assert dict(zip(database.variables("syl"), values, strict=True)) == {
        "wph": "y = z",
        "wps": None,
        "wch": "A. x y = z",
    }


@given(st.lists(st.integers(-2, 40), max_size=6))
def test_any_tokens_spell_a_term_or_give_an_error(tokens):
    database = mmcore.demo()
    try:
        text = database.spell(tokens)
    except mmcore.Error as error:
        assert "token" in str(error)
    else:
        assert database.parse(text, context="cases").tolist() == tokens


def test_malformed_batches_are_refused(logic):
    database = mmcore.Database(logic)
    goal, context = database.parse("ph", context="swap"), [database.number("swap")]
    for contexts, goals, cause in [
        (context, Ragged(goal, np.array([0, 5])), "offsets"),
        (context * 2, Ragged.from_rows([goal]), "one context"),
        ([10**6], Ragged.from_rows([goal]), "one context"),
        (context, Ragged.from_rows([[database.number("vx")]]), "`vx` stands where a wff"),
    ]:
        with pytest.raises(mmcore.Error, match=cause):
            database.viable(contexts, goals)


@pytest.mark.parametrize("name", ["set", "iset", "nf", "hol", "ql"])
def test_each_stored_step_is_viable_and_spells_its_theorem(databases, name):
    database = mmcore.Database(databases / f"{name}.mm")
    theorems = database.theorems()
    for label in theorems[:: len(theorems) // 25]:
        steps = database.steps(label)
        assert f"|- {database.spell(steps.goals[-1])}" == database.formula(label)
        viable = database.viable([database.number(label)] * len(steps.goals), steps.goals)
        own = {database.number(hypothesis) for hypothesis in database.hypotheses(label)}
        for number, row in zip(steps.labels, viable.theorems, strict=True):
            assert number in own or number in row


def test_the_prover_refuses_an_ambiguous_grammar(cli, databases, conformance):
    for path in databases / "miu.mm", conformance / "cases" / "grammar-ambiguous.mm":
        done = cli("prove", path, mmcore.Database(path).theorems()[0])
        assert done.returncode == 1
        assert "ambiguous" in done.stderr and f"{path.name}:" in done.stderr


def test_substitute_unify_and_apply(logic):
    database = mmcore.Database(logic)
    ph, ps, x = map(database.number, ["wph", "wps", "vx"])

    def term(text):
        return database.parse(text, context="rotate")

    swapped = database.substitute(term("( ph -> ps )"), {ph: [ps], ps: term("-. ph")})
    assert database.spell(swapped) == "( ps -> -. ph )"
    with pytest.raises(mmcore.Error, match="cannot stand for"):
        database.substitute(term("A. x ph"), {x: term("ph")})

    values = database.unify(term("( ph -> -. ch )"), term("( -. ps -> ps )"), [ph, ps])
    assert {k: database.spell(v) for k, v in values.items()} == {ph: "-. -. ch", ps: "-. ch"}
    assert database.unify(term("ph"), term("-. ph"), [ph]) is None
    assert database.unify(term("ph"), term("ps"), []) is None

    goals = database.apply("syl", term("( ph -> ch )"), [term("F.")], context="rotate")
    assert list(map(database.spell, goals)) == ["( ph -> F. )", "( F. -> ch )"]
    assert database.apply("twothings", term("-. A. x x = x"), context="rotate") is None
    assert database.apply("chain", term("( ph -> ch )"), [term("F.")] * 2, context="swap") is None
