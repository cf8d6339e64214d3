"""What `prove`, `shorten` and `demo` print."""

import json
import sys
from collections import defaultdict
from dataclasses import asdict

import mmcore
from mmcore.cli.options import INCOMPLETE
from mmcore.proving.result import Result, verdict
from mmcore.proving.steps import table


def describe(result: Result) -> str:
    cost = f"{result.seconds:.2f} s, {result.passes:,} passes"
    gaps = "".join(f"\n  ? |- {gap}" for gap in result.gaps)
    headline = f"{result.label}: {verdict(result)} ({cost})"
    # One step says no more than its theorem does.
    rows = table(result.step_reports) if len(result.step_reports) > 1 else []
    headline += "".join(f"\n  {row}" for row in rows)
    if result.proof is None:
        subgoals = () if rows else result.subgoals
        stuck = "".join(f"\n  the best attempt lacks |- {goal}" for goal in subgoals)
        return f"{headline}{gaps}{stuck}"
    unused = "".join(f"\n  does not use the hypothesis {each}" for each in result.unused_hypotheses)
    return f"{headline}{_proof(result)}{unused}{gaps}"


def as_json(result: Result, **more: object) -> str:
    """One line with all the fields of a result."""
    return json.dumps(asdict(result) | {"is_proved": result.is_proved} | more)


class ShorteningReport:
    """Says what changed in each theorem, and adds that up."""

    def __init__(self, database: "mmcore.Database", is_brief: bool) -> None:
        """A report that `is_brief` has no proofs, and passes over what did not change."""
        self._database = database
        self._is_brief = is_brief
        self._tried = self._shorter = self._saved = self._with_fewer_axioms = 0

    def describe(self, result: Result) -> str:
        database = self._database
        label = result.label
        self._tried += 1
        pairs = " ".join(f"$d {a} {b} $." for a, b in database.unused_disjoint(label, result.proof))
        unused = f"\n  does not use {pairs}" if pairs else ""
        if result.proof is None:
            is_listed = unused or not self._is_brief
            return f"{label}: unchanged, {result.reason}{unused}" if is_listed else ""
        old, new = (database._core.proof_size(label, proof) for proof in (None, result.proof))
        saved = old - new if old and new else 0
        self._saved += saved
        self._shorter += old is None or saved > 0
        lines = [f"{label}: {old or 'uncompressed'} -> {new} bytes"]
        kept = database.axioms(label, result.proof)
        lost = [axiom for axiom in database.axioms(label) if axiom not in (*kept, label)]
        self._with_fewer_axioms += bool(lost)
        by_count = defaultdict[int, list[str]](list)
        for axiom in lost:
            by_count[database._core.count_relieved(label, axiom)].append(axiom)
        for count, axioms in sorted(by_count.items(), reverse=True):
            later = f"{count:,} later theorem{'' if count == 1 else 's'}"
            lines.append(
                f"  loses {' '.join(axioms)}"
                + (f", and so {'does' if count == 1 else 'do'} {later}" if count else "")
            )
        return "\n".join(lines) + unused + ("" if self._is_brief else _proof(result))

    def totals(self) -> str:
        change = f"{abs(self._saved):,} bytes {'saved' if self._saved >= 0 else 'added'}"
        return (
            f"{self._shorter:,} of {self._tried:,} shortened, {change}, "
            f"{self._with_fewer_axioms:,} with fewer axioms"
        )


def conclude(results: list[Result], is_quiet: bool = False) -> None:
    """Sum up results that are in file order, and exit with a status unless all are proved."""
    proved = sum(result.is_proved for result in results)
    lines = [f"{proved:,} of {len(results):,} proved"]
    if not results:
        lines = ["no theorem has a `?` in its proof; name the ones to prove"]
    if conditional := [result.label for result in results if result.rests_on]:
        lines.append(f"conditional: {' '.join(conditional)}")
    if left := [result.label for result in results if result.proof is None]:
        lines.append(f"open: {' '.join(left)}")
    if not is_quiet:
        print("\n".join(lines))
    if proved < len(results):
        sys.exit(INCOMPLETE)


def _proof(result: Result) -> str:
    pairs = "".join(f"\n  $d {a} {b} $." for a, b in result.disjoint)
    return f"{pairs}\n  $= {result.proof} $."
