"""Measures tidying, and shortening beside `metamath`'s `minimize_with`.

Usage: python benches/shortening.py tidy SET.mm RESULTS.jsonl
       python benches/shortening.py minimize SET.mm

RESULTS.jsonl holds proofs that `mmcore prove` found, to compare with the stored ones.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import mmcore

SAMPLE = 40
# On longer proofs than this, `minimize_with` takes many minutes each.
MOST_BYTES = 600
SECONDS = 0.2


def compare_with_stored(database: mmcore.Database, results: Path) -> None:
    rows = [json.loads(line) for line in results.read_text().splitlines()]
    sizes = [
        (database._core.proof_size(row["label"], None), len(row["proof"]))
        for row in rows
        if row["proof"]
    ]
    pairs = [(stored, found) for stored, found in sizes if stored]
    stored, found = (sum(column) for column in zip(*pairs, strict=True))
    longer = sum(found > 1.25 * stored for stored, found in pairs)
    print(f"{len(pairs)} proofs: {found:,} bytes for {stored:,}; {longer} over a quarter longer")


def minimize(database: mmcore.Database, labels: list[str]) -> list[tuple[int, float]]:
    """By label: the bytes that `minimize_with` ends at, and its seconds."""
    script = ["set scroll continuous", "set width 9999", f'read "{database.path}"']
    for label in labels:
        script += [
            f"prove {label}",
            "minimize_with * /allow_new_axioms * /no_new_axioms_from ax-* /time",
            "show new_proof /compressed",
            "exit /force",
        ]
    command = ["metamath", *script, "exit"]
    said = subprocess.run(command, input="", capture_output=True, text=True, check=True).stdout
    proofs = re.findall(r"below this line[^\n]*\n(.*?)\$\.\s*\n-", said, re.DOTALL)
    seconds = re.findall(r"run time = +([\d.]+) sec", said)
    ends = zip(labels, proofs, seconds, strict=True)
    return [(database._core.proof_size(label, proof) or 0, float(s)) for label, proof, s in ends]


def compare_with_minimize(database: mmcore.Database) -> None:
    core = database._core
    labels = [
        label
        for label in database.theorems()
        if database.number(label) < database.number("mathbox")
        and not core.is_protected(label)
        and (core.proof_size(label, None) or 0) <= MOST_BYTES
    ]
    labels = labels[len(labels) // SAMPLE - 1 :: len(labels) // SAMPLE][:SAMPLE]
    theirs = minimize(database, labels)
    results = mmcore.Prover(database).shorten(labels, time=SECONDS)
    ours = [(core.proof_size(each.label, each.proof) or 0, each.seconds) for each in results]
    for label, (their_bytes, _), (our_bytes, _) in zip(labels, theirs, ours, strict=True):
        print(label, core.proof_size(label, None), their_bytes, our_bytes, sep="\t")
    for name, ends in ("minimize_with", theirs), ("shorten", ours):
        size, seconds = map(sum, zip(*ends, strict=True))
        print(f"{name}: {size:,} bytes in {seconds:.1f} s")


if __name__ == "__main__":
    database = mmcore.Database(sys.argv[2])
    if sys.argv[1] == "tidy":
        compare_with_stored(database, Path(sys.argv[3]))
    else:
        compare_with_minimize(database)
