"""The `$d` pairs that a proof needs, and the few `$d` statements that declare them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, permutations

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
    allowed, missing = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    needed = [ordered for pair in pairs for ordered in permutations(pair)]
    if not needed:
        return []
    variables = {a for a, _ in needed}
    for group in database.disjoint_groups(label):
        for a, b in permutations(variables.intersection(group), 2):
            allowed[a].add(b)
    own = own_variables(database, label)
    for a, b in needed:
        if b in allowed[a]:
            continue
        if a == b or "$" in a or a.split() != [a]:
            raise DatabaseError(f"in the new proof of `{label}`: {a!r} and {b!r} are no `$d` pair")
        if a in own and b in own and not may_weaken:
            raise DatabaseError(f"`$d {a} {b}` would weaken the theorem `{label}`")
        allowed[a].add(b)
        missing[a].add(b)

    # Dummies come first, as in `$d x y ph $.`
    order = sorted(variables, key=lambda variable: (variable in own, variable))
    return _covering(order, allowed, missing, width)


def statements_for(order: list[str], pairs: Iterable[Pair], width: int) -> list[str]:
    """Statements that declare exactly `pairs`, with their variables in this order."""
    allowed, missing = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for pair in pairs:
        for a, b in permutations(pair):
            allowed[a].add(b)
            missing[a].add(b)
    return _covering(order, allowed, missing, width)


def own_variables(database: _core.Database, label: str) -> set[str]:
    """The mandatory variables of an assertion."""
    return {database.formula(f).split()[1] for f in database.hypotheses(label, floating=True)}


def declared_pairs(database: _core.Database, label: str) -> set[Pair]:
    """All the pairs in force at an assertion."""
    groups = database.disjoint_groups(label)
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


def unused_pairs(database: _core.Database, label: str, proof: str | None) -> set[Pair]:
    """The mandatory pairs that `proof`, or else the stored one, is known not to need."""
    own = own_variables(database, label)
    mandatory = {pair for pair in declared_pairs(database, label) if pair <= own}
    needed = _core.needed_pairs(database, label, proof) if mandatory else None
    return set() if needed is None else mandatory - set(map(frozenset, needed[1]))


def _covering(
    order: list[str], allowed: dict[str, set[str]], missing: dict[str, set[str]], width: int
) -> list[str]:
    """Statements that declare all the `missing` pairs, and only `allowed` ones."""
    statements = []
    for first in order:
        while missing[first]:
            group = _grown([first], order, allowed, missing, width)
            for a, b in permutations(group, 2):
                missing[a].discard(b)
            statements.append(_statement(variable for variable in order if variable in group))
    return statements


def joined(statements: list[str], indent: int, line: str = "") -> list[str]:
    """Lines that hold as many `$d` statements as fit. The first continues `line`, if given."""
    lines = [line] if line else []
    for statement in statements:
        if lines and len(lines[-1]) + 2 + len(statement) <= WIDTH:
            lines[-1] += "  " + statement
        else:
            lines.append(" " * indent + statement)
    return lines


def _grown(
    group: list[str],
    order: list[str],
    allowed: dict[str, set[str]],
    missing: dict[str, set[str]],
    width: int,
) -> list[str]:
    """`group` with more variables: each time the one that adds the most missing pairs."""
    while True:
        gains = {
            other: len(missing[other].intersection(group))
            for other in order
            if allowed[other].issuperset(group)
            and (len(group) == 1 or len(_statement([*group, other])) <= width)
        }
        if not any(gains.values()):
            return group
        group = [*group, max(gains, key=gains.__getitem__)]


def _statement(variables: Iterable[str]) -> str:
    return f"$d {' '.join(variables)} $."
