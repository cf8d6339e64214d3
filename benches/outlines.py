"""How many long proofs the prover finishes from an outline of them.

Usage: outlines.py DB BLINDED EVERY SECONDS SPACING RESULTS. Of the test theorems whose
stored proofs have 41 to 400 steps, every EVERY-th becomes a worksheet that keeps about one step in
SPACING, and no reason. RESULTS gets a line for each.
"""

import json
import os
import sys
import tempfile
from itertools import count
from pathlib import Path

import mmcore

FEWEST_STEPS, MOST_STEPS = 41, 400


def worksheet(database: mmcore.Database, label: str, spacing: int) -> str:
    """A step is kept if it and the dropped steps that it rests on are at least `spacing`."""
    hypotheses = database.hypotheses(label)
    steps = database.steps(label)
    names = count(1)
    lines = [f"$theorem {label}"]
    for hypothesis in hypotheses:
        lines.append(f"h{next(names)}::{hypothesis} {database.formula(hypothesis)}")

    # For each step, the dropped steps that a proof which cites it would have to find again.
    to_find: dict[int, set[int]] = {}
    for number in range(len(steps.labels) - 1):
        to_find[number] = set()
        if database.labels[steps.labels[number]] in hypotheses:
            continue
        piece = {number}
        for premise in steps.premises[number]:
            piece |= to_find[premise]
        if len(piece) < spacing:
            to_find[number] = piece
        else:
            lines.append(f"{next(names)}:: |- {database.spell(steps.goals[number])}")
    lines.append(f"qed:: {database.formula(label)}")
    return "\n".join(lines) + "\n"


def main(path: str, blinded: str, every: str, seconds: str, spacing: str, results: str) -> None:
    database = mmcore.Database(path)
    lengths = {label: len(database.steps(label).labels) for label in database.theorems("test")}
    long = [label for label, length in lengths.items() if FEWEST_STEPS <= length <= MOST_STEPS]
    labels = long[:: int(every)]
    prover = mmcore.Prover(mmcore.Database(blinded, threads=1), rules=False, open_lemmas=True)
    rows, steps, left_open = [], 0, 0
    for label in labels:
        text = worksheet(database, label, int(spacing))
        result = prover.prove_worksheet(text=text, time=float(seconds)).result
        rows.append({"label": label, "proof": result.proof, "disjoint": result.disjoint})
        steps += len(result.step_reports)
        left_open += sum(step.status == "open" for step in result.step_reports)
    Path(results).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    finished = sum(row["proof"] is not None for row in rows)
    print(f"{finished} of {len(rows)} finished; {left_open} of {steps} steps left open")


if __name__ == "__main__":
    if len(sys.argv) != 7:
        sys.exit(__doc__)
    # No step may be remembered from an earlier run.
    with tempfile.TemporaryDirectory() as cache:
        os.environ["MMCORE_CACHE"] = cache
        main(*sys.argv[1:])
