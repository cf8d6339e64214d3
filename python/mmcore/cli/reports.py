"""What `prove`, `shorten` and `demo` print."""

import sys

import mmcore
from mmcore.cli.options import INCOMPLETE
from mmcore.proving.result import Result


def describe(result: Result) -> str:
    cost = f"{result.seconds:.2f} s, {result.passes:,} passes"
    gaps = "".join(f"\n  ? |- {gap}" for gap in result.gaps)
    if result.proof is None:
        stuck = "".join(f"\n  the best attempt lacks |- {goal}" for goal in result.subgoals)
        return f"{result.label}: open, {result.reason} ({cost}){gaps}{stuck}"
    return f"{result.label}: proved ({cost}){_proof(result)}{gaps}"


def describe_shortening(database: "mmcore.Database", result: Result) -> str:
    if result.proof is None:
        return f"{result.label}: unchanged, {result.reason}"
    label, proofs = result.label, (None, result.proof)
    old, new = (database._core.proof_size(label, proof) or "uncompressed" for proof in proofs)
    before, after = (" ".join(database.axioms(label, proof)) or "none" for proof in proofs)
    axioms = f"\n  axioms before: {before}\n  axioms after:  {after}"
    return f"{label}: {old} -> {new} bytes{axioms}{_proof(result)}"


def conclude(results: list[Result]) -> None:
    """Sum up results that are in file order, and exit with a status if any theorem stays open."""
    left = [result.label for result in results if result.proof is None]
    if not results:
        print("no theorem has a `?` in its proof; name the ones to prove")
    else:
        print(f"{len(results) - len(left):,} of {len(results):,} proved")
    if resting := _resting(results):
        print("resting on theorems that stay open:", *resting)
    if left:
        print("open:", *left)
        sys.exit(INCOMPLETE)


def _resting(results: list[Result]) -> list[str]:
    """The proved theorems that still rest on an open one, when all these proofs are counted."""
    settled: set[str] = set()
    resting = []
    for result in results:
        if not settled.issuperset(result.rests_on):
            resting.append(result.label)
        elif result.proof is not None:
            settled.add(result.label)
    return resting


def _proof(result: Result) -> str:
    pairs = "".join(f"\n  $d {a} {b} $." for a, b in result.disjoint)
    unproved = " ".join(result.rests_on)
    note = f"\n  rests on open theorems: {unproved}" if unproved else ""
    return f"{pairs}\n  $= {result.proof} $.{note}"
