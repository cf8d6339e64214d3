"""The kinds of new proof that can be written into a database."""

from dataclasses import dataclass, replace
from typing import Protocol

Pairs = tuple[tuple[str, str], ...]


class NewProof(Protocol):
    """The part of a `Result` that is written into a database."""

    @property
    def label(self) -> str: ...
    @property
    def proof(self) -> str | None: ...
    @property
    def disjoint(self) -> Pairs: ...


@dataclass(frozen=True)
class Proof:
    label: str
    proof: str
    disjoint: Pairs
    """The `$d` pairs that it needs."""


class Strengthened(Proof):
    """A proof whose theorem is to lose the mandatory `$d` pairs that it does not use."""


class Restated(Proof):
    """A worksheet's proof. If the stored one is open, the theorem may gain mandatory `$d` pairs."""


@dataclass(frozen=True, kw_only=True)
class NewTheorem(Proof):
    """A theorem that the database does not have yet. `disjoint` holds all of its `$d` pairs."""

    formula: str
    """With its typecode."""
    hypotheses: tuple[tuple[str, str], ...] = ()
    """The label and the formula of each."""
    description: str = ""
    author: str | None = None
    """Whom its description credits. The default is git's user name."""
    after: str | None = None
    """The statement that it follows. The default is the end of the file, or of a mathbox."""


def by_author(proof: NewProof, author: str | None) -> NewProof:
    """`proof`, credited to `author` if it is that of a new theorem."""
    return replace(proof, author=author) if isinstance(proof, NewTheorem) else proof
