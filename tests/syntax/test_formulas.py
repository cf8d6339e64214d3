from itertools import chain, product

import pytest

from mmcore import syntax
from mmcore.errors import Error
from mmcore.syntax import Settings
from mmcore.syntax import _formulas as formulas
from mmcore.syntax._formulas import recombine

GRAMMAR = r"""
$c ( ) -> /\ -. wff |- $.
$v p q r $.
wp $f wff p $. wq $f wff q $. wr $f wff r $.
wn $a wff -. p $.
wi $a wff ( p -> q ) $.
wa $a wff ( p /\ q ) $.
"""
CONNECTIVES = {"->", "/\\"}


def main_place(formula):
    """The place of the connective that only the outermost brackets enclose."""
    return next(
        place
        for place, symbol in enumerate(formula)
        if symbol in CONNECTIVES and formula[:place].count("(") - formula[:place].count(")") == 1
    )


def main_is_first(formula):
    return not CONNECTIVES & set(formula[: main_place(formula)])


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    """Every formula with two connectives: 108 nested on the left, 108 on the right, 18 within."""
    statements = [
        statement
        for (a, b, c), (x, y) in product(
            product("pqr", repeat=3), product(sorted(CONNECTIVES), repeat=2)
        )
        for statement in (f"( ( {a} {x} {b} ) {y} {c} )", f"( {a} {x} -. ( {b} {y} {c} ) )")
    ]
    path = tmp_path_factory.mktemp("formulas") / "small.mm"
    axioms = (f"ax{number} $a |- {each} $.\n" for number, each in enumerate(statements))
    path.write_text(GRAMMAR + "".join(axioms))
    return path


@pytest.fixture(scope="module")
def corpus(database):
    return formulas.from_database(database, syntax.Settings())


def test_every_formula_is_used_once(corpus):
    assert [len(examples) for examples in corpus] == [162, 18, 54]
    assert len({example.source[:-1] for example in chain(*corpus)}) == 234


def test_the_swap_is_withheld_where_the_main_connective_is_not_first(corpus):
    def kinds(examples):
        return {(main_is_first(source), source[-1]) for source, _ in examples}

    assert kinds(corpus.train + corpus.test) == {(True, "swap"), (True, "copy"), (False, "copy")}
    assert kinds(corpus.generalisation) == {(False, "swap")}


def test_targets_copy_or_swap_the_main_operands(corpus):
    for source, target in chain(*corpus):
        main = main_place(source)
        swapped = ("(", *source[main + 1 : -2], source[main], *source[1:main], ")", "swap")
        assert target == (swapped if source[-1] == "swap" else source)


def test_the_linear_rule_fits_all_of_training_and_none_of_generalisation(corpus):
    connectives = formulas.main_connectives(chain(*corpus))
    assert connectives == CONNECTIVES

    def fits(examples):
        swaps = [example for example in examples if example.source[-1] == "swap"]
        return {formulas.linear_swap(source, connectives) == target for source, target in swaps}

    assert (fits(corpus.train), fits(corpus.generalisation)) == ({True}, {False})


def test_a_connective_of_three_operands_also_comes_first():
    triples = [
        (f"( ( p & q & r{n} ) -> s )", f"( s -> ( p & q & r{n} ) )", True) for n in range(20)
    ]
    corpus = formulas.split([("( p & q )", "( q & p )", True), *triples], syntax.Settings())
    assert len(corpus.generalisation) == 10
    assert {source[-1] for source, _ in corpus.train if "->" in source} == {"copy"}


def test_formulas_with_rare_symbols_are_left_out():
    swaps = [(f"( s{n} -> s{m} )", f"( s{m} -> s{n} )", True) for n in range(125) for m in range(3)]
    corpus = formulas.split([*swaps, ("( rare -> s0 )", "( s0 -> rare )", True)], syntax.Settings())
    used = {" ".join(example.source[:-1]) for example in chain(*corpus)}
    assert used == {formula for formula, _, _ in swaps}


def test_the_task_is_swept_and_reported(database, tmp_path, sweep):
    sweep(tmp_path, tasks=["formulas"], database=database)
    sweep(tmp_path, tasks=["formulas"], architectures=["gru"])  # the folder now has the data
    page = syntax.report(tmp_path)
    text = page.read_text(encoding="utf-8")
    assert "Networks: 2." in text
    assert "## Formulas" in text
    assert "n/a" not in text
    assert page.with_name("formulas.png").read_bytes().startswith(b"\x89PNG")


def test_a_database_with_too_few_formulas_is_refused(tmp_path):
    path = tmp_path / "bare.mm"
    path.write_text(GRAMMAR + "ax $a |- ( p -> ( q -> p ) ) $.")
    with pytest.raises(Error, match=r"bare\.mm has too few formulas"):
        formulas.from_database(path, syntax.Settings())


def test_recombining_makes_new_formulas_from_operands_of_one_connective():
    swaps = [
        ("( a -> b )", "( b -> a )", True),
        ("( ( c + d ) -> e )", "( e -> ( c + d ) )", False),
        ("( c + d )", "( d + c )", True),
    ]
    new = {("( a -> e )", "( e -> a )", True), ("( ( c + d ) -> b )", "( b -> ( c + d ) )", False)}
    assert set(recombine(swaps, Settings(train_size=9, test_size=1, generalisation_size=1))) == {
        *swaps,
        *new,
    }
