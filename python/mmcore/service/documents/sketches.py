"""One version of a sketch. No action changes its text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from mmcore import _core
from mmcore.database.proofs import by_author
from mmcore.database.rewrite import check_unprotected, refuse, rewritten
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.cause import cause_from_core
from mmcore.proving.engine import Engine, IsCancelled
from mmcore.proving.result import resting_on, verdict
from mmcore.proving.sketch_file import SketchFile, stated_pairs
from mmcore.proving.sketch_proving import SketchRun, induction_claims
from mmcore.proving.sketch_stage import engine_for
from mmcore.proving.steps import from_step
from mmcore.service.documents.snapshot import Attempt, Fault, Mark, Snapshot, Target
from mmcore.service.documents.text import Edit, Text
from mmcore.service.documents.worksheets import cited_steps
from mmcore.service.loading import Loaded

# The share of a budget in which a claim is tried again without its presumed induction.
DIRECT_SHARE = 0.25
_CITED_LEMMA = re.compile(r":([^\s:]+) ")
_USING = re.compile(rb"\susing\s(?:[^/]*[\s,])?([^\s,/]*)")


class PlacedSketchStep(NamedTuple):
    name: str
    """It is the only step of the whole sketch with this name."""
    start: int
    end: int
    formula: str
    is_open: bool
    theorem: _core.SketchTheorem
    number: int
    """Its place in the theorem's worksheet."""
    source: _core.SketchStep


@dataclass
class _Review:
    """How a sketch stands after the attempts so far."""

    marks: list[Mark] = field(default_factory=list)
    unproved: set[str] = field(default_factory=set)
    """The labels of the theorems that are not proved yet."""
    needless: set[str] = field(default_factory=set)
    """The steps of a presumed induction that failed, although its claim follows without them."""


class SketchSnapshot(Snapshot):
    loaded: Loaded

    def __init__(self, path: Path, text: Text, loaded: Loaded) -> None:
        self.path = path
        self.text = text
        self.loaded = loaded
        self.stamps = {}
        self._sketch = SketchFile(loaded.database, path, text.data.decode())
        self.faults = [Fault(each.start, each.end, each.message) for each in self._sketch.faults]
        self._by_theorem = {theorem: _steps_of(theorem) for theorem in self._sketch.stated}
        self._by_name = {step.name: step for steps in self._by_theorem.values() for step in steps}
        self.steps = [step for step in self._by_name.values() if step.is_open and step.source.text]
        self.targets = list(self._targets())

    def _targets(self) -> Iterator[Target]:
        """A step keeps its proof when its line moves, so no key and no fact holds a step's name."""
        statements: tuple[object, ...] = ()
        for theorem, steps in self._by_theorem.items():
            given = (step.formula for step in steps if step.source.kind == "hypothesis")
            statements += (
                theorem.label,
                theorem.after,
                *given,
                steps[-1].formula,
                *stated_pairs(theorem),
            )
            facts: set[tuple[str, str]] = set()
            for step in steps:
                if step.is_open:
                    key = statements, step.formula, *step.source.hints
                    yield Target(step.name, step.start, step.end, key, frozenset(facts))
                facts.add((theorem.label, step.formula))

    def attempt(self, target: Target, seconds: float, is_cancelled: IsCancelled) -> Attempt:
        step = self._by_name[target.name]
        engine = self._engine().until(is_cancelled)
        attempt = self._search(engine, target, seconds, without=[])
        claims = induction_claims(step.theorem)
        presumed = [name for name, claim in claims.items() if claim == step.source.name]
        if attempt.proof and presumed:
            # Its author may have meant no induction, so a proof that does without is preferred.
            direct = self._search(engine, target, seconds * DIRECT_SHARE, without=presumed)
            if direct.proof:
                return replace(direct, seconds=seconds)
        return attempt

    def _search(
        self, engine: Engine, target: Target, seconds: float, without: list[str]
    ) -> Attempt:
        """Search for a target, in a worksheet that lacks some steps before it."""
        step = self._by_name[target.name]
        worksheet = self._sketch.worksheet(step.theorem, engine, without)
        job = _core.Job.step(worksheet, step.number - len(without))
        outcome = engine.run_on_worksheet(worksheet, job, Budget.of(seconds, None))
        report = next(from_step(it) for it in outcome.step_reports if it.name == step.source.name)
        if outcome.worksheet is None:
            cause = report.cause or cause_from_core(outcome.cause)
            return Attempt(seconds, target.facts, None, report.reason or outcome.reason, cause)
        cited = cited_steps(outcome.worksheet).union(report.open_steps)
        used = (it for it in self._by_theorem[step.theorem] if it.source.name in cited)
        facts = frozenset((step.theorem.label, each.formula) for each in used)
        note = replace(report, status="proved").note
        return Attempt(seconds, facts, outcome.worksheet, note=note, rests_on=report.rests_on)

    def marks(self, attempt_at: Callable[[Target], Attempt | None]) -> list[Mark]:
        """A mark on each step that has been tried. Glue gets one only if it fails."""
        return self._review(attempt_at).marks

    def needed_targets(self, attempt_at: Callable[[Target], Attempt | None]) -> list[Target]:
        needless = self._review(attempt_at).needless
        return [target for target in self.targets if target.name not in needless]

    def is_finished(self, attempt_at: Callable[[Target], Attempt | None]) -> bool:
        """Whether it has no fault, and each theorem has a proof from proved steps."""
        return not self.faults and not self._review(attempt_at).unproved

    def _review(self, attempt_at: Callable[[Target], Attempt | None]) -> _Review:
        attempts = {target.name: attempt_at(target) for target in self.targets}
        review = _Review()
        for theorem, steps in self._by_theorem.items():
            lacking = _lacking(steps, attempts, review.unproved)
            by_source = {step.source.name: step for step in steps}
            for name, claim in induction_claims(theorem).items():
                step, served = by_source[name], by_source[claim].name
                is_used = (
                    _place_of(step) in lacking[served]
                    or _place_of(by_source[claim]) in lacking[served]
                )
                if lacking[step.name] and not is_used:
                    review.needless.add(step.name)
            for step in steps:
                attempt = attempts.get(step.name)
                if attempt is None or step.name in review.needless:
                    continue
                if step.source.text or not attempt.proof:
                    status, message = _verdict(step, attempt, lacking[step.name])
                    review.marks.append(Mark(step.start, step.end, status, message))
            last = steps[-1].formula
            if all(lacking[step.name] for step in steps if step.formula == last):
                review.unproved.add(theorem.label)
        return review

    def steps_between(self, start: int, end: int) -> list[PlacedSketchStep]:
        """The steps that touch some bytes, without the glue that their author did not write."""
        found = (step for step in self._by_name.values() if step.start <= end and start <= step.end)
        return [step for step in found if step.source.text or step.source.name == "qed"]

    def hover(self, offset: int) -> tuple[int, int, str] | None:
        """The bytes of the steps at `offset`, and their formulas in the database's spelling."""
        found = [step for step in self._by_name.values() if step.start <= offset <= step.end]
        # Of the steps for `show`, the theorem itself is the one without obtained assumptions.
        shown = [step for step in found if step.source.text or step.source.name == "qed"]
        if not shown:
            return None
        return shown[0].start, shown[0].end, "\n".join(f"|- {step.formula}" for step in shown)

    def completions(self, offset: int) -> tuple[Edit, list[str]]:
        """If `offset` is after `using`: the bytes of that label, and the lemmas that fit."""
        start, _ = self.text.line(offset)
        found = _USING.search(self.text.data[start:offset])
        on_line = [step for step in self.steps if start < step.end <= offset]
        if found is None or found.end() != offset - start or not on_line:
            return Edit(offset, offset, ""), []
        engine = self._engine()
        step = on_line[-1]
        worksheet = self._sketch.worksheet(step.theorem, engine)
        labels = engine.lemmas_for(worksheet, step.number)
        return Edit(start + found.start(1), offset, ""), labels

    def theorem_at(self, offset: int) -> str | None:
        return next(
            (each.label for each in self._by_theorem if each.span[0] <= offset <= each.span[1]),
            None,
        )

    def worksheet(self, label: str) -> str:
        """One of its theorems, for mmj2 or yamma."""
        for theorem in self._sketch.stated:
            if theorem.label == label:
                return self._sketch.exported(theorem)
        raise Error(f"{self.path.name} states no theorem `{label}`")

    def database_with_theorem(
        self, author: str | None, seconds: float, is_cancelled: IsCancelled
    ) -> tuple[bytes, str]:
        """The database's root file with the sketch's theorems, and a sentence on them."""
        if self._sketch.faults:
            raise Error(f"first mend line {self._sketch.faults[0].line}: {self.faults[0].message}")
        prover, core = self.loaded.prover().until(is_cancelled), self.loaded.database._core
        found = SketchRun(prover.engine, self._sketch, None).prove(Budget.of(seconds, None))
        news = "; ".join(f"{result.label} is {verdict(result)}" for result in found.results)
        if len(found.theorems) < len(found.results):
            raise Error(news)
        if prover.engine.rules:
            check_unprotected(core, [theorem.label for theorem in found.theorems])
        theorems = [by_author(theorem, author) for theorem in found.theorems]
        return rewritten(core, theorems, on_kept=refuse), news

    def fix(self, target: Target, attempt: Attempt) -> Edit:
        raise Error("a sketch holds no proofs")

    def with_all_proved(self, seconds: float, is_cancelled: IsCancelled) -> tuple[bytes, str]:
        raise Error("a sketch holds no proofs")

    def with_disjoint(self, fault: Fault) -> bytes:
        raise Error("the `$d` conditions of a sketch are inferred")

    def _engine(self) -> Engine:
        return engine_for(self.loaded.prover().engine, self._sketch)


def _steps_of(theorem: _core.SketchTheorem) -> list[PlacedSketchStep]:
    return [
        PlacedSketchStep(
            theorem.label if step.name == "qed" else step.name,
            step.start,
            step.end,
            step.formula,
            step.kind != "hypothesis" and step.lemma is None,
            theorem,
            number,
            step,
        )
        for number, step in enumerate(theorem.steps())
    ]


def _place_of(step: PlacedSketchStep) -> str:
    return f"line {step.source.line}"


def _lacking(
    steps: list[PlacedSketchStep], attempts: dict[str, Attempt | None], unproved: set[str]
) -> dict[str, set[str]]:
    """For each step of one theorem: the unproved lines and theorems that it rests on.

    A step without a proof rests on its own line.
    """
    by_name: dict[str, set[str]] = {}
    # Of several steps with one formula, a proof cites the one that lacks the least.
    by_formula: dict[str, set[str]] = {}
    for step in steps:
        attempt = attempts.get(step.name)
        if attempt and attempt.proof:
            used = [formula for _, formula in attempt.facts]
            needs = unproved.intersection(_CITED_LEMMA.findall(attempt.proof))
        else:
            used = [steps[number].formula for number in step.source.premises]
            needs = {_place_of(step)} if step.is_open else set()
        for formula in used:
            needs |= by_formula.get(formula, set())
        by_name[step.name] = needs
        by_formula[step.formula] = min(needs, by_formula.get(step.formula, needs), key=len)
    return by_name


def _verdict(step: PlacedSketchStep, attempt: Attempt, needs: set[str]) -> tuple[str, str]:
    """A step's status, and a message that names the step if its author only implied it."""
    is_written = step.source.kind in ("have", "show", "exists")
    subject = "" if is_written else f"`{step.source.text or step.formula}` is "
    if attempt.is_refutation:
        return "false", subject + attempt.refutation
    if not attempt.proof:
        return "open", f"{subject}open, {attempt.reason}"
    if needs:
        return "conditional", f"{subject}conditional, rests on {', '.join(sorted(needs))}"
    if attempt.rests_on:
        return "conditional", f"{subject}conditional, {resting_on(attempt.rests_on)}"
    return "proved", f"{subject}proved {attempt.note}".rstrip()
