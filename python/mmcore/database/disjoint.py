"""The `$d` pairs that a proof needs, and the few `$d` statements that declare them."""

from collections.abc import Iterable
from itertools import combinations

from mmcore import _core
from mmcore.database.wrapping import WIDTH
from mmcore.errors import DatabaseError

Pair = frozenset[str]


def disjoint_statements(
    database: _core.Database,
    label: str,
    pairs: Iterable[tuple[str, str]],
    width: int,
    may_weaken: bool,
) -> list[str]:
    """Statements that declare those of `pairs` that the theorem lacks, each within `width`.

    They imply no pair that is neither needed nor declared already.
    """
    needed = list(pairs)
    if not needed:
        return []
    variables = {variable for pair in needed for variable in pair}
    declared = {pair for pair in declared_pairs(database, label) if pair <= variables}
    own = own_variables(database, label)
    missing: set[Pair] = set()
    for a, b in needed:
        if frozenset((a, b)) in declared:
            continue
        if a == b or any("$" in each or each.split() != [each] for each in (a, b)):
            raise DatabaseError(f"in the new proof of `{label}`: {a!r} and {b!r} are no `$d` pair")
        if a in own and b in own and not may_weaken:
            raise DatabaseError(f"`$d {a} {b}` would weaken the theorem `{label}`")
        missing.add(frozenset((a, b)))

    # Dummies come first, as in `$d x y ph $.`
    order = sorted(variables, key=lambda variable: (variable in own, variable))
    return statements_for(order, missing, width, declared)


def statements_for(
    order: list[str], pairs: Iterable[Pair], width: int, declared: Iterable[Pair] = ()
) -> list[str]:
    """Statements that declare `pairs`, and no others but `declared` ones, in this `order`."""
    new, old = ([(min(pair), max(pair)) for pair in each] for each in (pairs, declared))
    return [f"$d {' '.join(group)} $." for group in _core.disjoint_groups(order, new, old, width)]


def own_variables(database: _core.Database, label: str) -> set[str]:
    """The mandatory variables of an assertion."""
    statements = (
        database.formula(each).split() for each in database.hypotheses(label, floating=True)
    )
    return {variable for _typecode, variable in statements}


def declared_pairs(database: _core.Database, label: str) -> set[Pair]:
    """All the pairs in force at an assertion."""
    groups = database.disjoint_groups(label)
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


def unused_pairs(database: _core.Database, label: str, proof: str | None) -> set[Pair]:
    """The mandatory pairs that `proof`, or else the stored one, is known not to need."""
    own = own_variables(database, label)
    mandatory = {pair for pair in declared_pairs(database, label) if pair <= own}
    needed = _core.needed_pairs(database, label, proof) if mandatory else None
    if needed is None:
        return set()
    _, among_own = needed
    return mandatory - set(map(frozenset, among_own))


def joined(statements: list[str], indent: int, line: str = "") -> list[str]:
    """Lines that hold as many `$d` statements as fit. The first continues `line`, if given."""
    lines = [line] if line else []
    for statement in statements:
        if lines and len(lines[-1]) + 2 + len(statement) <= WIDTH:
            lines[-1] += "  " + statement
        else:
            lines.append(" " * indent + statement)
    return lines
