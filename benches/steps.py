"""Times the report on a worksheet of 50 steps after one of them has changed.

Usage: steps.py DB, where DB is set.mm.
"""

import os
import statistics
import sys
import tempfile
import time

import mmcore

STEPS = 50
CHANGES = 20


def worksheet(changed: int) -> str:
    """A chain of bounds, beside one step whose number is `changed`."""
    lines = ["$theorem chain", "h1:: |- ( ph -> A e. RR )", "s0:: |- ( ph -> A <_ ( abs ` A ) )"]
    term = "( abs ` A )"
    for number in range(1, STEPS - 2):
        digits = "; " * (number > 9) + " ".join(str(number))
        lines.append(f"s{number}:: |- ( ph -> A < ( {term} + {digits} ) )")
    digits = "; ; " + " ".join(str(100 + changed))
    lines.insert(STEPS // 2, f"x:: |- ( ph -> ( A x. {digits} ) e. RR )")
    return "\n".join([*lines, f"qed:: |- ( ph -> A <_ ( {term} + ; 4 7 ) )", ""])


def main(path: str) -> None:
    prover, delays = mmcore.Prover(mmcore.Database(path, threads=1)), []
    for changed in range(CHANGES + 1):
        start = time.process_time()
        result = prover.prove_worksheet(text=worksheet(changed)).result
        searches = sum(step.seconds for step in result.step_reports)
        delays.append(time.process_time() - start - searches)
        assert all(step.status == "proved" for step in result.step_reports)
    median, most = 1000 * statistics.median(delays[1:]), 1000 * max(delays[1:])
    print(f"CPU time less the changed step's search: median {median:.0f} ms, at most {most:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["MMCORE_CACHE"] = cache
        main(sys.argv[1])
