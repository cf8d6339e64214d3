"""The pass rate on theorems that are newer than all that the model was trained on.

Usage: newcomers.py DB FOLDER. DB has its test split blinded. This trains on what precedes the last
tenth of the theorems before the mathboxes, and tries that tenth's test theorems for a second each.
"""

import json
import re
import sys
from dataclasses import asdict
from pathlib import Path

import mmcore


def main(path: str, folder: str) -> None:
    database, out = mmcore.Database(path), Path(folder)
    end = database.number("mathbox")
    main_part = [label for label in database.theorems() if database.number(label) < end]
    tenth = main_part[-(len(main_part) // 10) :]

    text = Path(path).read_text(encoding="ascii")
    [cut] = [found.start() for found in re.finditer(rf"\s{re.escape(tenth[0])}\s+\$p\s", text)]
    out.mkdir(parents=True, exist_ok=True)
    early = text[:cut] + re.sub(r"\$=[^$]*", "$= ? ", text[cut:])
    (out / "early.mm").write_text(early, encoding="ascii")
    mmcore.train(mmcore.Database(out / "early.mm"), out / "model", on_epoch=print)

    targets = sorted(set(tenth) & set(database.theorems("test")), key=database.number)
    prover = mmcore.Prover(database, out / "model", rules=False, consult="train")
    results = prover.prove(targets, time=1, keep_steps=False)
    rows = [asdict(result) | ({"proof": None} if result.seconds > 1 else {}) for result in results]
    (out / "results.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    print(f"{sum(bool(row['proof']) for row in rows)} of {len(rows)} proved, from {tenth[0]} on")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
