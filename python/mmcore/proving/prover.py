"""Searching for proofs."""

import copy
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Protocol

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.budget import MEMORY, Budget
from mmcore.models.guide import Adapter, Guide
from mmcore.models.kinds import describe_model, open_model
from mmcore.models.policy import Model
from mmcore.proving.claims import Claim
from mmcore.proving.page import Section, write_page
from mmcore.proving.result import Result, from_outcome
from mmcore.support.files import StrPath, check_writable, read_text
from mmcore.support.interrupts import deferred_interrupt

# The share of a statement's budget that goes into looking for missing `$d` pairs.
DIAGNOSIS = 0.2


@dataclass(frozen=True)
class FilledWorksheet:
    """A worksheet with as many of its steps proved as the search could."""

    text: str
    result: Result


_Task = Literal["prove", "complete", "shorten"] | _core.Worksheet
_Listener = Callable[[Result], object] | None


class _Run(Protocol):
    def poll(self) -> list[_core.Outcome] | None: ...
    def stop(self) -> list[_core.Outcome]: ...


class Prover:
    """A model at work on one database.

    `model` is `"default"`, `"holophrasm"`, a folder that `train` wrote, or a `Guide`. The default
    kind of model consults the stored proofs that precede each target: all of them, or only those
    of the benchmark split `consult`. Holophrasm and guides use the paper's tree search, and are
    asked about up to `batch` passes at a time. Holophrasm makes an attempt with each width in
    `beams`, on an equal share of the budget.

    With `rules`, proofs keep set.mm's rules on discouraged lemmas, mathboxes and `$j usage`. They
    never depend on a statement in `avoid`.

    In every method, each theorem gets `time` CPU seconds over all threads, or `passes` passes,
    whichever ends first; ten seconds if neither is given. Without `time`, a run repeats exactly.
    `on_result` sees each result as it comes, and has seen all finished ones before Ctrl-C is
    raised. `html` names a page to write, with the proofs and the search trees.
    """

    def __init__(
        self,
        database: Database,
        model: StrPath | Guide = "default",
        *,
        rules: bool = True,
        avoid: Iterable[str] = (),
        consult: str | None = None,
        batch: int = 256,
        beams: Iterable[int] = (),
    ) -> None:
        self.database = database
        self._model = open_model(model, database, tuple(beams))
        if batch < 1:
            raise Error(f"batch must be at least 1, not {batch}")
        self._rules, self._avoid, self._consult, self._batch = rules, _listed(avoid), consult, batch
        for label in self._avoid:
            database.number(label)
        self._library: tuple[int, _core.Library] | None = None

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
        targets = self.database.open_theorems() if labels is None else _listed(labels)
        task: _Task = "complete" if keep_steps else "prove"
        return list(
            map(from_outcome, self._run(targets, task, Budget.of(time, passes), on_result, html))
        )

    def shorten(
        self,
        labels: str | Iterable[str],
        *,
        time: float | None = None,
        passes: int | None = None,
        on_result: _Listener = None,
    ) -> list[Result]:
        """Search for proofs that are shorter when compressed, and depend on no new axiom."""
        outcomes = self._run(_listed(labels), "shorten", Budget.of(time, passes), on_result, None)
        return list(map(from_outcome, outcomes))

    def prove_statement(
        self,
        statement: str,
        *,
        hypotheses: Iterable[str] = (),
        disjoint: Iterable[str] = (),
        time: float | None = None,
        passes: int | None = None,
        html: StrPath | None = None,
    ) -> Result:
        """Search for a proof of a formula, as a new theorem at the end of the database.

        Each entry of `disjoint` lists variables, as a `$d` statement does. If only some missing
        pairs stand in the way, the result's `reason` names them.
        """
        budget = Budget.of(time, passes)
        claim = Claim(statement, _listed(hypotheses), _listed(disjoint))
        database, label = claim.added_to(self.database)
        first, second = budget.split(1 - DIAGNOSIS)
        [outcome] = self._on(database)._run([label], "prove", first, None, html)
        result, variables = from_outcome(outcome), claim.variables(database, label)
        if result.proof is not None or len(variables) < 2:
            return result

        database, label = replace(claim, disjoint=[" ".join(variables)]).added_to(self.database)
        [outcome] = self._on(database)._run([label], "prove", second, None, None)
        spent: dict[str, Any] = {
            name: getattr(result, name) + getattr(outcome, name)
            for name in ("seconds", "passes", "expanded")
        }
        if missing := [f"$d {a} {b} $." for a, b in outcome.declared if not claim.parts(a, b)]:
            return replace(result, reason=f"it follows once you add {' '.join(missing)}", **spent)
        return replace(from_outcome(outcome), **spent)

    def prove_worksheet(
        self,
        path: StrPath,
        *,
        time: float | None = None,
        passes: int | None = None,
        html: StrPath | None = None,
    ) -> FilledWorksheet:
        """Prove the open steps of an mmj2 or yamma worksheet. The file is not changed."""
        budget = Budget.of(time, passes)
        text = re.sub(r"\r(?!\n)", "\n", read_text(Path(path)))
        worksheet = _core.Worksheet(self.database._core, path, text)
        is_known = worksheet.database is self.database._core
        prover = self if is_known else self._on(self.database._around(worksheet.database))
        [outcome] = prover._run([worksheet.theorem], worksheet, budget, None, html)
        return FilledWorksheet(outcome.worksheet or "", from_outcome(outcome))

    def _on(self, database: Database) -> "Prover":
        """The same prover for a database that may end earlier, and then has one more theorem."""
        other = copy.copy(self)
        other.database, other._library = database, None
        if not isinstance(self._model, Model | Guide):
            other._model = self._model.on(database)
        other._avoid = [label for label in self._avoid if label in database.labels]
        return other

    def _run(
        self,
        targets: list[str],
        task: _Task,
        budget: Budget,
        on_result: _Listener,
        html: StrPath | None,
    ) -> list[_core.Outcome]:
        if html is not None:
            check_writable(Path(html))
        self._prepare(targets)
        if not targets:
            return []
        finished: dict[str, _core.Outcome] = {}

        def keep(outcomes: list[_core.Outcome]) -> None:
            for outcome in outcomes:
                finished[outcome.label] = outcome
                if on_result is not None:
                    on_result(from_outcome(outcome))

        def plan(budget: Budget) -> _core.Plan:
            limits = budget.time, budget.passes, MEMORY
            rules = self._rules, task == "shorten", self._avoid
            return _core.Plan(self.database._core, limits, *rules, keeps_views=html is not None)

        with deferred_interrupt() as interrupted:
            run = self._start(targets, budget, plan, task)
            try:
                while not interrupted.is_set() and (outcomes := run.poll()) is not None:
                    keep(outcomes)
            finally:
                rest = run.stop()
            keep(rest)
            ordered = [finished[label] for label in targets if label in finished]
            if html is not None and ordered:
                write_page(Path(html), [Section.of(self.database, outcome) for outcome in ordered])
        return ordered

    def _prepare(self, targets: list[str]) -> None:
        """Do the loading that the searches for `targets` share. None is charged for it."""
        self.database._core.check_targets(targets)
        if not targets or isinstance(self._model, Guide):
            return
        end = max(map(self.database.number, targets))
        if not isinstance(self._model, Model):
            self._model.prepare(end)
        elif self._library is None or self._library[0] < end:
            # A first call reads no further than it must; a caller who goes on will want it all.
            if self._library is not None:
                end = self.database.number(self.database.theorems()[-1])
            core, last = self.database._core, self.database.labels[end]
            readable = self.database.theorems(self._consult)
            self._library = end, _core.Library(core, last, readable, self.database.threads)

    def _start(
        self, targets: list[str], budget: Budget, plan: Callable[[Budget], _core.Plan], task: _Task
    ) -> _Run:
        model, core = self._model, self.database._core
        if isinstance(model, Model):
            assert self._library is not None
            return _core.SolverRun(self._library[1], model.network, targets, plan(budget), task)
        if task not in ("prove", "complete"):
            raise Error("shortening and worksheets need the default kind of model")
        if isinstance(model, Guide):
            return _core.GuidedRun(core, Adapter(model), targets, plan(budget), self._batch)
        return model.start(targets, budget, plan, self._batch)

    def _settings(self, budget: Budget) -> dict[str, object]:
        """What a results file records about how its rows were made."""
        limits = {"time": budget.time, "passes": budget.passes}
        return {"database": self.database._digest(), **describe_model(self._model), **limits}


def _listed(labels: str | Iterable[str]) -> list[str]:
    return list(dict.fromkeys([labels] if isinstance(labels, str) else labels))
