"""Proofs as numbered steps, and the self-contained page that shows them with their search trees."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import mmcore
from mmcore import _core
from mmcore.support.files import write_atomically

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
        ending = "proved" if proof else f"open: {outcome.reason}"
        verdict = f"{ending} ({outcome.seconds:.2f} CPU seconds, {outcome.passes:,} passes)"
        steps = numbered_steps(database, label, proof) if proof else []
        return cls(label, database.formula(label), verdict, steps, outcome.view)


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


def write_page(path: Path, sections: list[Section]) -> None:
    # The page inserts all data as text. Without `<`, none of it can end the script that holds it.
    data = json.dumps([vars(section) for section in sections]).replace("<", "\\u003c")
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    write_atomically(path, template.replace("{{data}}", data).encode())
