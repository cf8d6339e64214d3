"""Draws pass rates against time, and prints them by the length of the stored proof.

Usage: rates.py DB PICTURE RESULTS... DB is not blinded; each results file is from `evaluate`.
"""

import json
import math
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, PercentFormatter

import mmcore

LENGTHS = {"Up to 8": 8, "9-12": 12, "13-20": 20, "21-40": 40, "More": math.inf}


def length(database: mmcore.Database, label: str) -> int:
    """The distinct steps of the stored proof that apply an assertion."""
    stated = [database.number(hypothesis) for hypothesis in database.hypotheses(label)]
    return int(np.isin(database.steps(label).labels, stated, invert=True).sum())


def main(path: str, picture: str, *results: str) -> None:
    database, figure = mmcore.Database(path), Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="CPU seconds a theorem", ylabel="Proved")
    print("| Steps in the stored proof |", " | ".join(LENGTHS), "|")
    for file in results:
        rows = [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]
        limit = rows[0]["settings"]["time"]
        seconds = np.array([row["seconds"] if row["proof"] else math.inf for row in rows])
        times = np.geomspace(0.01, limit, 200)
        rates = (seconds[:, None] <= times).mean(0)
        name = f"{len(rows):,} theorems, {limit:g} s: {rates[-1]:.1%}"
        axes.plot(times, rates, label=name, marker="o", markevery=[-1])

        steps = [length(database, row["label"]) for row in rows]
        groups = np.searchsorted(list(LENGTHS.values()), steps)
        counts, proved = np.bincount(groups), np.bincount(groups, seconds <= limit)
        print("| Theorems |", " | ".join(f"{count:,}" for count in counts), "|")
        print(f"| Proved in {limit:g} s |", " | ".join(f"{x:.0%}" for x in proved / counts), "|")
    axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
