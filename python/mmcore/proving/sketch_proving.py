"""Proves the theorems of a sketch, each as a worksheet, and reports in the sketch's own terms."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import mmcore
from mmcore import _core
from mmcore.database.proofs import NewProof, Restated
from mmcore.models.budget import Budget
from mmcore.proving.page import Section, check_page, write_page
from mmcore.proving.result import Result, from_outcome, not_tried
from mmcore.proving.sketch_file import SketchFault, SketchFile
from mmcore.proving.sketch_stage import new_theorem, prover_for
from mmcore.proving.steps import StepReport
from mmcore.support.files import StrPath
from mmcore.support.notebooks import table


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


class SketchRun:
    """One search through a sketch. What it has found stays if the search is interrupted."""

    def __init__(
        self,
        prover: "mmcore.Prover",
        sketch: SketchFile,
        on_result: Callable[[Result], object] | None,
    ) -> None:
        self._prover, self._sketch, self._on_result = prover, sketch, on_result
        self._results: dict[str, Result] = {}
        self._theorems: list[NewProof] = []
        self._sections: list[Section] = []

    @property
    def found(self) -> ProvedSketch:
        results, faults = tuple(self._results.values()), tuple(self._sketch.faults)
        return ProvedSketch(results, faults, tuple(self._theorems))

    def prove(self, budget: Budget, html: StrPath | None = None) -> ProvedSketch:
        sketch = self._sketch
        if html is not None:
            check_page(Path(html), sketch.database)
        prover = prover_for(self._prover, sketch)
        try:
            for theorem in sketch.theorems:
                if theorem in sketch.stated:
                    self._prove_theorem(prover, theorem, budget, has_page=html is not None)
                elif theorem.label not in self._results:
                    self._keep(not_tried(theorem.label, "its statement has a fault"))
        finally:
            if html is not None and self._sections:
                write_page(Path(html), self._sections)
        return self.found

    def _prove_theorem(
        self, prover: "mmcore.Prover", theorem: _core.SketchTheorem, budget: Budget, has_page: bool
    ) -> None:
        worksheet = self._sketch.worksheet(theorem, prover)

        def keep(outcome: _core.Outcome) -> None:
            result = self._in_terms_of(theorem, from_outcome(outcome))
            self._offer(theorem, result, outcome)
            self._keep(result)
            if has_page:
                database = prover.database
                if worksheet.database is not database._core:
                    database = database._around(worksheet.database)
                lines = self._sketch.lines_of(theorem)
                self._sections.append(Section.of_sketch(database, result, theorem.steps(), lines))

        prover._run_on_worksheet(worksheet, _core.Job.worksheet(worksheet), budget, keep, None)

    def _keep(self, result: Result) -> None:
        self._results[result.label] = result
        if self._on_result is not None:
            self._on_result(result)

    def _in_terms_of(self, theorem: _core.SketchTheorem, result: Result) -> Result:
        """The result of a theorem's worksheet, with the steps that its author would recognise."""
        steps = {step.name: step for step in theorem.steps()}
        reports: list[StepReport] = []
        for report in result.step_reports:
            step = steps[report.name]
            is_written = step.kind != "glue"
            if is_written or (
                result.proof is None and report.status in ("open", "false", "faulty")
            ):
                reports.append(
                    replace(SketchStepReport(**vars(report), text=step.text), line=step.line)
                )
        unproved = [
            earlier
            for label in self._cited(result)
            for earlier in (
                [label] if self._results[label].proof is None else self._results[label].rests_on
            )
        ]
        rests_on = tuple(dict.fromkeys([*result.rests_on, *unproved]))
        reason, refuted = result.reason, [each for each in reports if each.status == "false"]
        if reason and refuted:
            reason = f"line {refuted[0].line} is {refuted[0].reason}"
        return replace(result, step_reports=tuple(reports), rests_on=rests_on, reason=reason)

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
