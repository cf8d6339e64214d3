"""Proofs as numbered steps, and the self-contained page that shows them with their search trees."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import mmcore
from mmcore import _core
from mmcore.errors import Error
from mmcore.proving.result import verdict
from mmcore.support.files import check_output, write_atomically

# Every page that any release wrote starts with the first of these, and holds the others.
_MARKS = b"<!doctype html>", b"<title>mmcore</title>", b'<script type="application/json" id="data">'

Row = tuple[str, str, str, str]
"""A step's number, premises, label and formula."""


@dataclass(frozen=True)
class Section:
    """One theorem on a page."""

    label: str
    formula: str
    verdict: str
    steps: list[Row]
    nodes: Sequence[object]

    @classmethod
    def of(cls, database: "mmcore.Database", outcome: _core.Outcome) -> "Section":
        label, proof = outcome.label, outcome.proof
        ending = (
            f"{verdict(outcome)} ({outcome.seconds:.2f} CPU seconds, {outcome.passes:,} passes)"
        )
        steps = numbered_steps(database, label, proof) if proof else []
        return cls(label, database.formula(label), ending, steps, outcome.view)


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
    _check(path, [source for source, _ in database._core.sources()])


def _check(path: Path, inputs: list[Path]) -> None:
    old = check_output(path, inputs)
    if old and not (old.startswith(_MARKS[0]) and all(mark in old for mark in _MARKS)):
        raise Error(f"will not replace {path}: it is not a page that mmcore wrote")


def write_page(path: Path, sections: list[Section]) -> None:
    """Write the page, unless something else has been saved at `path` since `check_page`."""
    _check(path, [])
    # The page inserts all data as text. Without `<`, none of it can end the script that holds it.
    data = json.dumps([vars(section) for section in sections]).replace("<", "\\u003c")
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    write_atomically(path, template.replace("{{data}}", data).encode())
