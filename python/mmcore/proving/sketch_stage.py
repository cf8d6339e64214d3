"""Lets the theorems of a sketch cite the ones before them.

A search uses only lemmas of a loaded database. So the database is loaded once more, with the
statements of all but the sketch's last theorem. That is done again only when one of those changes.
"""

import threading
from dataclasses import replace
from itertools import combinations

import mmcore
from mmcore import _core
from mmcore.database.database import Database
from mmcore.database.insertion import with_theorem
from mmcore.database.proofs import NewTheorem
from mmcore.proving.sketch_file import SketchFile

# The statements get a mathbox of their own, in which they may cite each other and no other mathbox.
_AUTHOR = "a sketch"


class Stage:
    """Keeps the prover for the latest sketch. Threads may share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: tuple[list[NewTheorem], mmcore.Prover] | None = None

    def prover_for(self, prover: "mmcore.Prover", sketch: SketchFile) -> "mmcore.Prover":
        """A prover that may cite each theorem of `sketch` in the later ones, proved or not."""
        earlier = sketch.stated[:-1]
        unproved = set(prover.database.open_theorems()) if earlier else set()
        labels = [each.label for each in earlier if sketch.is_new(each) or each.label in unproved]
        statements = [_statement(sketch, each, labels) for each in earlier if sketch.is_new(each)]
        if statements:
            with self._lock:
                if self._latest is None or self._latest[0] != statements:
                    self._latest = None
                    self._latest = statements, _with_statements(prover, statements)
                prover = self._latest[1]._until(prover._is_cancelled)
        return prover._taking_as_proved(labels)


def hypothesis_labels(database: Database, theorem: _core.SketchTheorem) -> list[str]:
    """The labels of a new theorem's hypotheses: its own, with the first numbers that are free."""
    core, labels, number = database._core, list[str](), 0
    while len(labels) < sum(step.kind == "hypothesis" for step in theorem.steps()):
        number += 1
        if core.number(name := f"{theorem.label}.{number}") is None and not core.is_symbol(name):
            labels.append(name)
    return labels


def new_theorem(sketch: SketchFile, theorem: _core.SketchTheorem, added: list[str]) -> NewTheorem:
    """The statement of a theorem that the database lacks, without `$d` pairs and a proof."""
    steps = theorem.steps()
    given = [f"|- {step.formula}" for step in steps if step.kind == "hypothesis"]
    return NewTheorem(
        label=theorem.label,
        proof="?",
        disjoint=(),
        formula=f"|- {steps[-1].formula}",
        hypotheses=tuple(zip(hypothesis_labels(sketch.database, theorem), given, strict=True)),
        description=theorem.description,
        after=sketch.predecessor(theorem, added),
    )


def _statement(sketch: SketchFile, theorem: _core.SketchTheorem, added: list[str]) -> NewTheorem:
    """It has every inferred pair of its own variables, since its proof may need any of them."""
    new = new_theorem(sketch, theorem, added)
    own = set(" ".join([new.formula, *(formula for _, formula in new.hypotheses)]).split())
    pairs = {pair for group in theorem.disjoint for pair in combinations(group, 2) if own >= set(pair)}
    return replace(new, disjoint=tuple(sorted(pairs)), description="", author=_AUTHOR)


def _with_statements(prover: "mmcore.Prover", statements: list[NewTheorem]) -> "mmcore.Prover":
    database, core = prover.database, prover.database._core
    for statement in statements:
        core = _core.Database(database.path, database.threads, with_theorem(core, statement))
    staged = prover._on(Database._of(core, database.path, database.threads))
    staged._prepare_all()
    return staged
