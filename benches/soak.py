"""Searches with eight threads for a long time, and fails on a hang, a panic or a rejected proof.

Usage: soak.py DB MINUTES FOLDER. The folder gets a file of proofs for each kind of search.
"""

import faulthandler
import json
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from itertools import count
from pathlib import Path
from time import monotonic

import numpy as np
import psutil

import mmcore

THREADS = 8
# No search here should take nearly this many seconds, even on a busy machine.
PATIENCE = 300
EXPECTED = {
    None,
    "out of time",
    "no move is left to try",
    "no shorter proof was found",
    "its comment discourages changing the proof",
}

Search = Callable[[list[str]], list[mmcore.Result]]


def searches(database: mmcore.Database) -> dict[str, Search]:
    default, guided = mmcore.Prover(database), mmcore.Prover(database, "holophrasm")

    def in_one_tree(prover: mmcore.Prover) -> Search:
        return lambda labels: [prover.prove(label, time=0.5)[0] for label in labels]

    return {
        "side-by-side": lambda labels: default.prove(labels, time=0.3),
        "one-tree": in_one_tree(default),
        "shorten": lambda labels: [default.shorten(label, time=0.1)[0] for label in labels],
        "holophrasm": in_one_tree(guided),
    }


def main(path: str, minutes: str, folder: str) -> None:
    database = mmcore.Database(path, threads=THREADS)
    labels = np.random.default_rng(0).permutation(database.theorems("valid")).tolist()
    kinds, start = searches(database), monotonic()
    proofs: dict[str, dict[str, mmcore.Result]] = {kind: {} for kind in kinds}
    totals: Counter[str] = Counter()
    for first in count(0, 2 * THREADS):
        batch = [labels[(first + number) % len(labels)] for number in range(2 * THREADS)]
        for kind, search in kinds.items():
            faulthandler.dump_traceback_later(PATIENCE, exit=True)
            results = search(batch)
            # A thread that panics leaves its theorem without a result.
            if len(results) < len(batch) or {result.reason for result in results} - EXPECTED:
                sys.exit(f"{kind} failed on {batch}: {results}")
            found = {result.label: result for result in results if result.proof is not None}
            proofs[kind] |= found
            totals.update(searches=len(results), proofs=len(found))
        elapsed, size = (monotonic() - start) / 60, psutil.Process().memory_info().rss / 1e9
        print(f"{elapsed:.1f} min, {size:.2f} GB, {dict(totals)}", flush=True)
        if elapsed >= float(minutes):
            break
    for kind, found in proofs.items():
        lines = (json.dumps(asdict(result)) + "\n" for result in found.values())
        (Path(folder) / f"{kind}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
