"""Turns the `$d` pairs that a new proof needs into a few `$d` statements."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations

from mmcore import _core
from mmcore.errors import DatabaseError


def disjoint_statements(
    database: _core.Database, label: str, pairs: Iterable[tuple[str, str]], width: int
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
    own = {database.formula(f).split()[1] for f in database.hypotheses(label, floating=True)}
    for a, b in needed:
        if b in allowed[a]:
            continue
        if a == b or "$" in a or a.split() != [a]:
            raise DatabaseError(f"in the new proof of `{label}`: {a!r} and {b!r} are no `$d` pair")
        if a in own and b in own:
            raise DatabaseError(f"`$d {a} {b}` would weaken the theorem `{label}`")
        allowed[a].add(b)
        missing[a].add(b)

    # Dummies come first, as in `$d x y ph $.`
    order = sorted(variables, key=lambda variable: (variable in own, variable))
    statements = []
    for first in order:
        while missing[first]:
            group = _grown([first], order, allowed, missing, width)
            for a, b in permutations(group, 2):
                missing[a].discard(b)
            statements.append(_statement(variable for variable in order if variable in group))
    return statements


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
