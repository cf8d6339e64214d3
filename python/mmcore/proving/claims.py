"""A statement that a user gives as text, added to a database as its last theorem."""

from dataclasses import dataclass
from itertools import count

from mmcore.database.database import Database
from mmcore.errors import Error


@dataclass(frozen=True)
class Claim:
    statement: str
    hypotheses: list[str]
    disjoint: list[str]
    """Each lists variables."""

    def added_to(self, database: Database) -> tuple[Database, str]:
        """The longer database, and the new theorem's label."""
        names = (f"statement{number or ''}" for number in count())
        label = next(n for n in names if not any(old.split(".")[0] == n for old in database.labels))
        lines = [
            # The header keeps the theorem out of the last contributor's mathbox.
            "$( Mathbox for a statement $) ${",
            *(f"$d {_symbols(group)} $." for group in self.disjoint),
            *(f"{label}.{n} $e {_formula(text)} $." for n, text in enumerate(self.hypotheses, 1)),
            f"{label} $p {_formula(self.statement)} $= ? $. $}}",
        ]
        return database._around(database._core.extended("<statement>", "\n".join(lines))), label

    def variables(self, database: Database, label: str) -> list[str]:
        return [database.formula(floating).split()[1] for floating in database.variables(label)]

    def parts(self, a: str, b: str) -> bool:
        """Whether it declares two variables disjoint."""
        return any({a, b} <= set(_symbols(group).split()) for group in self.disjoint)


def _symbols(text: str) -> str:
    if "$" in text or not text.isascii():
        raise Error(f"{text!a} is not a string of math symbols: those are ASCII, without `$`")
    return " ".join(text.split())


def _formula(text: str) -> str:
    return f"|- {_symbols(text).removeprefix('|- ')}"
