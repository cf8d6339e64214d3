"""Lets the theorems of a sketch cite the ones before them.

A search uses only lemmas of a loaded database. So the database is loaded once more, with the
statements of all but the sketch's last theorem. That is done again only when one of those changes.
"""

import threading
from dataclasses import replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from mmcore import _core
from mmcore.database.insertion import with_theorem
from mmcore.database.proofs import NewTheorem
from mmcore.models.protocol import Model
from mmcore.proving.sketch_file import SketchFile, stated_pairs

# These would import NumPy, which the commands put off until they need it.
if TYPE_CHECKING:
    from mmcore.database.database import Database
    from mmcore.proving.engine import Engine

# The statements get a mathbox of their own, in which they may cite each other and no other mathbox.
_AUTHOR = "a sketch"


# The copies of an engine share its model. For each model, this holds the latest statements and the
# engine whose database has them.
_latest = WeakKeyDictionary[Model, tuple[list[NewTheorem], "Engine"]]()
_lock = threading.Lock()


def engine_for(engine: "Engine", sketch: SketchFile) -> "Engine":
    """An engine that may cite each theorem of `sketch` in the later ones, proved or not."""
    new = [theorem for theorem in sketch.stated[:-1] if sketch.is_new(theorem)]
    if statements := [_statement(sketch, theorem) for theorem in new]:
        with _lock:
            known, extended = _latest.pop(engine.model, ([], engine))
            if known != statements:
                # The earlier database is let go first, so that memory never holds three.
                del extended
                extended = _with_statements(engine, statements)
            _latest[engine.model] = statements, extended
        engine = extended.until(engine.is_cancelled)
    return engine.trusting(sketch.unproved)


def _hypothesis_labels(database: "Database", theorem: _core.SketchTheorem) -> list[str]:
    """The labels of a new theorem's hypotheses: its own, with the first numbers that are free."""
    core = database._core
    labels: list[str] = []
    number = 0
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


def _with_statements(engine: "Engine", statements: list[NewTheorem]) -> "Engine":
    core = engine.database._core
    text = b""
    for statement in statements:
        if text:
            core = _core.Database(engine.database.path, 1, text)
        text = with_theorem(core, statement)
    return engine.on_text(text)
