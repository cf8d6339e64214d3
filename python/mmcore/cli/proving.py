"""`prove` and `shorten`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import mmcore
from mmcore.cli import options
from mmcore.cli.options import PATH
from mmcore.cli.reports import conclude, describe, describe_shortening
from mmcore.database.rewrite import check_in_root_file
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.result import Result
from mmcore.proving.results_file import check_replaceable, write_results
from mmcore.support.files import check_writable, write_atomically
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.progress import Bar

_results = click.option("--results", type=PATH, help="Write the results as JSON Lines.")
_output = click.option("--output", type=PATH, help="Write the input with the new proofs here.")
_write = click.option("--write", is_flag=True, help="Replace the input instead, in one step.")
_rules = click.option(
    "--rules/--no-rules",
    default=True,
    help="Keep set.mm's rules on discouraged lemmas, mathboxes and $j usage.",
)
_avoid = click.option(
    "--avoid",
    metavar="LABEL",
    multiple=True,
    help="Do without this, and all that depends on it. Repeatable.",
)


@click.command(short_help="Search for proofs, and print them.")
@options.database
@click.argument("labels", metavar="[LABEL]...", nargs=-1)
@click.option("--statement", help="Prove this formula instead.")
@click.option("--hypothesis", multiple=True, help="One for the statement. Repeatable.")
@click.option(
    "--disjoint", multiple=True, help="Its variables that are disjoint, as 'x ph'. Repeatable."
)
@click.option("--worksheet", type=PATH, help="Fill this .mmp file instead.")
@options.time
@options.passes
@options.threads
@options.model
@options.beams
@_rules
@_avoid
@_results
@_output
@_write
@click.option("--html", type=PATH, help="Write a page of proofs and search trees.")
def prove(
    path: Path,
    labels: tuple[str, ...],
    statement: str | None,
    hypothesis: tuple[str, ...],
    disjoint: tuple[str, ...],
    worksheet: Path | None,
    time: float | None,
    passes: int | None,
    threads: int | None,
    model: str,
    beams: tuple[int, ...],
    rules: bool,
    avoid: tuple[str, ...],
    results: Path | None,
    output: Path | None,
    write: bool,
    html: Path | None,
) -> None:
    """Search for proofs of each LABEL, or of every theorem with a `?`, and print them."""
    if sum([bool(labels), statement is not None, worksheet is not None]) > 1:
        raise click.UsageError("give only one of labels, --statement and --worksheet")
    if statement is None and (hypothesis or disjoint):
        raise click.UsageError("--hypothesis and --disjoint go with --statement")
    if statement is not None and (output or write):
        raise click.UsageError("a --statement has no file for --output or --write")
    output = _destination([worksheet or path, path], output, write, results, html)
    database = mmcore.Database(path, threads=threads)
    prover = mmcore.Prover(database, model, rules=rules, avoid=avoid, beams=beams)
    budget = Budget.of(time, passes)

    if statement is not None:
        with _collected(prover, budget, 1, describe, results, None) as (keep, finished):
            keep(
                prover.prove_statement(
                    statement,
                    hypotheses=hypothesis,
                    disjoint=disjoint,
                    time=time,
                    passes=passes,
                    html=html,
                )
            )
    elif worksheet is not None:
        filled = prover.prove_worksheet(worksheet, time=time, passes=passes, html=html)
        if output is None:
            print(filled.text, end="")
        else:
            write_atomically(output, filled.text.encode())
        with _collected(prover, budget, 1, describe, results, None) as (keep, finished):
            keep(filled.result)
    else:
        unproved = database.open_theorems()
        targets = list(dict.fromkeys(labels)) if labels else unproved
        if output is not None:
            check_in_root_file(database._core, targets)
            for label in targets:
                if rules and label not in unproved and database._core.is_protected(label):
                    raise Error(f"changing the proof of `{label}` is discouraged; see --no-rules")
        with _collected(prover, budget, len(targets), describe, results, output) as (
            keep,
            finished,
        ):
            prover.prove(targets, time=time, passes=passes, on_result=keep, html=html)
    conclude(finished)


@click.command()
@options.database
@click.argument("labels", metavar="LABEL...", nargs=-1, required=True)
@options.time
@options.passes
@options.threads
@options.model
@_rules
@_avoid
@_results
@_output
@_write
def shorten(
    path: Path,
    labels: tuple[str, ...],
    time: float | None,
    passes: int | None,
    threads: int | None,
    model: str,
    rules: bool,
    avoid: tuple[str, ...],
    results: Path | None,
    output: Path | None,
    write: bool,
) -> None:
    """Search for proofs that are shorter than the stored ones, and need no new axiom."""
    output = _destination([path], output, write, results, None)
    database = mmcore.Database(path, threads=threads)
    prover = mmcore.Prover(database, model, rules=rules, avoid=avoid)
    if output is not None:
        check_in_root_file(database._core, labels)

    def report(result: Result) -> str:
        return describe_shortening(database, result)

    budget, count = Budget.of(time, passes), len(set(labels))
    with _collected(prover, budget, count, report, results, output) as (keep, finished):
        prover.shorten(labels, time=time, passes=passes, on_result=keep)
    print(f"{sum(result.proof is not None for result in finished):,} of {count:,} shortened")


def _destination(
    inputs: list[Path], output: Path | None, write: bool, results: Path | None, html: Path | None
) -> Path | None:
    """Where the first input goes with its new proofs. Refuses now what would do harm later."""
    if write and output is not None:
        raise click.UsageError("give only one of --output and --write")
    output = inputs[0] if write else output
    if output is not None:
        check_writable(output)
    if results is not None:
        check_replaceable(results)
    others = [path.resolve() for path in (results, html) if path is not None]
    own = {path.resolve() for path in (inputs[0], output) if path is not None}
    files = [*own, *others, *({path.resolve() for path in inputs[1:]} - {inputs[0].resolve()})]
    if len(set(files)) < len(files):
        raise click.UsageError("an output would overwrite another, or a file that is being read")
    return output


@contextmanager
def _collected(
    prover: "mmcore.Prover",
    budget: Budget,
    total: int,
    report: Callable[[Result], str],
    results: Path | None,
    output: Path | None,
) -> Iterator[tuple[Callable[[Result], None], list[Result]]]:
    """Prints each result that it is given, and saves them all however the block ends."""
    finished: list[Result] = []
    try:
        with Bar("Tried") as bar:

            def keep(result: Result) -> None:
                finished.append(result)
                print(report(result), flush=True)
                bar.show(len(finished), total)

            yield keep, finished
    finally:
        if len(finished) > 1:
            finished.sort(key=lambda result: prover.database.number(result.label))
        if finished or total == 0:
            with deferred_interrupt():
                if results is not None:
                    write_results(results, finished, prover._settings(budget))
                if output is not None:
                    prover.database.write(output, finished)
