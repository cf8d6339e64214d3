"""Runs the core's searches for a `Prover`. The rest of the package works with this class."""

import copy
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Self

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.models.kinds import ModelChoice, open_model
from mmcore.models.policy import PolicyModel
from mmcore.models.protocol import Request
from mmcore.proving.ledger import Ledger
from mmcore.proving.page import PageSection, check_page, write_page
from mmcore.proving.result import Result, from_outcome, not_tried
from mmcore.support.cache import step_memory
from mmcore.support.files import StrPath
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.numbers import whole_number

IsCancelled = Callable[[], bool]
OnResult = Callable[[Result], object]
OnOutcome = Callable[[_core.Outcome], object]


class Cancelled(Error):
    """Whoever asked for a search no longer wants it."""


class Engine:
    """A model, a database, and what proofs may cite. `Prover` explains the arguments.

    It is no part of the public interface. With `wrong_lemmas`, a proof may cite any earlier
    assertion, whatever its own proof is like.
    """

    def __init__(
        self,
        database: Database,
        model: ModelChoice = "default",
        *,
        rules: bool = True,
        avoid: Iterable[str] = (),
        open_lemmas: bool | None = None,
        wrong_lemmas: bool = False,
        tidy: bool = True,
        consult: str | None = None,
        batch: int = 256,
        beams: Iterable[int] = (),
    ) -> None:
        self.database = database
        with ThreadPoolExecutor(1) as pool:
            pool.submit(database._core.parse)
            self.model = open_model(model, tuple(beams))
        self.rules = rules
        self.avoid = list(avoid)
        self.memory = step_memory(f"{self.model.describe()} {tidy} {consult}")
        self.is_cancelled: IsCancelled = lambda: False
        self._open_lemmas = open_lemmas
        self._wrong_lemmas = wrong_lemmas
        self._has_presumed = False
        self._tidy = tidy
        self._consult = consult
        self._batch = whole_number("batch", batch)
        for label in self.avoid:
            database.number(label)  # This refuses an unknown label.

    @classmethod
    def for_benchmark(
        cls, database: Database, model: ModelChoice, beams: Iterable[int] = ()
    ) -> Self:
        """It reads training proofs only, and takes every earlier assertion as given."""
        return cls(
            database,
            model,
            rules=False,
            wrong_lemmas=True,
            tidy=False,
            consult="train",
            beams=beams,
        )

    def until(self, is_cancelled: IsCancelled) -> Self:
        """A copy whose searches raise `Cancelled` once this function says so."""
        other = copy.copy(self)
        other.is_cancelled = is_cancelled
        return other

    def trusting(self, labels: Iterable[str]) -> Self:
        """A copy whose proofs may cite these open theorems as if they were proved."""
        restrictor = self.restrictor
        for label in labels:
            restrictor = restrictor.after(self.database._core, label, "")
        other = copy.copy(self)
        other.restrictor = restrictor
        return other

    def on_text(self, text: bytes) -> Self:
        """A copy that is ready for the database whose root file holds `text`."""
        if not isinstance(self.model, PolicyModel):
            raise Error("sketches need the default kind of model")
        path, threads = self.database.path, self.database.threads
        other = copy.copy(self)
        other.database = Database._of(_core.Database(path, threads, text), path, threads)
        other.model = self.model.without_library()
        other.restrictor = other._new_restrictor()
        other.prepare_all()
        return other

    @cached_property
    def restrictor(self) -> _core.Restrictor:
        return self._new_restrictor()

    def _new_restrictor(self, presumes: bool = False) -> _core.Restrictor:
        core, open_lemmas = self.database._core, bool(self._open_lemmas)
        return _core.Restrictor(
            core, self.rules, self.avoid, open_lemmas, self._wrong_lemmas, presumes
        )

    def _may_presume(self, labels: list[str], job: _core.Job) -> bool:
        """Whether a search may start before the database is verified.

        That pays for the first search for one whole proof, which rests on few of the others.
        """
        is_first = "restrictor" not in vars(self) and not self._has_presumed
        return is_first and len(labels) == 1 and not (job.needs_solver or self._wrong_lemmas)

    def prepare(self, targets: list[str]) -> None:
        """Do now the loading that the searches for `targets` share."""
        usable, _ = self.sort_out(targets)
        if usable:
            self.model.prepare(self.database, max(usable, key=self.database.number), self._consult)

    def prepare_all(self) -> None:
        """Do now all the loading that any search of the default kind of model needs."""
        self.policy()
        _ = self.restrictor

    def policy(self) -> tuple[_core.Library, _core.Network]:
        if not isinstance(self.model, PolicyModel):
            raise Error("this needs the default kind of model")
        return self.model.whole_library(self.database, self._consult), self.model.network

    def lemmas_for(self, worksheet: _core.Worksheet, step: int) -> list[str]:
        """The lemmas that fit the step with this number, the likeliest first."""
        library, network = self.policy()
        return worksheet.lemmas_for(step, library, network, self.restrictor)

    def settings(self, budget: Budget) -> dict[str, object]:
        """What a results file records about how its rows were made."""
        limits = {"time": budget.time, "passes": budget.passes}
        return {"database": self.database._digest(), **self.model.describe(), **limits}

    def shortening_job(self, using: str | None, fewer_axioms: bool | str) -> _core.Job:
        if using is not None and fewer_axioms:
            raise Error("ask either for a lemma to be used or for fewer axioms, not for both")
        if using is not None:
            return _core.Job.shorten_using(self.database._core, using)
        if fewer_axioms:
            only = fewer_axioms if isinstance(fewer_axioms, str) else None
            return _core.Job.drop_axioms(self.database._core, only)
        return _core.Job.shorten()

    def sort_out(self, targets: list[str]) -> tuple[list[str], list[Result]]:
        """The targets that the grammar can use, and a result for each of the others.

        If it can use none of them, that is an error.
        """
        core = self.database._core
        for label in targets:
            self.database.number(label)  # This refuses an unknown label.
        refused = {}
        for label in targets:
            if reason := core.why_left_out(label):
                refused[label] = not_tried(label, reason, "unparsed")
        usable = [label for label in targets if label not in refused]
        core.check_targets(usable or targets)
        return usable, list(refused.values())

    def results(
        self,
        targets: list[str],
        job: _core.Job,
        budget: Budget,
        on_result: OnResult | None = None,
        html: StrPath | None = None,
    ) -> list[Result]:
        """The results for theorems of the database itself, in the order of `targets`."""
        results: dict[str, Result] = {}

        def keep(result: Result) -> None:
            results[result.label] = result
            if on_result is not None:
                on_result(result)

        usable, refused = self.sort_out(targets)
        for result in refused:
            keep(result)
        self.run(self.database, usable, job, budget, lambda end: keep(from_outcome(end)), html)
        return [results[label] for label in targets]

    def run_on_worksheet(
        self,
        worksheet: _core.Worksheet,
        job: _core.Job,
        budget: Budget,
        on_outcome: OnOutcome | None = None,
        html: StrPath | None = None,
    ) -> _core.Outcome:
        database = self.database_of(worksheet)
        [outcome] = self.run(database, [worksheet.theorem], job, budget, on_outcome, html)
        return outcome

    def database_of(self, worksheet: _core.Worksheet) -> Database:
        """The engine's own database, or the overlay on it that holds a worksheet's new theorem."""
        if worksheet.database is self.database._core:
            return self.database
        return self.database._around(worksheet.database)

    def run(
        self,
        database: Database,
        labels: list[str],
        job: _core.Job,
        budget: Budget,
        on_outcome: OnOutcome | None = None,
        html: StrPath | None = None,
    ) -> list[_core.Outcome]:
        """Search in `database`, which is the engine's own or an overlay on it."""
        if html is not None:
            check_page(Path(html), self.database)
        if job.needs_solver and not self.model.has_solver:
            raise Error("shortening and worksheets need the default kind of model")
        if not labels:
            return []
        presumes = self._may_presume(labels, job)
        self._has_presumed |= presumes
        restrictor = self._new_restrictor(presumes=True) if presumes else self.restrictor
        self.model.prepare(database, max(labels, key=database.number), self._consult)
        finished: dict[str, _core.Outcome] = {}

        def keep(outcome: _core.Outcome) -> None:
            finished[outcome.label] = outcome
            if on_outcome is not None:
                on_outcome(outcome)

        def search(
            labels: list[str], restrictor: _core.Restrictor, budget: Budget, on_end: OnOutcome
        ) -> None:
            def plan(budget: Budget) -> _core.Plan:
                return _core.Plan(
                    database._core,
                    job,
                    restrictor,
                    budget=budget,
                    keeps_views=html is not None,
                    tidies=self._tidy,
                ).remembering(self.memory)

            self._follow(Request(database, labels, budget, plan, self._batch), on_end)

        def search_in_turn(restrictor: _core.Restrictor, on_final: OnOutcome) -> None:
            ledger = Ledger(database, labels, restrictor, on_final)
            hopeful = restrictor.with_open_lemmas(self._open_lemmas is not False)
            search(labels, hopeful, budget, ledger.add)
            while not interrupted.is_set() and (first := ledger.next_doubtful()):
                rest = budget.less(first.seconds, first.passes)
                search([first.label], ledger.strict, rest, ledger.add_second)
            ledger.close()

        def keep_if_verified(outcome: _core.Outcome) -> None:
            # A failure tells of no lemma, unless it reports on steps that were proved.
            proof = outcome.proof or (None if outcome.step_reports else "")
            if database._core.verifies_below(outcome.label, proof):
                keep(outcome)

        with deferred_interrupt() as interrupted:
            if job.is_worksheet:
                search(labels, restrictor, budget, keep)
            elif presumes:
                search_in_turn(restrictor, keep_if_verified)
                if not finished and not interrupted.is_set():
                    # The database holds a wrong proof, which this search will know to avoid.
                    search_in_turn(self.restrictor, keep)
            else:
                search_in_turn(restrictor, keep)
            ordered = [finished[label] for label in labels if label in finished]
            if html is not None and ordered:
                write_page(Path(html), [PageSection.of(database, outcome) for outcome in ordered])
        return ordered

    def _follow(self, request: Request, on_end: OnOutcome) -> None:
        """Run searches until all have ended, or the user interrupts them."""
        with deferred_interrupt() as interrupted:
            run = self.model.start(request)
            try:
                while not interrupted.is_set() and (outcomes := run.poll()) is not None:
                    if self.is_cancelled():
                        raise Cancelled("the search was cancelled")
                    for outcome in outcomes:
                        on_end(outcome)
            finally:
                rest = run.stop()
            for outcome in rest:
                on_end(outcome)
