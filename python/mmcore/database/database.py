"""A Metamath database: its statements, its verification, and its terms as arrays."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from mmcore import _core
from mmcore.database.descriptions import description_of
from mmcore.database.disjoint import declared_pairs, own_variables, unused_pairs
from mmcore.database.finding.entries import Entry
from mmcore.database.finding.finder import Finder
from mmcore.database.proofs import NewProof
from mmcore.database.saving import save_proofs
from mmcore.errors import Error
from mmcore.support.arrays import Integers, Ragged, integers
from mmcore.support.defaults import MAX_THREADS, default_threads
from mmcore.support.files import StrPath
from mmcore.support.numbers import whole_number

SPLITS = ("train", "valid", "test")


@dataclass(frozen=True)
class Verification:
    """What the kernel found. The database is sound if `errors` is empty."""

    proofs: int
    incomplete: tuple[str, ...]
    """The labels of the theorems whose proof holds a `?`."""
    errors: tuple[str, ...]
    """One report for each faulty proof, with its file, line and source."""
    broken_promises: tuple[str, ...] = ()
    """One report for each statement that a theorem depends on against a `$j usage` command."""


@dataclass(frozen=True, eq=False)
class Steps:
    """The distinct logical steps of a proof, each after its premises. The last is the theorem."""

    labels: Integers
    """The number of the assertion that a step applies, or of the hypothesis that it cites."""
    goals: Ragged
    """The tokens of what it proves."""
    substitutions: Ragged
    """One term after another, for each of the assertion's `Database.variables`."""
    premises: Ragged
    """The steps that prove the assertion's hypotheses."""


@dataclass(frozen=True, eq=False)
class Viable:
    """The assertions that apply to each of a batch of goals."""

    theorems: Ragged
    """By goal: the assertions' numbers, in file order."""
    substitutions: Ragged
    """By value of `theorems`: as in `Steps`, with -1 for each unconstrained variable."""


class Database:
    """A database that has been read and checked for form. Its proofs are checked by `verify`.

    Statements are numbered in file order. A term is an array of *tokens* in pre-order, each the
    number of a syntax axiom or of a variable's `$f` statement.

    `threads` limits all work on this database; the default is every available core.
    """

    def __init__(self, path: StrPath, *, threads: int | None = None) -> None:
        self.path = Path(path)
        threads = default_threads() if threads is None else threads
        self.threads = whole_number("threads", threads, most=MAX_THREADS)
        self._core = _core.Database(self.path, self.threads)
        self._base: Database | None = None

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each statement's label, by number."""
        return tuple(self._core.labels())

    def number(self, label: str) -> int:
        """The place of `label` in `labels`."""
        if (number := self._core.number(label)) is None:
            raise Error(f"{self.path} has no statement labelled `{label}`")
        return number

    def theorems(self, split: str | None = None) -> list[str]:
        """The `$p` statements of typecode `|-` in file order: all, or one benchmark split."""
        if split is not None and split not in SPLITS:
            raise Error(f"the split must be train, valid or test, not `{split}`")
        labels = self._core.theorems(open_only=False)
        return [label for label in labels if split is None or split_of(label) == split]

    def open_theorems(self) -> list[str]:
        """The theorems whose proof holds a `?`."""
        return self._core.theorems(open_only=True)

    def formula(self, label: str) -> str:
        """What a statement says, typecode first."""
        return self._core.formula(label)

    def hypotheses(self, label: str) -> list[str]:
        """The labels of an assertion's `$e` hypotheses."""
        return self._core.hypotheses(label, floating=False)

    def variables(self, label: str) -> list[str]:
        """The labels of an assertion's mandatory `$f` hypotheses."""
        return self._core.hypotheses(label, floating=True)

    def description(self, label: str) -> str:
        """The comment before a statement, on one line. It is empty if there is none."""
        return description_of(self._core, label)

    def disjoint(self, label: str) -> list[tuple[str, str]]:
        """The `$d` conditions of an assertion: the pairs that each use of it must keep apart."""
        own = own_variables(self._core, label)
        declared = declared_pairs(self._core, label)
        return sorted((min(pair), max(pair)) for pair in declared if pair <= own)

    def find(
        self,
        query: str = "",
        *,
        goal: str | None = None,
        at: str | None = None,
        at_end: bool = False,
        limit: int = 10,
    ) -> list[Entry]:
        """The lemmas and notation that best fit `query`, or the lemmas that may help with `goal`.

        A query is some words, a label, a symbol, or a pattern such as `abs(_ + _) <= _`. With `at`,
        only what set.mm's rules allow in a proof of that theorem is listed. With `at_end`, the same
        holds for a new theorem at the end. The first call builds an index, which takes seconds.
        """
        limit = whole_number("limit", limit)
        if at is not None and at_end:
            raise Error("give the place either as a theorem or as the end, not both")
        place = self._finder.place(at) if at is not None or at_end else None
        return self._finder.find(query, goal, place, limit)

    def axioms(self, label: str, proof: str | None = None) -> list[str]:
        """The axioms that a theorem's stored proof, or else `proof`, depends on.

        Every `$a` statement of typecode `|-` is one, unless its label starts with `df-`.
        """
        return self._core.axioms(label, proof)

    def unused_disjoint(self, label: str, proof: str | None = None) -> list[tuple[str, str]]:
        """The mandatory `$d` pairs that a theorem's stored proof, or else `proof`, does not use."""
        if proof is not None:
            self.axioms(label, proof)  # This refuses a text that is no proof.
        return sorted((min(pair), max(pair)) for pair in unused_pairs(self._core, label, proof))

    def verify(self) -> Verification:
        """Check every proof."""
        proofs, incomplete, errors = self._core.verify()
        return Verification(
            proofs, tuple(incomplete), tuple(errors), tuple(self._core.broken_promises())
        )

    @cached_property
    def arities(self) -> Integers:
        """By statement: how many operands it takes as a token, or -1 if it is not a token."""
        return self._terms.arities()

    def parse(self, formula: str, *, context: str) -> Integers:
        """The tokens of a formula, with or without its `|-`, in the scope of theorem `context`."""
        return self._terms.parse(context, formula.lstrip().removeprefix("|- "))

    def spell(self, tokens: ArrayLike) -> str:
        """One term as text, without a typecode."""
        return self._terms.spell(integers(tokens))

    def substitute(self, term: ArrayLike, values: Mapping[int, ArrayLike]) -> Integers:
        """`term` with variables replaced all at once. The keys are the numbers of their `$f`."""
        self._typecode(term)
        for variable, value in values.items():
            if not self._is_variable(variable) or self._typecode([variable]) != self._typecode(
                value
            ):
                raise Error(f"`{self.spell(value)}` cannot stand for token {variable}")
        return np.concatenate(
            [integers(values.get(token, token)) for token in integers(term).tolist()]
        )

    def unify(
        self, a: ArrayLike, b: ArrayLike, variables: Iterable[int]
    ) -> dict[int, Integers] | None:
        """The most general values for `variables` that make two terms equal, if there are any.

        Other variables are constants, and one that stays free is its own value.
        """
        free = list(dict.fromkeys(map(int, variables)))
        if not all(map(self._is_variable, free)):
            raise Error("the variables to unify must be the numbers of $f statements")
        values = self._terms.unify(integers(a), integers(b), integers(free))
        return None if values is None else dict(zip(free, Ragged(*values), strict=True))

    def apply(
        self, label: str, goal: ArrayLike, values: Iterable[ArrayLike] = (), *, context: str
    ) -> Ragged | None:
        """The goals left by applying an assertion to `goal`; `None` if it does not apply.

        `values` has a term for each of its `variables` that its conclusion does not hold.
        """
        goals = self._terms.apply(context, label, integers(goal), Ragged.from_rows(values).values)
        return None if goals is None else Ragged(*goals)

    def steps(self, label: str) -> Steps:
        """The stored proof of a theorem."""
        return self._steps(label, None)

    def _steps(self, label: str, proof: str | None) -> Steps:
        labels, goals, substitutions, premises = self._terms.steps(label, proof)
        return Steps(labels, Ragged(*goals), Ragged(*substitutions), Ragged(*premises))

    def viable(self, contexts: ArrayLike, goals: Ragged) -> Viable:
        """For each goal, the earlier assertions whose conclusion matches it and whose `$d` hold.

        `contexts` has, for each goal, the number of the theorem in whose proof it stands.
        """
        rows = integers(goals.values), integers(goals.offsets)
        theorems, substitutions = self._terms.viable(integers(contexts), rows)
        return Viable(Ragged(*theorems), Ragged(*substitutions))

    def write(self, path: StrPath, results: Iterable[NewProof]) -> None:
        """Write the root file with the proofs of `results` in place of the stored ones.

        If `path` is the root file and has been edited since it was read, the edits stay. Proofs
        that no longer fit go into a new file, which an `Error` names. Any other `path` must be
        new, or an earlier version of this database, whose complete proofs are kept. A complete
        proof is replaced only by a better one, and a warning says why one stays. Where one is
        replaced, the `$d` pairs on dummies that nothing needs any more are removed.
        """
        save_proofs(self._core, Path(path), results, saved=self._saved)

    @cached_property
    def _saved(self) -> dict[str, str]:
        """By label, the proofs that `write` has put into the root file."""
        return {}

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._core)

    @cached_property
    def _terms(self) -> _core.Terms:
        return _core.Terms(self._core)

    def _given(self, label: str) -> list[str]:
        """The formulas of an assertion's hypotheses, without their typecode."""
        return [self.formula(each).partition(" ")[2] for each in self.hypotheses(label)]

    def _is_variable(self, token: int) -> bool:
        return 0 <= token < len(self.labels) and self._terms.is_variable(token)

    def _typecode(self, term: ArrayLike) -> str:
        self.spell(term)
        return self.formula(self.labels[integers(term)[0]]).split()[0]

    def _around(self, core: _core.Database) -> "Database":
        """The overlay `core`, which lies on this database and adds one theorem."""
        return Database._of(core, self.path, self.threads, self)

    @staticmethod
    def _of(
        core: _core.Database, path: Path, threads: int, base: "Database | None" = None
    ) -> "Database":
        database = object.__new__(Database)
        database.path = path
        database.threads = threads
        database._core = core
        database._base = base
        return database

    @property
    def _loaded(self) -> "Database":
        """The database as it was read from its files: this one, or the one under this overlay."""
        return self._base or self

    def _digest(self) -> str:
        digest = hashlib.sha256()
        for _, text in self._core.sources():
            digest.update(text)
        return digest.hexdigest()


def split_of(label: str) -> str:
    residue = int.from_bytes(hashlib.sha256(label.encode()).digest()) % 10
    return {0: "test", 1: "valid"}.get(residue, "train")
