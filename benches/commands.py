"""Times whole commands, and the default model's search. Usage: commands.py SET_MM"""

import statistics
import subprocess
import sys
from pathlib import Path
from time import perf_counter

import mmcore

REPEATS = 5
# Validation theorems whose stored proofs are far longer than any that the search finds.
HARD = 8
SECONDS = 2.0


def wall_seconds(command: list[str], folder: Path) -> float:
    times = []
    for _ in range(REPEATS):
        start = perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True, input=b"")
        times.append(perf_counter() - start)
    return statistics.median(times)


def time_commands(path: Path) -> None:
    ours = [sys.executable, "-m", "mmcore"]
    commands = {
        "metamath: read, verify proof *": [
            "metamath",
            f'read "{path.name}"',
            "verify proof *",
            "exit",
        ],
        "mmcore verify, 1 thread": [*ours, "verify", path.name, "--threads", "1"],
        "mmcore verify, 2 threads": [*ours, "verify", path.name, "--threads", "2"],
        "mmcore prove 2p2e4, 2 threads": [*ours, "prove", path.name, "2p2e4", "--threads", "2"],
    }
    for name, command in commands.items():
        print(f"{name:<40}{wall_seconds(command, path.parent):>8.2f} s", flush=True)


def time_search(path: Path, threads: int) -> None:
    """All threads share one tree at a time."""
    database = mmcore.Database(path, threads=threads)
    prover = mmcore.Prover(database, consult="train")
    long = [
        label for label in database.theorems("valid") if len(database.steps(label).labels) > 200
    ]
    hard = long[:: len(long) // HARD][:HARD]
    prover.prove(hard, passes=1)
    start = perf_counter()
    results = [prover.prove(label, time=SECONDS)[0] for label in hard]
    wall = perf_counter() - start
    passes, goals = sum(r.passes for r in results), sum(r.expanded for r in results)
    print(
        f"{f'default model, {threads} in one tree':<40}{passes / wall:>8,.0f} passes/s"
        f"{goals / wall:>10,.0f} goals expanded/s",
        flush=True,
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    time_commands(Path(sys.argv[1]))
    for count in (1, 2):
        time_search(Path(sys.argv[1]), count)
