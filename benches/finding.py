"""Measures how well and how fast lemmas are found in set.mm.

Usage: finding.py SET_MM QUERIES, where QUERIES is a file in `queries/` or the name of a split. For
a split, each 8th theorem without hypotheses is a goal, and the lemmas that its proof cites are the
right answers.
"""

import sys
import time
from pathlib import Path

import numpy as np

import mmcore

FIRST = 5
Case = tuple[dict[str, str], set[str]]


def written(path: Path) -> list[Case]:
    lines = [line.split("\t") for line in path.read_text().splitlines() if line[0] != "#"]
    return [({"query": query}, set(labels.split())) for query, labels in lines]


def goals(database: mmcore.Database, split: str) -> list[Case]:
    """Propositional logic is left out of both the goals and the answers, as it fits any goal."""
    start, end = database.number("ax-ext"), database.number("mathbox")
    labels = [it for it in database.theorems(split) if start < database.number(it) < end]
    cases = []
    for label in [it for it in labels if not database.hypotheses(it)][::8]:
        cited = {database.labels[it] for it in database.steps(label).labels if it > start}
        if cited:
            cases.append(({"goal": database.formula(label), "at": label}, cited))
    return cases


def main(path: str, queries: str) -> None:
    database = mmcore.Database(path, threads=1)
    cases = written(Path(queries)) if Path(queries).exists() else goals(database, queries)
    start = time.process_time()
    database.find("words", at_end=True)
    print(f"the first query takes {time.process_time() - start:.1f} CPU seconds")
    found, seconds = 0, []
    for arguments, right in cases:
        start = time.process_time()
        entries = database.find(**arguments)
        seconds.append(time.process_time() - start)
        if any(right & {entry.label, *entry.forms} for entry in entries[:FIRST]):
            found += 1
        else:
            print("missed:", *arguments.values(), "|", *(it.label for it in entries[:FIRST]))
    print(f"{found} of {len(cases)} have a right answer among the first {FIRST}")
    median, most = 1000 * np.median(seconds), 1000 * max(seconds)
    print(f"a query takes {median:.0f} CPU ms at the median, and at most {most:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
