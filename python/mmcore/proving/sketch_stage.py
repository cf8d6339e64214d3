"""Lets the theorems of a sketch cite the ones before them.

A search uses only lemmas of a loaded database. So the database is loaded once more, with the
statements of all but the sketch's last theorem. That is done again only when one of those changes.
"""

import copy
import threading
from dataclasses import replace
from weakref import WeakKeyDictionary

import mmcore
from mmcore import _core
from mmcore.database.insertion import with_theorem
from mmcore.database.proofs import NewTheorem
from mmcore.errors import Error
from mmcore.models.policy import PolicyModel
from mmcore.models.protocol import Model
from mmcore.proving.sketch_file import SketchFile, stated_pairs

# The statements get a mathbox of their own, in which they may cite each other and no other mathbox.
_AUTHOR = "a sketch"


# By a prover's model, which its copies share: the latest statements, and the prover that has them.
_latest = WeakKeyDictionary[Model, tuple[list[NewTheorem], "mmcore.Prover"]]()
_lock = threading.Lock()


def prover_for(prover: "mmcore.Prover", sketch: SketchFile) -> "mmcore.Prover":
    """A prover that may cite each theorem of `sketch` in the later ones, proved or not."""
    new = [theorem for theorem in sketch.stated[:-1] if sketch.is_new(theorem)]
    if statements := [_statement(sketch, theorem) for theorem in new]:
        with _lock:
            if prover._model not in _latest or _latest[prover._model][0] != statements:
                # The earlier database is let go first, so that memory never holds three.
                _latest.pop(prover._model, None)
                _latest[prover._model] = statements, _with_statements(prover, statements)
            prover = _latest[prover._model][1]._until(prover._is_cancelled)
    restrictor, trusting = prover._restrictor, copy.copy(prover)
    for label in sketch.unproved:
        restrictor = restrictor.after(prover.database._core, label, "")
    trusting._restrictor = restrictor
    return trusting


def prover_on(prover: "mmcore.Prover", text: bytes) -> "mmcore.Prover":
    """A prover with the same model and options, on the database whose root file holds `text`."""
    if not isinstance(prover._model, PolicyModel):
        raise Error("sketches need the default kind of model")
    path, threads = prover.database.path, prover.database.threads
    other, model = copy.copy(prover), copy.copy(prover._model)
    model._library = None
    other.database = mmcore.Database._of(_core.Database(path, threads, text), path, threads)
    other._model = model
    vars(other).pop("_restrictor", None)
    other._prepare_all()
    return other


def _hypothesis_labels(database: "mmcore.Database", theorem: _core.SketchTheorem) -> list[str]:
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
        hypotheses=tuple(zip(_hypothesis_labels(sketch.database, theorem), given, strict=True)),
        description=theorem.description,
        after=sketch.predecessor(theorem, added),
    )


def _statement(sketch: SketchFile, theorem: _core.SketchTheorem) -> NewTheorem:
    """It has every inferred pair of its own variables, since its proof may need any of them."""
    new = new_theorem(sketch, theorem, sketch.unproved)
    return replace(new, disjoint=stated_pairs(theorem), description="", author=_AUTHOR)


def _with_statements(prover: "mmcore.Prover", statements: list[NewTheorem]) -> "mmcore.Prover":
    core, text = prover.database._core, b""
    for statement in statements:
        if text:
            core = _core.Database(prover.database.path, 1, text)
        text = with_theorem(core, statement)
    return prover_on(prover, text)
