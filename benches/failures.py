"""Sorts the unproved theorems of an evaluation by cause, from their stored proofs.

Usage: failures.py DB RESULTS [LABEL...]. DB is not blinded. Each LABEL's proof is printed too, with
every step's cost under the default policy and the goal as the search would meet it.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

import mmcore
from mmcore import _core
from mmcore.models.policy import load_model

LONG = 40
IMPROBABLE = 8.0
GUESS = 3.0
# A goal whose last consequent is a work variable, or a relation between two.
BLIND = re.compile(r"(^|-> )(&W\d+|&C\d+ \S+ &C\d+|\( &W\d+ <-> &W\d+ \))( \))*$")

Trace = list[tuple[int, str, str, float]]


def cause(trace: Trace) -> str:
    """The first that applies."""
    if len(trace) > LONG:
        return f"More than {LONG} decisions"
    if any(cost > IMPROBABLE for *_, cost in trace):
        return f"One step costs more than {IMPROBABLE:g} nats"
    if any(cost > GUESS and BLIND.search(goal) for _, goal, _, cost in trace):
        return "A step must be guessed before unification has fixed its conclusion"
    return "Many steps that are each somewhat improbable"


def main(path: str, results: str, *shown: str) -> None:
    database, network = mmcore.Database(path), load_model("default").network
    last, readable = database.theorems()[-1], database.theorems("train")
    library = _core.Library(database._core, last, readable, database.threads, clauses=True)
    rows = map(json.loads, Path(results).read_text(encoding="utf-8").splitlines())
    causes = Counter(cause(library.trace(r["label"], network)) for r in rows if not r["proof"])
    for name, count in causes.most_common():
        print(f"| {name} | {count} |")
    for label in shown:
        for depth, goal, rule, cost in library.trace(label, network):
            print(f"{cost:5.1f} {' ' * depth}{rule}  {goal}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
