"""A Metamath database: its statements, its verification, and its terms as arrays."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from numpy.typing import ArrayLike

from mmcore import _core
from mmcore._arrays import Integers, Ragged, integers
from mmcore._files import StrPath, write_atomically
from mmcore._results import Result
from mmcore._rewrite import rewritten
from mmcore.errors import Error

SPLITS = ("train", "valid", "test")
MAX_THREADS = 1024


@dataclass(frozen=True)
class Verification:
    """What the kernel found. The database is sound if `errors` is empty."""

    proofs: int
    incomplete: tuple[str, ...]
    """The labels of the theorems whose proof holds a `?`."""
    errors: tuple[str, ...]
    """One report for each faulty proof, with its file, line and source."""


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
        self.threads = min(_core.available_cores(), MAX_THREADS) if threads is None else threads
        if not 1 <= self.threads <= MAX_THREADS:
            raise Error(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
        self._core = _core.Database(self.path, self.threads)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each statement's label, by number."""
        return tuple(self._core.labels())

    def number(self, label: str) -> int:
        """The place of `label` in `labels`."""
        if label not in self._numbers:
            raise Error(f"{self.path} has no statement labelled `{label}`")
        return self._numbers[label]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}

    def theorems(self, split: str | None = None) -> list[str]:
        """The `$p` statements of typecode `|-` in file order: all, or one benchmark split."""
        if split is not None and split not in SPLITS:
            raise Error(f"the split must be train, valid or test, not `{split}`")
        labels = self._core.theorems(open_only=False)
        return [label for label in labels if split is None or _split_of(label) == split]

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

    def verify(self) -> Verification:
        """Check every proof."""
        proofs, incomplete, errors = self._core.verify()
        return Verification(proofs, tuple(incomplete), tuple(errors))

    @cached_property
    def arities(self) -> Integers:
        """By statement: how many operands it takes as a token, or -1 if it is not a token."""
        return self._core.arities()

    def parse(self, formula: str, *, context: str) -> Integers:
        """The tokens of a formula, with or without its `|-`, in the scope of theorem `context`."""
        return self._core.parse(context, formula.lstrip().removeprefix("|- "))

    def spell(self, tokens: ArrayLike) -> str:
        """One term as text, without a typecode."""
        return self._core.spell(integers(tokens))

    def steps(self, label: str) -> Steps:
        """The stored proof of a theorem."""
        labels, goals, substitutions, premises = self._core.steps(label)
        return Steps(labels, Ragged(*goals), Ragged(*substitutions), Ragged(*premises))

    def viable(self, contexts: ArrayLike, goals: Ragged) -> Viable:
        """For each goal, the earlier assertions whose conclusion matches it and whose `$d` hold.

        `contexts` has, for each goal, the number of the theorem in whose proof it stands.
        """
        rows = integers(goals.values), integers(goals.offsets)
        theorems, substitutions = self._core.viable(integers(contexts), rows)
        return Viable(Ragged(*theorems), Ragged(*substitutions))

    def write(self, path: StrPath, results: Iterable[Result]) -> None:
        """Write the root file with the proofs of `results` in place of the stored ones."""
        write_atomically(Path(path), rewritten(self._core, results))

    def _digest(self) -> str:
        digest = hashlib.sha256()
        for _, text in self._core.sources():
            digest.update(text)
        return digest.hexdigest()


def _split_of(label: str) -> str:
    residue = int.from_bytes(hashlib.sha256(label.encode()).digest()) % 10
    return {0: "test", 1: "valid"}.get(residue, "train")
