"""Prints the table of speeds, each beside its baseline. `make bench` prepares and runs it.

Usage: speed.py SET_MM CRITERION_FOLDER
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from copies import write_copies

import mmcore

REPEATS = 5
OURS = (sys.executable, "-m", "mmcore")
# What Holophrasm's own code does in a second, and the theorems of its passes.
QUERIES, STAND_IN_PASSES, NETWORK_PASSES = 541, 130, 12.7
THEOREMS = "qdass anabs5 mpanl1 r19.43 con2bid eqsstr3d con1b 3bitr4rd sbcex2 bibi12d"
# Validation theorems whose stored proofs are far longer than any that the search finds.
HARD = 8
SECONDS = 2.0


def row(work: str, ours: str, baseline: str, ratio: float) -> None:
    print(f"| {work} | {ours} | {baseline} | {ratio:.2f} |", flush=True)


def process(command: Sequence[object], repeats: int = REPEATS) -> tuple[float, float]:
    """The median seconds and peak gigabytes of a whole process."""
    costs = []
    for _ in range(repeats):
        start, nowhere = perf_counter(), subprocess.DEVNULL
        with subprocess.Popen(list(map(str, command)), stdin=nowhere, stdout=nowhere) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{command} failed")
        costs.append((perf_counter() - start, usage.ru_maxrss / 1e6))
    return median(cost[0] for cost in costs), median(cost[1] for cost in costs)


def time_commands(path: Path) -> None:
    reference, _ = process(["metamath", f'read "{path}"', "verify proof *", "exit"])
    baseline = f"`metamath` verifies in {reference:.2f} s"
    seconds, _ = process([*OURS, "verify", path, "--threads", 2])
    row("`mmcore verify`, two threads", f"{seconds:.2f} s", baseline, reference / seconds)
    seconds, size = process([*OURS, "prove", path, late_and_easy(path), "--threads", 2])
    row("`mmcore prove`", f"{seconds:.2f} s, {size:.2f} GB", baseline, reference / seconds)


def late_and_easy(path: Path) -> str:
    database = mmcore.Database(path)
    labels = reversed(database.theorems("valid"))
    return next(label for label in labels if len(database.steps(label).labels) <= 4)


def time_copies(path: Path, folder: Path) -> None:
    costs = []
    for count in 1, 10:
        write_copies(path, count, folder / "copies.mm")
        costs.append(process([*OURS, "verify", folder / "copies.mm", "--threads", 2], 3))
    one, ten = (f"{seconds:.2f} s, {size:.2f} GB" for seconds, size in costs)
    row("`mmcore verify`, ten copies", ten, f"One copy, {one}", costs[0][0] / costs[1][0])


def report_core(criterion: Path) -> None:
    def rate(name: str) -> float:
        found = criterion / name / "new"
        count = json.loads((found / "benchmark.json").read_bytes())["throughput"]["Elements"]
        estimates = json.loads((found / "estimates.json").read_bytes())
        return float(1e9 * count / estimates["median"]["point_estimate"])

    for threads, name in (1, "one thread"), (2, "two threads"):
        ours, knife = (1 / rate(f"verify/{who}={threads}") for who in ("ours", "knife"))
        baseline = f"`metamath-knife`, {knife:.2f} s"
        row(f"Load and verify in the library, {name}", f"{ours:.2f} s", baseline, knife / ours)
    queries, one, two = map(rate, ["viability/queries", "passes/threads=1", "passes/threads=2"])
    row("Viability queries", f"{queries:,.0f}/s", f"Holophrasm, {QUERIES}/s", queries / QUERIES)
    baseline = f"Holophrasm, {STAND_IN_PASSES}/s"
    row("Passes with stand-in networks", f"{one:,.0f}/s", baseline, one / STAND_IN_PASSES)
    row("The same, two threads in one tree", f"{two:,.0f}/s", "One thread", two / one)


def time_networks(path: Path, folder: Path) -> None:
    database = mmcore.Database(path, threads=1)
    mmcore.train(database, folder / "untrained", model="holophrasm", epochs=0)
    prover = mmcore.Prover(database, folder / "untrained", beams=[1], rules=False)
    prover.prove("dfima2", passes=1)
    start = perf_counter()
    passes = sum(prover.prove(label, passes=1000)[0].passes for label in THEOREMS.split())
    rate, baseline = passes / (perf_counter() - start), f"Holophrasm, {NETWORK_PASSES}/s"
    row("Passes with the three networks", f"{rate:,.0f}/s", baseline, rate / NETWORK_PASSES)


def default_rates(path: Path, threads: int) -> tuple[float, float]:
    """Theorems a second with a thread for each, and goals a second with all in one tree."""
    database = mmcore.Database(path, threads=threads)
    prover, labels = mmcore.Prover(database, consult="train"), database.theorems("valid")
    prover.prove(labels[-1], passes=1)
    start = perf_counter()
    theorems = len(prover.prove(labels[::24], passes=100)) / (perf_counter() - start)
    long = [label for label in labels if len(database.steps(label).labels) > 200]
    start, hard = perf_counter(), long[:: len(long) // HARD][:HARD]
    goals = sum(prover.prove(label, time=SECONDS)[0].expanded for label in hard)
    return theorems, goals / (perf_counter() - start)


def time_default(path: Path) -> None:
    works = "Theorems under the default model, two threads", "Its goals, two threads in one tree"
    for work, one, two in zip(works, default_rates(path, 1), default_rates(path, 2), strict=True):
        row(work, f"{two:,.0f}/s", f"One thread, {one:,.0f}/s", two / one)


def main(set_mm: str, criterion: str) -> None:
    path = Path(set_mm)
    print("| Work | mmcore | Baseline | Times as fast |\n|---|---|---|---|")
    with TemporaryDirectory() as folder:
        time_commands(path)
        time_copies(path, Path(folder))
        report_core(Path(criterion))
        time_networks(path, Path(folder))
        time_default(path)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
