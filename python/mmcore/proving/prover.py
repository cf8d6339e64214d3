"""Searching for proofs."""

import copy
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mmcore import _core
from mmcore.database.database import Database
from mmcore.database.proofs import NewProof
from mmcore.errors import Error
from mmcore.models.budget import MEMORY, Budget
from mmcore.models.kinds import ModelChoice, open_model
from mmcore.models.policy import PolicyModel
from mmcore.models.protocol import Request
from mmcore.proving.claims import Claim, listed
from mmcore.proving.ledger import Ledger
from mmcore.proving.page import Section, check_page, write_page
from mmcore.proving.result import Result, WorksheetError, from_outcome, not_tried
from mmcore.proving.sketch_file import SketchFile
from mmcore.proving.sketch_proving import ProvedSketch, SketchRun
from mmcore.proving.worksheet_theorem import theorem_of
from mmcore.support.cache import step_memory
from mmcore.support.files import StrPath, read_text
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.numbers import whole_number

# The share of a statement's budget that goes into looking for missing `$d` pairs.
DIAGNOSIS = 0.2


@dataclass(frozen=True)
class FilledWorksheet:
    """A worksheet with as many of its steps proved as the search could."""

    text: str
    result: Result
    theorem: NewProof | None = None
    """If it is proved: what `Database.write` takes to put it into the database."""


class Cancelled(Error):
    """An editor no longer wants what was being searched for."""


_Listener = Callable[[Result], object] | None


class Prover:
    """A model at work on one database.

    `model` is `"default"`, `"holophrasm"`, a folder that `train` wrote, a `Reranking`, a `Guide` or
    `StandIns`. The default kind of model consults the stored proofs that precede each target: all
    of them, or only those of the benchmark split `consult`. Holophrasm and guides use the paper's
    tree search, and are asked about up to `batch` passes at a time. Holophrasm makes an attempt
    with each width in `beams`, on an equal share of the budget.

    With `rules`, proofs keep set.mm's rules on discouraged lemmas, mathboxes and `$j usage`. They
    never depend on a statement in `avoid`, or on a theorem that is false or whose stored proof is
    wrong. They cite a theorem whose proof is open only if the same call proves it, or in a step
    that their author wrote. `open_lemmas=True` allows the other open theorems as a last resort. A
    result that depends on one is conditional, and `Result.rests_on` names them. With
    `open_lemmas=False` the targets of one call do not even cite each other, as in a problem set.

    With `tidy`, the default kind of model spends up to a tenth of the budget on making the proofs
    that it finds shorter.

    In every method, each theorem gets `time` CPU seconds over all threads, or `passes` passes,
    whichever ends first; ten seconds if neither is given. Without `time`, a run repeats exactly.
    `on_result` sees each result as it comes, and has seen all finished ones before an interruption
    is raised. `html` names a page to write, with the proofs and the search trees.
    """

    def __init__(
        self,
        database: Database,
        model: ModelChoice = "default",
        *,
        rules: bool = True,
        avoid: Iterable[str] = (),
        open_lemmas: bool | None = None,
        tidy: bool = True,
        consult: str | None = None,
        batch: int = 256,
        beams: Iterable[int] = (),
    ) -> None:
        if not isinstance(database, Database):
            raise Error(f"a prover needs a Database, not {database!r}: give mmcore.Database(path)")
        self.database = database
        with ThreadPoolExecutor(1) as pool:
            pool.submit(database._core.parse)
            self._model = open_model(model, tuple(beams))
        batch = whole_number("batch", batch)
        self._rules, self._avoid, self._open_lemmas = rules, listed(avoid), open_lemmas
        self._consult, self._batch, self._wrong_lemmas = consult, batch, False
        self._tidy = tidy
        self._memory = step_memory(f"{self._model.describe()} {tidy} {consult}")
        self._is_cancelled: Callable[[], bool] = lambda: False
        for label in self._avoid:
            database.number(label)

    @classmethod
    def _for_benchmark(
        cls, database: Database, model: ModelChoice, beams: Iterable[int] = ()
    ) -> "Prover":
        """A prover that reads training proofs only, and takes every earlier assertion as given."""
        prover = cls(database, model, rules=False, tidy=False, consult="train", beams=beams)
        prover._wrong_lemmas = True
        return prover

    def prove(
        self,
        labels: str | Iterable[str] | None = None,
        *,
        time: float | None = None,
        passes: int | None = None,
        keep_steps: bool = True,
        on_result: _Listener = None,
        html: StrPath | None = None,
    ) -> list[Result]:
        """Search for proofs of `labels`, by default of all theorems whose proof holds a `?`.

        With `keep_steps`, the default kind of model fills the gaps of such a proof. Otherwise the
        search starts afresh and reads nothing of the stored proof.
        """
        targets = self.database.open_theorems() if labels is None else listed(labels)
        job = _core.Job.complete() if keep_steps else _core.Job.prove()
        return self._results(targets, job, Budget.of(time, passes), on_result, html)

    def shorten(
        self,
        labels: str | Iterable[str],
        *,
        time: float | None = None,
        passes: int | None = None,
        using: str | None = None,
        fewer_axioms: bool | str = False,
        on_result: _Listener = None,
    ) -> list[Result]:
        """Search for proofs that are shorter when compressed, and depend on no new axiom.

        With `using`, the only change tried is to cite that lemma. With `fewer_axioms`, a proof
        counts if it does without the axiom of that name, or any axiom, even if it is longer.
        """
        job = self._shortening(using, fewer_axioms)
        return self._results(listed(labels), job, Budget.of(time, passes), on_result, None)

    def prove_statement(
        self,
        statement: str,
        *,
        hypotheses: Iterable[str] = (),
        disjoint: Iterable[str] = (),
        time: float | None = None,
        passes: int | None = None,
        on_result: _Listener = None,
        html: StrPath | None = None,
    ) -> Result:
        """Search for a proof of a formula, as a new theorem at the end of the database.

        Each entry of `disjoint` lists variables, as a `$d` statement does. If only some missing
        pairs stand in the way, the result's `reason` names them.
        """
        budget = Budget.of(time, passes)
        claim = Claim(statement, listed(hypotheses), listed(disjoint))
        return self._prove_claim(claim, budget, on_result, html)

    def prove_worksheet(
        self,
        path: StrPath | None = None,
        *,
        text: str | None = None,
        time: float | None = None,
        passes: int | None = None,
        on_filled: Callable[[FilledWorksheet], object] | None = None,
        html: StrPath | None = None,
    ) -> FilledWorksheet:
        """Prove the open steps of an mmj2, yamma or mmt1 worksheet. The file is not changed.

        With `text`, no file is read, and `path` only names the worksheet in messages. A step that
        this prover has proved before is not searched for again; nor, under a time limit, is one
        that an earlier process has left in the cache.

        `on_filled` sees what is returned. If the search is interrupted, it sees the worksheet as
        far as it was filled, before the interruption is raised. A worksheet with faults raises a
        `WorksheetError` once its other steps are tried, or an `Error` if it states no theorem.
        """
        budget = Budget.of(time, passes)
        if text is None:
            if path is None:
                raise Error("give the path of a worksheet, or its text")
            text = read_text(Path(path))
        text = re.sub(r"\r(?!\n)", "\n", text.removeprefix("\ufeff"))
        worksheet = _core.Worksheet(self.database._core, path or "<worksheet>", text)

        def filled(outcome: _core.Outcome) -> FilledWorksheet:
            theorem = theorem_of(self.database, worksheet, outcome)
            return FilledWorksheet(outcome.worksheet or "", from_outcome(outcome), theorem)

        def keep(outcome: _core.Outcome) -> None:
            if on_filled is not None and not worksheet.faults:
                on_filled(filled(outcome))

        job = _core.Job.worksheet(worksheet)
        outcome = self._run_on_worksheet(worksheet, job, budget, keep, html)
        if worksheet.faults:
            raise WorksheetError("\n\n".join(worksheet.faults), from_outcome(outcome))
        return filled(outcome)

    def prove_sketch(
        self,
        path: StrPath | None = None,
        *,
        text: str | None = None,
        time: float | None = None,
        passes: int | None = None,
        on_result: _Listener = None,
        html: StrPath | None = None,
    ) -> ProvedSketch:
        """Prove the theorems of a sketch, which is a file or else `text`. No file is changed.

        Its faults are returned, not raised, and the steps that can be read are still tried.
        """
        budget = Budget.of(time, passes)
        sketch = SketchFile.read(self.database, path, text)
        return SketchRun(self, sketch, on_result).prove(budget, html)

    def _run_on_worksheet(
        self,
        worksheet: _core.Worksheet,
        job: _core.Job,
        budget: Budget,
        on_outcome: Callable[[_core.Outcome], object] | None,
        html: StrPath | None,
    ) -> _core.Outcome:
        is_known = worksheet.database is self.database._core
        database = self.database if is_known else self.database._around(worksheet.database)
        [outcome] = self._run(database, [worksheet.theorem], job, budget, on_outcome, html)
        return outcome

    def _until(self, is_cancelled: Callable[[], bool]) -> "Prover":
        """The same prover, whose searches raise `Cancelled` once this function says so."""
        other = copy.copy(self)
        other._is_cancelled = is_cancelled
        return other

    def _shortening(self, using: str | None, fewer_axioms: bool | str) -> _core.Job:
        if using is not None and fewer_axioms:
            raise Error("ask either for a lemma to be used or for fewer axioms, not for both")
        if using is not None:
            return _core.Job.shorten_using(self.database._core, using)
        if fewer_axioms:
            only = fewer_axioms if isinstance(fewer_axioms, str) else None
            return _core.Job.drop_axioms(self.database._core, only)
        return _core.Job.shorten()

    def _prove_claim(
        self, claim: Claim, budget: Budget, on_result: _Listener, html: StrPath | None
    ) -> Result:
        """If the claim stays open, the rest of the budget asks whether `$d` pairs are missing."""
        database, label = claim.added_to(self.database)
        lacking = claim.possible_pairs(database, label)
        first, second = budget.split(1 - DIAGNOSIS) if lacking else (budget, None)

        def is_settled(outcome: _core.Outcome) -> bool:
            is_refuted = (outcome.reason or "").startswith("false ")
            return outcome.proof is not None or is_refuted or second is None

        def keep(outcome: _core.Outcome) -> None:
            if on_result is not None and is_settled(outcome):
                on_result(from_outcome(outcome))

        [outcome] = self._run(database, [label], _core.Job.prove(), first, keep, html)
        result = from_outcome(outcome)
        if is_settled(outcome) or second is None:
            return result

        database, label = replace(claim, disjoint=claim.disjoint + lacking).added_to(self.database)
        [outcome] = self._run(database, [label], _core.Job.prove(), second, None, None)
        spent: dict[str, Any] = {
            name: getattr(result, name) + getattr(outcome, name)
            for name in ("seconds", "passes", "expanded")
        }
        if missing := [f"$d {a} {b} $." for a, b in outcome.declared if not claim.parts(a, b)]:
            result = replace(result, reason=f"it follows once you add {' '.join(missing)}", **spent)
        else:
            result = replace(from_outcome(outcome), **spent)
        if on_result is not None:
            on_result(result)
        return result

    def _results(
        self,
        targets: list[str],
        job: _core.Job,
        budget: Budget,
        on_result: _Listener,
        html: StrPath | None,
    ) -> list[Result]:
        """The results for theorems of the database itself, in the order of `targets`."""
        results: dict[str, Result] = {}

        def keep(result: Result) -> None:
            results[result.label] = result
            if on_result is not None:
                on_result(result)

        usable, refused = self._sort_out(targets)
        for label, reason in refused.items():
            keep(not_tried(label, reason))
        self._run(self.database, usable, job, budget, lambda end: keep(from_outcome(end)), html)
        return [results[label] for label in targets]

    def _sort_out(self, targets: list[str]) -> tuple[list[str], dict[str, str]]:
        """The targets that the grammar can use, and the others with the reason.

        If it can use none of them, that is an error.
        """
        core = self.database._core
        for label in targets:
            self.database.number(label)
        refused = {label: why for label in targets if (why := core.why_left_out(label))}
        usable = [label for label in targets if label not in refused]
        core.check_targets(usable or targets)
        return usable, refused

    def _run(
        self,
        database: Database,
        labels: list[str],
        job: _core.Job,
        budget: Budget,
        on_outcome: Callable[[_core.Outcome], object] | None,
        html: StrPath | None,
    ) -> list[_core.Outcome]:
        """Search in `database`, which is the prover's own or an overlay on it."""
        if html is not None:
            check_page(Path(html), self.database)
        if job.needs_solver and not self._model.has_solver:
            raise Error("shortening and worksheets need the default kind of model")
        if not labels:
            return []
        restrictor = self._restrictor
        self._model.prepare(database, max(labels, key=database.number), self._consult)
        finished: dict[str, _core.Outcome] = {}

        def keep(outcome: _core.Outcome) -> None:
            finished[outcome.label] = outcome
            if on_outcome is not None:
                on_outcome(outcome)

        def search(
            labels: list[str],
            restrictor: _core.Restrictor,
            budget: Budget,
            on_end: Callable[[_core.Outcome], object],
        ) -> None:
            def plan(budget: Budget) -> _core.Plan:
                limits, keeps_views = (budget.time, budget.passes, MEMORY), html is not None
                made = _core.Plan(database._core, job, restrictor, limits, keeps_views, self._tidy)
                return made.remembering(self._memory)

            self._follow(Request(database, labels, budget, plan, self._batch), on_end)

        with deferred_interrupt() as interrupted:
            if job.is_worksheet:
                search(labels, restrictor, budget, keep)
            else:
                ledger = Ledger(database, labels, restrictor, keep)
                hopeful = restrictor.with_open_lemmas(self._open_lemmas is not False)
                search(labels, hopeful, budget, ledger.add)
                while not interrupted.is_set() and (first := ledger.next_doubtful()):
                    rest = budget.less(first.seconds, first.passes)
                    search([first.label], ledger.strict, rest, ledger.add_second)
                ledger.close()
            ordered = [finished[label] for label in labels if label in finished]
            if html is not None and ordered:
                write_page(Path(html), [Section.of(database, outcome) for outcome in ordered])
        return ordered

    def _follow(self, request: Request, on_end: Callable[[_core.Outcome], object]) -> None:
        """Run searches until all have ended, or the user interrupts them."""
        with deferred_interrupt() as interrupted:
            run = self._model.start(request)
            try:
                while not interrupted.is_set() and (outcomes := run.poll()) is not None:
                    if self._is_cancelled():
                        raise Cancelled("the search was cancelled")
                    for outcome in outcomes:
                        on_end(outcome)
            finally:
                rest = run.stop()
            for outcome in rest:
                on_end(outcome)

    @cached_property
    def _restrictor(self) -> _core.Restrictor:
        allowed = bool(self._open_lemmas), self._wrong_lemmas
        return _core.Restrictor(self.database._core, self._rules, self._avoid, *allowed)

    def _prepare(self, targets: list[str]) -> None:
        """Do now the loading that the searches for `targets` share."""
        if usable := self._sort_out(targets)[0]:
            self._model.prepare(self.database, max(usable, key=self.database.number), self._consult)

    def _prepare_all(self) -> None:
        """Do now all the loading that any search of the default kind of model needs."""
        self._policy()
        _ = self._restrictor

    def _policy(self) -> tuple[_core.Library, _core.Network]:
        if not isinstance(self._model, PolicyModel):
            raise Error("this needs the default kind of model")
        return self._model.whole_library(self.database, self._consult), self._model.network

    def _settings(self, budget: Budget) -> dict[str, object]:
        """What a results file records about how its rows were made."""
        limits = {"time": budget.time, "passes": budget.passes}
        return {"database": self.database._digest(), **self._model.describe(), **limits}
