"""Searching for proofs."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mmcore import _core
from mmcore.database.database import Database
from mmcore.database.proofs import NewProof
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.models.kinds import ModelChoice
from mmcore.proving.claims import Claim, listed, prove_claim
from mmcore.proving.engine import Engine, IsCancelled, OnResult
from mmcore.proving.result import Result, WorksheetError, from_outcome
from mmcore.proving.sketch_file import SketchFile
from mmcore.proving.sketch_proving import ProvedSketch, SketchRun
from mmcore.proving.worksheet_theorem import theorem_of
from mmcore.support.files import StrPath, read_text


@dataclass(frozen=True)
class FilledWorksheet:
    """A worksheet with as many of its steps proved as the search could."""

    text: str
    result: Result
    theorem: NewProof | None = None
    """If it is proved: what `Database.write` takes to put it into the database."""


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
        self.engine = Engine(
            database,
            model,
            rules=rules,
            avoid=listed(avoid),
            open_lemmas=open_lemmas,
            tidy=tidy,
            consult=consult,
            batch=batch,
            beams=beams,
        )
        """What the rest of the package works with. It may change in any release."""

    @classmethod
    def around(cls, engine: Engine) -> Self:
        """The prover of an engine that exists already."""
        prover = cls.__new__(cls)
        prover.engine = engine
        return prover

    @property
    def database(self) -> Database:
        return self.engine.database

    def until(self, is_cancelled: IsCancelled) -> Self:
        """The same prover, whose searches raise an `Error` once this function says so."""
        return self.around(self.engine.until(is_cancelled))

    def prove(
        self,
        labels: str | Iterable[str] | None = None,
        *,
        time: float | None = None,
        passes: int | None = None,
        keep_steps: bool = True,
        on_result: OnResult | None = None,
        html: StrPath | None = None,
    ) -> list[Result]:
        """Search for proofs of `labels`, by default of all theorems whose proof holds a `?`.

        With `keep_steps`, the default kind of model fills the gaps of such a proof. Otherwise the
        search starts afresh and reads nothing of the stored proof.
        """
        targets = self.database.open_theorems() if labels is None else listed(labels)
        job = _core.Job.complete() if keep_steps else _core.Job.prove()
        return self.engine.results(targets, job, Budget.of(time, passes), on_result, html)

    def shorten(
        self,
        labels: str | Iterable[str],
        *,
        time: float | None = None,
        passes: int | None = None,
        using: str | None = None,
        fewer_axioms: bool | str = False,
        on_result: OnResult | None = None,
    ) -> list[Result]:
        """Search for proofs that are shorter when compressed, and depend on no new axiom.

        With `using`, the only change tried is to cite that lemma. With `fewer_axioms`, a proof
        counts if it does without the axiom of that name, or any axiom, even if it is longer.
        """
        job = self.engine.shortening_job(using, fewer_axioms)
        return self.engine.results(listed(labels), job, Budget.of(time, passes), on_result, None)

    def prove_statement(
        self,
        statement: str,
        *,
        hypotheses: Iterable[str] = (),
        disjoint: Iterable[str] = (),
        time: float | None = None,
        passes: int | None = None,
        on_result: OnResult | None = None,
        html: StrPath | None = None,
    ) -> Result:
        """Search for a proof of a formula, as a new theorem at the end of the database.

        Each entry of `disjoint` lists variables, as a `$d` statement does. If only some missing
        pairs stand in the way, the result's `reason` names them.
        """
        budget = Budget.of(time, passes)
        claim = Claim(statement, listed(hypotheses), listed(disjoint))
        return prove_claim(self.engine, claim, budget, on_result, html)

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
        outcome = self.engine.run_on_worksheet(worksheet, job, budget, keep, html)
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
        on_result: OnResult | None = None,
        html: StrPath | None = None,
    ) -> ProvedSketch:
        """Prove the theorems of a sketch, which is a file or else `text`. No file is changed.

        Its faults are returned, not raised, and the steps that can be read are still tried.
        """
        budget = Budget.of(time, passes)
        sketch = SketchFile.read(self.database, path, text)
        return SketchRun(self.engine, sketch, on_result).prove(budget, html)
