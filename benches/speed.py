"""Prints the table of speeds, each beside its baseline. `make bench` prepares and runs it.

Usage: speed.py SET_MM TARGET. TARGET is where `cargo bench` left its figures.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from copies import write_copies

import mmcore
from mmcore.evaluation import speed

OURS = (sys.executable, "-m", "mmcore")
# What Holophrasm's own code does in a second.
QUERIES, STAND_IN_PASSES, NETWORK_PASSES = 541, 130, 12.7
# How many validation theorems with very long stored proofs are searched in one tree.
HARD = 8


def row(work: str, ours: str, baseline: str, ratio: float) -> None:
    print(f"| {work} | {ours} | {baseline} | {ratio:.2f} |", flush=True)


def _run(command: Sequence[object]) -> tuple[float, float]:
    """The seconds and peak gigabytes of a whole process."""
    start, nowhere = perf_counter(), subprocess.DEVNULL
    with subprocess.Popen(list(map(str, command)), stdin=nowhere, stdout=nowhere) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, child.args)
    return perf_counter() - start, usage.ru_maxrss * 1024e-9


def run(command: Sequence[object]) -> tuple[float, float]:
    """The same from a small process, since a child's peak starts at its parent's."""
    with get_context("spawn").Pool(1) as launcher:
        return launcher.apply(_run, [command])


def in_turn(*works: Callable[[], tuple[float, float]], repeats: int = 5) -> list[list[float]]:
    """The medians of what each work measures. Taking turns evens out the machine's drift."""
    found = np.median([[work() for work in works] for _ in range(repeats)], axis=0)
    return [list(map(float, medians)) for medians in found]


def time_commands(path: Path) -> None:
    (reference, _), (verifying, _), (proving, size) = in_turn(
        partial(run, ["metamath", f'read "{path}"', "verify proof *", "exit"]),
        partial(run, [*OURS, "verify", path, "--threads", 2]),
        partial(run, [*OURS, "prove", path, late_and_easy(path), "--threads", 2]),
    )
    baseline = f"`metamath` verifies in {reference:.2f} s"
    row("`mmcore verify`, two threads", f"{verifying:.2f} s", baseline, reference / verifying)
    row("`mmcore prove`", f"{proving:.2f} s, {size:.2f} GB", baseline, reference / proving)


def late_and_easy(path: Path) -> str:
    database = mmcore.Database(path)
    labels = reversed(database.theorems("valid"))
    return next(label for label in labels if len(database.steps(label).labels) <= 4)


def time_copies(path: Path, folder: Path) -> None:
    works = []
    for count in 1, 10:
        write_copies(path, count, folder / f"{count}.mm")
        works.append(partial(run, [*OURS, "verify", folder / f"{count}.mm", "--threads", 2]))
    costs = in_turn(*works, repeats=3)
    one, ten = (f"{seconds:.2f} s, {size:.2f} GB" for seconds, size in costs)
    row("`mmcore verify`, ten copies", ten, f"One copy, {one}", costs[0][0] / costs[1][0])


def report_core(criterion: Path) -> None:
    def rate(name: str) -> float:
        found = criterion / name / "new"
        count = json.loads((found / "benchmark.json").read_bytes())["throughput"]["Elements"]
        estimates = json.loads((found / "estimates.json").read_bytes())
        return float(1e9 * count / estimates["median"]["point_estimate"])

    for threads, name in (1, "one thread"), (2, "two threads"):
        ours = 1 / rate(f"verify/ours={threads}")
        whole, split = (1 / rate(f"verify/{who}={threads}") for who in ("knife", "knife-autosplit"))
        baseline = f"`metamath-knife`, {whole:.2f} s, or {split:.2f} s with `autosplit`"
        knife = min(whole, split)
        row(f"Load and verify in the library, {name}", f"{ours:.2f} s", baseline, knife / ours)


def time_search(path: Path) -> None:
    """The first three rows of `mmcore bench`, beside Holophrasm's own code."""
    queries, native, in_numpy = islice(speed.rates(mmcore.Database(path, threads=1), 5), 3)
    for rate, theirs in (queries, QUERIES), (native, STAND_IN_PASSES), (in_numpy, STAND_IN_PASSES):
        ours = rate.one_thread
        row(rate.work, f"{ours:,.0f}/s", f"Holophrasm, {theirs}/s", ours / theirs)


def time_long_searches(path: Path) -> None:
    """Two threads in one tree, at the paper's number of passes."""
    databases = [mmcore.Database(path, threads=threads) for threads in (1, 2)]
    for name, make in ("Stand-ins", speed.stand_in_passes), ("NumPy", speed.numpy_passes):
        works = [make(speed.THEOREMS.split(), 10_000, database) for database in databases]
        one, two = speed.measure(works, 15)
        work = f"{name} at 10,000 passes, two threads in one tree"
        row(work, f"{two:,.0f}/s", f"One thread, {one:,.0f}/s", two / one)


def time_networks(path: Path, folder: Path) -> None:
    database = mmcore.Database(path, threads=1)
    mmcore.train(database, folder / "untrained", model="holophrasm", epochs=0)
    prover = mmcore.Prover(database, folder / "untrained", beams=[1], rules=False)
    prover.prove("dfima2", passes=1)
    start = perf_counter()
    passes = sum(prover.prove(label, passes=1000)[0].passes for label in speed.THEOREMS.split())
    rate, baseline = passes / (perf_counter() - start), f"Holophrasm, {NETWORK_PASSES}/s"
    row("Passes with the three networks", f"{rate:,.0f}/s", baseline, rate / NETWORK_PASSES)


def default_rates(prover: mmcore.Prover, hard: list[str]) -> tuple[float, float]:
    """Theorems a second with a thread for each, and goals a second with all in one tree."""
    labels, start = prover.database.theorems("valid")[::24], perf_counter()
    theorems = len(prover.prove(labels, passes=100)) / (perf_counter() - start)
    start = perf_counter()
    goals = sum(prover.prove(label, time=1.0)[0].expanded for label in hard)
    return theorems, goals / (perf_counter() - start)


def time_default(path: Path) -> None:
    provers = [
        mmcore.Prover(mmcore.Database(path, threads=n), consult="train", tidy=False) for n in (1, 2)
    ]
    database = provers[0].database
    labels = database.theorems("valid")
    long = [label for label in labels if len(database.steps(label).labels) > 200]
    for prover in provers:
        prover.prove(labels[-1], passes=1)
    hard = long[:: len(long) // HARD][:HARD]
    rates = in_turn(*(partial(default_rates, prover, hard) for prover in provers), repeats=3)
    works = "Theorems under the default model, two threads", "Its goals, two threads in one tree"
    for work, one, two in zip(works, *rates, strict=True):
        row(work, f"{two:,.0f}/s", f"One thread, {one:,.0f}/s", two / one)


def main(set_mm: str, target: str) -> None:
    path = Path(set_mm)
    print("| Work | mmcore | Baseline | Times as fast |\n|---|---|---|---|")
    with TemporaryDirectory() as folder:
        time_commands(path)
        time_copies(path, Path(folder))
        report_core(Path(target) / "criterion")
        time_search(path)
        time_long_searches(path)
        time_networks(path, Path(folder))
    time_default(path)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
