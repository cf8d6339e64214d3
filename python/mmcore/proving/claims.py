"""A statement that a user gives as text, added to a database as its last theorem."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, count

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import DatabaseError, Error
from mmcore.models.budget import Budget
from mmcore.proving.cause import Cause, is_refutation
from mmcore.proving.engine import Engine, OnResult
from mmcore.proving.result import Result, from_outcome
from mmcore.proving.sketch_of_proof import notation_of
from mmcore.support.files import StrPath

# The share of a claim's budget that goes into looking for missing `$d` pairs.
DIAGNOSIS = 0.2


@dataclass(frozen=True)
class Claim:
    statement: str
    hypotheses: list[str]
    disjoint: list[str]
    """Each lists variables."""

    def added_to(self, database: Database) -> tuple[Database, str]:
        """An overlay with the claim as its last theorem, and that theorem's label."""
        core = database._core
        numbers = range(1, len(self.hypotheses) + 1)

        def is_free(name: str) -> bool:
            own = [name, *(f"{name}.{number}" for number in numbers)]
            return all(core.number(label) is None and not core.is_symbol(label) for label in own)

        label = next(filter(is_free, (f"statement{number or ''}" for number in count())))
        lines = [
            "${",
            *(f"$d {_symbols(group)} $." for group in self.disjoint),
            *(f"{label}.{n} $e {_formula(text)} $." for n, text in enumerate(self.hypotheses, 1)),
            f"{label} $p {_formula(self.statement)} $= ? $. $}}",
        ]
        try:
            return database._around(core.with_theorem("<statement>", "\n".join(lines))), label
        except DatabaseError as error:
            raise DatabaseError(f"{error}{self._suggestions(database)}") from None

    def _suggestions(self, database: Database) -> str:
        """The database's spelling of each formula that is in ordinary notation."""
        suggestions = ""
        for text in *self.hypotheses, self.statement:
            written = _symbols(text).removeprefix("|- ")
            with suppress(Error):
                if [written] != (strict := notation_of(database).read([written])):
                    suggestions += f"\ndid you mean `{strict[0]}`?"
        return suggestions

    def possible_pairs(self, database: Database, label: str) -> list[str]:
        """The `$d` pairs that it lacks, except those that would take its point away."""
        variables = [database.formula(each).split()[1] for each in database.variables(label)]
        dependent = [set(pair) for pair in database._core.dependent_pairs(label)]
        pairs = combinations(variables, 2)
        return [f"{a} {b}" for a, b in pairs if not self.parts(a, b) and {a, b} not in dependent]

    def parts(self, a: str, b: str) -> bool:
        """Whether it declares two variables disjoint."""
        return any({a, b} <= set(_symbols(group).split()) for group in self.disjoint)


def listed(texts: str | Iterable[str]) -> list[str]:
    """One text or several, each once."""
    return list(dict.fromkeys([texts] if isinstance(texts, str) else texts))


def _symbols(text: str) -> str:
    if "$" in text or not text.isascii():
        raise Error(f"{text!a} is not a string of math symbols: those are ASCII, without `$`")
    return " ".join(text.split())


def _formula(text: str) -> str:
    return f"|- {_symbols(text).removeprefix('|- ')}"


def prove_claim(
    engine: Engine, claim: Claim, budget: Budget, on_result: OnResult | None, html: StrPath | None
) -> Result:
    """If the claim stays open, the rest of the budget asks whether `$d` pairs are missing."""
    database, label = claim.added_to(engine.database)
    lacking = claim.possible_pairs(database, label)
    for_proof, for_diagnosis = budget.split(1 - DIAGNOSIS) if lacking else (budget, budget)

    def is_settled(outcome: _core.Outcome) -> bool:
        return outcome.proof is not None or is_refutation(outcome.cause) or not lacking

    def keep(outcome: _core.Outcome) -> None:
        if on_result is not None and is_settled(outcome):
            on_result(from_outcome(outcome))

    [first] = engine.run(database, [label], _core.Job.prove(), for_proof, keep, html)
    if is_settled(first):
        return from_outcome(first)

    database, label = replace(claim, disjoint=claim.disjoint + lacking).added_to(engine.database)
    [second] = engine.run(database, [label], _core.Job.prove(), for_diagnosis)
    missing = tuple((a, b) for a, b in second.declared if not claim.parts(a, b))
    if missing:
        statements = " ".join(f"$d {a} {b} $." for a, b in missing)
        result = replace(
            from_outcome(first.after(second)),
            reason=f"it follows once you add {statements}",
            cause=Cause("needs-disjoint", disjoint=missing),
        )
    else:
        result = from_outcome(second.after(first))
    if on_result is not None:
        on_result(result)
    return result
