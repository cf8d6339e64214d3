"""The self-contained page that shows proofs as sketches and steps, with their search trees."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import mmcore
from mmcore import _core
from mmcore.errors import Error
from mmcore.proving.result import Result, verdict
from mmcore.proving.sketch_of_proof import Line, ProofSteps, SketchWriter
from mmcore.support.files import check_output, write_atomically

# Every page that any release wrote starts with the first of these, and holds the others.
_MARKS = b"<!doctype html>", b"<title>mmcore</title>", b'<script type="application/json" id="data">'

# A proof that nobody has sketched gets a line for about this many steps, or about this many lines.
_PIECE, _LINES = 15, 40

Row = tuple[str, str, str, str]
"""A step's number, premises, label and formula."""


@dataclass(frozen=True)
class PageSection:
    """One theorem on a page."""

    label: str
    formula: str
    verdict: str
    steps: list[Row]
    nodes: Sequence[object]
    lines: list[tuple[str, list[int]]]
    """The proof as a sketch. Each line has the places in `steps` of those that it unfolds into."""

    @classmethod
    def of(cls, database: "mmcore.Database", outcome: _core.Outcome) -> "PageSection":
        label, proof = outcome.label, outcome.proof
        ending = (
            f"{verdict(outcome)} ({outcome.seconds:.2f} CPU seconds, {outcome.passes:,} passes)"
        )
        steps = numbered_steps(database, label, proof) if proof else []
        lines = _outline(ProofSteps(database, label, proof)) if proof else []
        return cls(label, database.formula(label), ending, steps, outcome.view, lines)

    @classmethod
    def of_stored(cls, steps: ProofSteps, sketch: list[Line] | None = None) -> "PageSection":
        database, label = steps.database, steps.label
        lines = _outline(steps) if sketch is None else _unfolding(steps, sketch)
        rows = numbered_steps(database, label, None)
        return cls(label, database.formula(label), "stored proof", rows, [], lines)

    @classmethod
    def of_sketch(
        cls,
        database: "mmcore.Database",
        result: Result,
        steps: list[_core.SketchStep],
        text: list[tuple[int, str]],
    ) -> "PageSection":
        """A theorem as its author wrote it. `text` has its lines, each with its number."""
        label = result.label
        ending = f"{verdict(result)} ({result.seconds:.2f} CPU seconds)"
        if result.proof is None:
            failed = {
                each.line: each.status
                for each in result.step_reports
                if each.status in ("open", "false")
            }
            lines = [
                (f"{line}   // {failed[at]}" if at in failed else line, list[int]())
                for at, line in text
            ]
            return cls(label, database.formula(label), ending, [], [], lines)
        proof = ProofSteps(database, label, result.proof)
        places = {formula: at for at, formula in enumerate(proof.formulas)}
        stated = defaultdict[int, list[int]](list)
        # The theorem comes first, in case an earlier step says the same.
        for step in reversed(steps):
            if step.kind != "hypothesis" and step.formula in places:
                stated[step.line].append(places.pop(step.formula))
        sketch = [Line(line, stated[number]) for number, line in text]
        rows = numbered_steps(database, label, result.proof)
        return cls(label, database.formula(label), ending, rows, [], _unfolding(proof, sketch))


def _outline(steps: ProofSteps) -> list[tuple[str, list[int]]]:
    """A sketch with evenly spaced steps. A grammar unlike set.mm's has none."""
    kept = steps.evenly_spaced(max(_PIECE, len(steps.formulas) // _LINES))
    try:
        return _unfolding(steps, SketchWriter(steps).lines(dict.fromkeys(kept, ())))
    except Error:
        return []


def _unfolding(steps: ProofSteps, sketch: list[Line]) -> list[tuple[str, list[int]]]:
    """Each line with the steps that lead to it from the other lines, and their hypotheses."""
    kept, lines = {step for line in sketch for step in line.steps}, []
    for line in sketch:
        own = {step for root in line.steps for step in steps.piece(root, kept)}
        cited = {premise for step in own for premise in steps.premises[step]}
        lines.append((line.text, sorted(own | cited & steps.hypotheses)))
    return lines


def numbered_steps(database: "mmcore.Database", label: str, proof: str | None) -> list[Row]:
    """The steps of `proof`, or else of the stored one."""
    steps = database._steps(label, proof)
    return [
        (
            str(number),
            ",".join(str(premise + 1) for premise in premises),
            database.labels[cited],
            f"|- {database.spell(goal)}",
        )
        for number, (cited, goal, premises) in enumerate(
            zip(steps.labels, steps.goals, steps.premises, strict=True), 1
        )
    ]


def check_page(path: Path, database: "mmcore.Database") -> None:
    """Refuse a page that would replace a file of `database`, or anything but an earlier page."""
    _check(path, database._core.paths())


def _check(path: Path, inputs: list[Path]) -> None:
    old = check_output(path, inputs)
    if old and not (old.startswith(_MARKS[0]) and all(mark in old for mark in _MARKS)):
        raise Error(f"will not replace {path}: it is not a page that mmcore wrote")


def write_page(path: Path, sections: list[PageSection]) -> None:
    """Write the page, unless something else has been saved at `path` since `check_page`."""
    _check(path, [])
    # The page inserts all data as text. Without `<`, none of it can end the script that holds it.
    data = json.dumps([vars(section) for section in sections]).replace("<", "\\u003c")
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    write_atomically(path, template.replace("{{data}}", data).encode())
