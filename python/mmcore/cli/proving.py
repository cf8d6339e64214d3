"""`prove` and `shorten`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from mmcore import Database, Error, Prover, Result
from mmcore._budget import Budget
from mmcore._files import check_writable, write_atomically
from mmcore._interrupts import deferred_interrupt
from mmcore._progress import Bar
from mmcore._results import check_replaceable, write_results
from mmcore._rewrite import check_in_root_file
from mmcore.cli.options import Beams, DatabasePath, ModelName, Passes, Threads, Time
from mmcore.cli.reports import conclude, describe, describe_shortening

Results = Annotated[Path | None, typer.Option(help="Write the results as JSON Lines.")]
Output = Annotated[Path | None, typer.Option(help="Write the input with the new proofs here.")]
Write = Annotated[bool, typer.Option("--write", help="Replace the input instead, in one step.")]
Rules = Annotated[
    bool, typer.Option(help="Keep set.mm's rules on discouraged lemmas, mathboxes and $j usage.")
]
Avoid = Annotated[
    list[str] | None,
    typer.Option(metavar="LABEL", help="Do without this, and all that depends on it. Repeatable."),
]


def prove(
    path: DatabasePath,
    labels: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LABEL]...", help="The default is every theorem with a `?`."),
    ] = None,
    statement: Annotated[str | None, typer.Option(help="Prove this formula instead.")] = None,
    hypothesis: Annotated[
        list[str] | None, typer.Option(help="One for the statement. Repeatable.")
    ] = None,
    disjoint: Annotated[
        list[str] | None,
        typer.Option(help="Its variables that are disjoint, as 'x ph'. Repeatable."),
    ] = None,
    worksheet: Annotated[Path | None, typer.Option(help="Fill this .mmp file instead.")] = None,
    time: Time = None,
    passes: Passes = None,
    threads: Threads = None,
    model: ModelName = "default",
    beams: Beams = None,
    rules: Rules = True,
    avoid: Avoid = None,
    results: Results = None,
    output: Output = None,
    write: Write = False,
    html: Annotated[
        Path | None, typer.Option(help="Write a page of proofs and search trees.")
    ] = None,
) -> None:
    """Search for proofs, and print them."""
    if sum([bool(labels), statement is not None, worksheet is not None]) > 1:
        raise typer.BadParameter("give only one of labels, --statement and --worksheet")
    if statement is None and (hypothesis or disjoint):
        raise typer.BadParameter("--hypothesis and --disjoint go with --statement")
    if statement is not None and (output or write):
        raise typer.BadParameter("a --statement has no file for --output or --write")
    output = _destination([worksheet or path, path], output, write, results, html)
    database = Database(path, threads=threads)
    prover = Prover(database, model, rules=rules, avoid=avoid or (), beams=beams or ())
    budget = Budget.of(time, passes)

    if statement is not None:
        with _collected(prover, budget, 1, describe, results, None) as (keep, finished):
            keep(
                prover.prove_statement(
                    statement,
                    hypotheses=hypothesis or (),
                    disjoint=disjoint or (),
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


def shorten(
    path: DatabasePath,
    labels: Annotated[list[str], typer.Argument(metavar="LABEL...")],
    time: Time = None,
    passes: Passes = None,
    threads: Threads = None,
    model: ModelName = "default",
    rules: Rules = True,
    avoid: Avoid = None,
    results: Results = None,
    output: Output = None,
    write: Write = False,
) -> None:
    """Search for proofs that are shorter than the stored ones, and need no new axiom."""
    output = _destination([path], output, write, results, None)
    database = Database(path, threads=threads)
    prover = Prover(database, model, rules=rules, avoid=avoid or ())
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
        raise typer.BadParameter("give only one of --output and --write")
    output = inputs[0] if write else output
    if output is not None:
        check_writable(output)
    if results is not None:
        check_replaceable(results)
    others = [path.resolve() for path in (results, html) if path is not None]
    own = {path.resolve() for path in (inputs[0], output) if path is not None}
    files = [*own, *others, *({path.resolve() for path in inputs[1:]} - {inputs[0].resolve()})]
    if len(set(files)) < len(files):
        raise typer.BadParameter("an output would overwrite another, or a file that is being read")
    return output


@contextmanager
def _collected(
    prover: Prover,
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
