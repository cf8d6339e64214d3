"""`prove`."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mmcore
from mmcore import _core
from mmcore.cli import options, streams
from mmcore.cli.options import BAD_INPUT, PATH
from mmcore.cli.outputs import Outputs
from mmcore.cli.reports import as_json, conclude, describe
from mmcore.database.credit import author_name
from mmcore.database.proofs import NewProof, by_author
from mmcore.database.rewrite import check_in_root_file, check_unprotected
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.result import Result, WorksheetError
from mmcore.support.defaults import default_threads
from mmcore.support.files import read_bytes
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.progress import Bar

if TYPE_CHECKING:
    from mmcore.service.loading import MakeProver


@click.command(short_help="Search for proofs, and print them.")
@options.database
@click.argument("labels", metavar="[LABEL]...", nargs=-1)
@click.option("--statement", help="Prove this formula instead.")
@click.option("--hypothesis", multiple=True, help="One for the statement. Repeatable.")
@click.option(
    "--disjoint", multiple=True, help="Its variables that are disjoint, as 'x ph'. Repeatable."
)
@click.option("--sketch", type=PATH, help="Prove the theorems of this .mms file instead.")
@click.option("--worksheet", type=PATH, help="Fill this .mmp file instead.")
@click.option("--watch", is_flag=True, help="Go on at each save of the sketch or worksheet.")
@options.time
@options.passes
@options.threads
@options.model
@options.beams
@options.rules
@options.avoid
@options.open_lemmas
@click.option(
    "--tidy/--no-tidy", default=True, help="Spend a little of the budget on shorter proofs."
)
@options.results
@options.output
@options.write
@click.option("--insert", is_flag=True, help="Put the worksheet's theorem into the database.")
@options.author
@click.option("--html", type=PATH, help="Write a page of proofs and search trees.")
@click.option("--json", "is_json", is_flag=True, help="Print each result as a line of JSON.")
def prove(
    path: Path,
    labels: tuple[str, ...],
    statement: str | None,
    hypothesis: tuple[str, ...],
    disjoint: tuple[str, ...],
    sketch: Path | None,
    worksheet: Path | None,
    watch: bool,
    time: float | None,
    passes: int | None,
    threads: int | None,
    model: str,
    beams: tuple[int, ...],
    rules: bool,
    avoid: tuple[str, ...],
    open_lemmas: bool | None,
    tidy: bool,
    results: Path | None,
    output: Path | None,
    write: bool,
    insert: bool,
    author: str | None,
    html: Path | None,
    is_json: bool,
) -> None:
    """Search for proofs of each LABEL, or of every theorem with a `?`, and print them."""
    exports = sketch is not None and output is not None and output.suffix == ".mmp"
    if (
        sum([bool(labels) and not exports, statement is not None, bool(sketch), bool(worksheet)])
        > 1
    ):
        raise click.UsageError("give only one of labels, --statement, --sketch and --worksheet")
    if exports and (write or results or html or is_json):
        raise click.UsageError("a sketch that is written as a worksheet takes no other output")
    if statement is None and (hypothesis or disjoint):
        raise click.UsageError("--hypothesis and --disjoint go with --statement")
    if statement is not None and (output or write):
        raise click.UsageError("a --statement has no file for --output or --write")
    if insert and (worksheet is None or watch):
        raise click.UsageError("--insert needs --worksheet, and does not go with --watch")
    make_prover = partial(
        _new_prover,
        model=model,
        rules=rules,
        avoid=avoid,
        open_lemmas=open_lemmas,
        tidy=tidy,
        beams=beams,
    )
    if sketch is not None:
        # It imports NumPy, which `verify` does without.
        from mmcore.cli import sketches

        budget = Budget.of(time, passes)
        if watch:
            if output or write or results or html:
                raise click.UsageError("--watch writes no file for a sketch")
            return sketches.watch_sketch(path, threads, make_prover, sketch, budget, is_json)
        if output is not None and exports:
            return sketches.write_worksheet(_read(path, threads), sketch, labels, output)
        author = author_name(author, path.parent) if output or write else None
        outputs = Outputs(path, output, write, results, html)
        database = _read(path, threads)
        return sketches.prove_sketch(
            database, make_prover, sketch, budget, outputs, author, is_json
        )
    if watch:
        if worksheet is None or output or results or html or is_json:
            raise click.UsageError(
                "--watch needs --worksheet or --sketch, and takes no other output"
            )
        return _watch(path, threads, make_prover, worksheet, Budget.of(time, passes))
    if insert:
        author = author_name(author, path.parent)
    outputs = Outputs(path, output, write, results, html, worksheet, inserts=insert)
    database = _read(path, threads)
    outputs.check(database)
    prover = make_prover(database)
    run = _Run(prover, Budget.of(time, passes), outputs, author, is_json)

    if statement is not None:
        with run.saving(1):
            prover.prove_statement(
                statement,
                hypotheses=hypothesis,
                disjoint=disjoint,
                time=time,
                passes=passes,
                on_result=run.keep,
                html=html,
            )
    elif worksheet is not None:
        with run.saving(1):
            prover.prove_worksheet(
                worksheet, time=time, passes=passes, on_filled=run.keep_worksheet, html=html
            )
    else:
        targets = list(dict.fromkeys(labels)) if labels else database.open_theorems()
        if outputs.output is not None:
            check_in_root_file(database._core, targets)
            if rules:
                check_unprotected(database._core, targets)
        with run.saving(len(targets)):
            prover.prove(targets, time=time, passes=passes, on_result=run.keep, html=html)
    conclude(run.finished, is_quiet=is_json)


def _read(path: Path, threads: int | None) -> "mmcore.Database":
    """Reading takes one core, so the prover and NumPy are imported meanwhile."""
    threads = threads or default_threads()
    with ThreadPoolExecutor(1) as pool:
        imported = pool.submit(import_module, "mmcore.proving.prover")
        core = _core.Database(path, threads)
    imported.result()
    return mmcore.Database._of(core, path, threads)


def _new_prover(database: "mmcore.Database", **options: Any) -> "mmcore.Prover":
    """Unlike the class itself, this can be named before it is imported."""
    return mmcore.Prover(database, **options)


def _watch(
    path: Path, threads: int | None, make_prover: "MakeProver", worksheet: Path, budget: Budget
) -> None:
    from mmcore.service.loading import Loaded
    from mmcore.service.watching import watch

    def report(news: Result | Error) -> None:
        if isinstance(news, WorksheetError):
            print(describe(news.result))
        if isinstance(news, Error):
            print(f"error: {news}", file=sys.stderr)
        else:
            print(describe(news))

    read_bytes(worksheet)
    loaded = Loaded.from_disk(path, threads, make_prover)
    loaded.prover()
    print(f"watching {worksheet}; Ctrl-C ends it")
    watch(loaded, make_prover, worksheet, budget, report)


class _Run:
    """Prints a command's results as they come, and saves them however the search ends."""

    def __init__(
        self,
        prover: "mmcore.Prover",
        budget: Budget,
        outputs: Outputs,
        author: str | None,
        is_json: bool,
    ) -> None:
        self.finished: list[Result] = []
        self._prover = prover
        self._budget = budget
        self._outputs = outputs
        self._author = author
        self._is_json = is_json
        self._worksheet: str | None = None
        self._theorems: list[NewProof] | None = None
        """What goes into the database, if not the results themselves."""
        self._bar: Bar | None = None
        self._total = 0

    @contextmanager
    def saving(self, total: int) -> Iterator[None]:
        """The block in which `total` theorems are tried."""
        self._total = total
        # One theorem needs no bar, which would also rewrap a printed worksheet.
        self._bar = Bar("Tried") if total > 1 else None
        try:
            with self._bar or nullcontext():
                yield
        except WorksheetError as error:
            self._print(error.result, faults=str(error))
            raise
        finally:
            with deferred_interrupt():
                if self.finished or total == 0:
                    self._save()

    def keep(self, result: Result) -> None:
        self.finished.append(result)
        self._print(result, **({} if self._worksheet is None else {"worksheet": self._worksheet}))
        if self._bar is not None:
            self._bar.show(len(self.finished), self._total)
        if streams.output_failure() and not self._outputs.saves_anything():
            sys.exit(BAD_INPUT)  # Nobody would see the rest.

    def keep_worksheet(self, filled: "mmcore.FilledWorksheet") -> None:
        self._worksheet = filled.text
        if self._outputs.output is None and not (self._outputs.inserts or self._is_json):
            print(filled.text, end="")
        self.keep(filled.result)
        if self._outputs.inserts and filled.theorem is not None:
            if self._prover.engine.rules:
                check_unprotected(self._prover.database._core, [filled.theorem.label])
            self._theorems = [by_author(filled.theorem, self._author)]

    def _print(self, result: Result, **more: object) -> None:
        print(as_json(result, **more) if self._is_json else describe(result))

    def _save(self) -> None:
        database = self._prover.database
        if len(self.finished) > 1:
            self.finished.sort(key=lambda result: database.number(result.label))
        self._outputs.save(
            database,
            self.finished,
            lambda: self._prover.engine.settings(self._budget),
            self._worksheet,
            self._theorems,
        )
