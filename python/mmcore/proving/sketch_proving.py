"""Proves the theorems of a sketch, each as a worksheet, and reports in the sketch's own terms."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mmcore import _core
from mmcore.database.proofs import NewProof, Restated
from mmcore.models.budget import Budget
from mmcore.proving.cause import is_refutation
from mmcore.proving.page import PageSection, check_page, write_page
from mmcore.proving.result import Result, from_outcome, not_tried
from mmcore.proving.sketch_file import SketchFault, SketchFile
from mmcore.proving.sketch_stage import engine_for, new_theorem
from mmcore.proving.steps import StepReport
from mmcore.support.files import StrPath
from mmcore.support.notebooks import table

# These would import NumPy, which the commands put off until they need it.
if TYPE_CHECKING:
    from mmcore.proving.engine import Engine

_FAILED = ("open", "false", "faulty")


@dataclass(frozen=True, kw_only=True)
class SketchStepReport(StepReport):
    """A step of a sketch. Its name is the number of its line, with `.1` for a second step there."""

    text: str
    """As its author wrote it, or would have. Glue that fails has none."""


@dataclass(frozen=True)
class ProvedSketch:
    """What became of a sketch."""

    results: tuple[Result, ...]
    """One for each theorem. Its steps are `SketchStepReport`s."""
    faults: tuple[SketchFault, ...]
    theorems: tuple[NewProof, ...]
    """Those that are proved and have no fault, as `Database.write` takes them."""

    @property
    def is_proved(self) -> bool:
        return not self.faults and all(result.is_proved for result in self.results)

    def _repr_html_(self) -> str:
        faults = table([(f"line {fault.line}", fault.message) for fault in self.faults])
        return faults + "".join(result._repr_html_() for result in self.results)


def induction_claims(theorem: _core.SketchTheorem) -> dict[str, str]:
    """For each step that a presumed induction adds, the step whose claim it is meant to prove."""
    claims: dict[str, str] = {}
    waiting: list[str] = []
    for step in theorem.steps():
        if step.kind == "induction" or (waiting and step.kind == "glue"):
            waiting.append(step.name)
        else:
            claims |= dict.fromkeys(waiting, step.name)
            waiting = []
    return claims


def _needless_inductions(theorem: _core.SketchTheorem, result: Result) -> set[str]:
    """The steps of a presumed induction that failed, although its claim follows without them.

    Their author did not write them, and evidently did not mean them.
    """
    reports = {report.name: report for report in result.step_reports}
    needless = set()
    for name, claim in induction_claims(theorem).items():
        is_used = reports[claim].status in _FAILED or name in reports[claim].open_steps
        if reports[name].status != "proved" and not is_used:
            needless.add(name)
    return needless


def _with_reason_of_steps(result: Result) -> Result:
    """Blame a failure on its first false step, and on no step that the report leaves out."""
    for step in result.step_reports:
        if step.status == "false" and step.cause is not None:
            reason = f"line {step.line} is {step.reason}"
            return replace(result, reason=reason, cause=replace(step.cause, step=step.formula))
    if is_refutation(result.cause):
        for step in result.step_reports:
            if step.status in _FAILED:
                return replace(result, reason=step.reason, cause=step.cause)
    return result


class SketchRun:
    """One search through a sketch. What it has found stays if the search is interrupted."""

    def __init__(
        self,
        engine: "Engine",
        sketch: SketchFile,
        on_result: Callable[[Result], object] | None,
    ) -> None:
        self._engine = engine
        self._sketch = sketch
        self._on_result = on_result
        self._results: dict[str, Result] = {}
        self._theorems: list[NewProof] = []
        self._sections: list[PageSection] = []

    @property
    def found(self) -> ProvedSketch:
        results, faults = tuple(self._results.values()), tuple(self._sketch.faults)
        return ProvedSketch(results, faults, tuple(self._theorems))

    def prove(self, budget: Budget, html: StrPath | None = None) -> ProvedSketch:
        sketch = self._sketch
        if html is not None:
            check_page(Path(html), sketch.database)
        engine = engine_for(self._engine, sketch)
        try:
            for theorem in sketch.theorems:
                if theorem in sketch.stated:
                    self._prove_theorem(engine, theorem, budget, has_page=html is not None)
                elif theorem.label not in self._results:
                    self._keep(not_tried(theorem.label, "its statement has a fault", "faulty"))
        finally:
            if html is not None and self._sections:
                write_page(Path(html), self._sections)
        return self.found

    def _prove_theorem(
        self, engine: "Engine", theorem: _core.SketchTheorem, budget: Budget, has_page: bool
    ) -> None:
        worksheet = self._sketch.worksheet(theorem, engine)

        def keep(outcome: _core.Outcome) -> None:
            result = self._in_terms_of(theorem, from_outcome(outcome))
            self._offer(theorem, result, outcome)
            self._keep(result)
            if has_page:
                database = engine.database_of(worksheet)
                lines = self._sketch.lines_of(theorem)
                self._sections.append(
                    PageSection.of_sketch(database, result, theorem.steps(), lines)
                )

        engine.run_on_worksheet(worksheet, _core.Job.worksheet(worksheet), budget, keep)

    def _keep(self, result: Result) -> None:
        self._results[result.label] = result
        if self._on_result is not None:
            self._on_result(result)

    def _in_terms_of(self, theorem: _core.SketchTheorem, result: Result) -> Result:
        """The result of a theorem's worksheet, with the steps that its author would recognise."""
        steps = {step.name: step for step in theorem.steps()}
        needless = _needless_inductions(theorem, result)
        reports: list[StepReport] = []
        for report in result.step_reports:
            step = steps[report.name]
            is_in_the_way = result.proof is None and report.status in _FAILED
            if step.name not in needless and (step.kind != "glue" or is_in_the_way):
                own = SketchStepReport(**vars(report), text=step.text)
                reports.append(replace(own, line=step.line))

        rests_on = list(result.rests_on)
        for label in self._cited(result):
            lemma = self._results[label]
            rests_on += [label] if lemma.proof is None else lemma.rests_on
        result = replace(
            result, step_reports=tuple(reports), rests_on=tuple(dict.fromkeys(rests_on))
        )
        return result if result.proof is not None else _with_reason_of_steps(result)

    def _cited(self, result: Result) -> list[str]:
        """The sketch's earlier theorems that a proof cites, unless the database has proved them."""
        labels = (result.proof or "").partition(")")[0].split()
        return [each for each in labels if each in self._results and each in self._sketch.unproved]

    def _offer(self, theorem: _core.SketchTheorem, result: Result, outcome: _core.Outcome) -> None:
        """Note a theorem for the database, if all that it needs from the sketch goes in too."""
        added = [each.label for each in self._theorems]
        if result.proof is None or self._sketch.has_faults(theorem):
            return
        if any(label not in added for label in self._cited(result)):
            return
        pairs = (*outcome.declared, *outcome.disjoint)
        if self._sketch.is_new(theorem):
            new = new_theorem(self._sketch, theorem, added)
            self._theorems.append(replace(new, proof=result.proof, disjoint=pairs))
        else:
            self._theorems.append(Restated(theorem.label, result.proof, pairs))
