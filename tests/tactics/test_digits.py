import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tactics.problems import numeral

import mmcore

RELATIONS = {"=": operator.eq, "<": operator.lt, "<_": operator.le, "=/=": operator.ne}
OPERATIONS = {"+": operator.add, "x.": operator.mul, "-": operator.sub}


def combine(parts):
    left, name, right = parts
    if name == "-" and left[1] < right[1]:
        left, right = right, left
    return f"( {left[0]} {name} {right[0]} )", OPERATIONS[name](left[1], right[1])


numbers = st.one_of(st.integers(0, 12), st.integers(0, 10**12)).map(lambda n: (numeral(n), n))
expressions = st.recursive(
    numbers | st.just(("10", 10)),
    lambda inner: st.tuples(inner, st.sampled_from(list(OPERATIONS)), inner).map(combine),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def prove(set_mm, tmp_path_factory):
    """Tries each formula as a theorem that follows set.mm's decimal arithmetic."""
    text, path = set_mm.path.read_text(), tmp_path_factory.mktemp("arithmetic") / "db.mm"
    start = text[: text.index("$(\n=-=-", text.index(" 9t9e81 $p"))]

    def prove(formulas, passes=1):
        claims = [f"claim{n} $p |- {formula} $= ? $." for n, formula in enumerate(formulas)]
        path.write_text("\n".join([start, *claims]))
        database = mmcore.Database(path)
        labels = database.open_theorems()
        return mmcore.Prover(database, avoid=labels).prove(labels, passes=passes)

    return prove


def test_true_facts_are_calculated_without_search_and_false_ones_are_not(prove):
    claims = {}

    @given(expressions, expressions, st.sampled_from(["NN0", "ZZ", "RR", "CC"]))
    def collect(a, b, numbers):
        claims.update(
            {f"{a[0]} {name} {b[0]}": holds(a[1], b[1]) for name, holds in RELATIONS.items()}
        )
        claims.update({f"{a[0]} = {numeral(a[1])}": True, f"{b[0]} e. {numbers}": True})

    collect()
    for a in range(13):
        for b in range(13):
            claims[f"( {numeral(a)} + {numeral(b)} ) = {numeral(a + b)}"] = True
            claims[f"( {numeral(a)} x. {numeral(b)} ) = {numeral(a * b)}"] = True
            claims[f"{numeral(a)} <_ {numeral(b)}"] = a <= b
    results = prove(claims)
    assert {
        claim: result.proof is not None for claim, result in zip(claims, results, strict=True)
    } == claims
    assert all(result.expanded == 0 for result in results if result.proof)


def test_large_numbers_and_calculation_inside_a_search(prove):
    a, b = 3**100, 7**60
    formulas = [
        f"( {numeral(a)} x. {numeral(b)} ) = {numeral(a * b)}",
        f"( ph -> ( {numeral(1234)} + {numeral(8766)} ) = {numeral(10000)} )",
        f"( {numeral(641)} e. ZZ /\\ {numeral(99)} < {numeral(641)} )",
    ]
    assert all(result.proof for result in prove(formulas, passes=300))


def test_long_numerals_are_calculated_up_to_the_limit(prove):
    factors = [(10**60 - 3, 7**70), (7**340, 123456), (7**360, 123456)]
    claims = [f"( {numeral(a)} x. {numeral(b)} ) = {numeral(a * b)}" for a, b in factors]
    assert [result.reason for result in prove(claims)] == [None, None, "out of passes"]
