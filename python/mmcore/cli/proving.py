"""`prove` and `demo`."""

from pathlib import Path
from typing import Annotated

import typer

import mmcore
from mmcore._files import check_writable
from mmcore._interrupts import deferred_interrupt
from mmcore._progress import Bar
from mmcore._prover import Budget
from mmcore._results import check_replaceable, write_results
from mmcore._rewrite import check_in_root_file
from mmcore.cli.options import INCOMPLETE, DatabasePath, ModelName, Passes, Threads, Time


def prove(
    path: DatabasePath,
    labels: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LABEL]...", help="The default is every theorem with a `?`."),
    ] = None,
    time: Time = None,
    passes: Passes = None,
    threads: Threads = None,
    model: ModelName = "default",
    results: Annotated[Path | None, typer.Option(help="Write the results as JSON Lines.")] = None,
    output: Annotated[
        Path | None, typer.Option(help="Write the database with the new proofs.")
    ] = None,
) -> None:
    """Search for proofs of theorems, and print them."""
    database = mmcore.Database(path, threads=threads)
    targets = list(dict.fromkeys(labels)) if labels else database.open_theorems()
    prover = mmcore.Prover(database, model)
    if results is not None:
        check_replaceable(results)
        if output is not None and output.resolve() == results.resolve():
            raise typer.BadParameter("--results and --output name the same file")
    if output is not None:
        check_writable(output)
        check_in_root_file(database._core, targets)

    finished: list[mmcore.Result] = []
    try:
        with Bar("Tried") as bar:

            def report(result: mmcore.Result) -> None:
                finished.append(result)
                print(_describe(result), flush=True)
                bar.show(len(finished), len(targets))

            prover.prove(targets, time=time, passes=passes, on_result=report)
    finally:
        if finished or not targets:
            finished.sort(key=lambda result: database.number(result.label))
            with deferred_interrupt():
                if results is not None:
                    write_results(results, finished, prover._settings(Budget.of(time, passes)))
                if output is not None:
                    database.write(output, finished)
    _conclude(finished)


def demo() -> None:
    """Prove a small built-in library of propositional logic."""
    database = mmcore.demo()
    results = mmcore.Prover(database).prove()
    for result in results:
        for label in [*database.hypotheses(result.label), result.label]:
            print(f"{label:<20}{database.formula(label)}")
        print(f"{'':<20}{result.proof or result.reason}\n")
    passes, seconds = sum(r.passes for r in results), sum(r.seconds for r in results)
    print(
        f"{passes:,} passes in {seconds:.3f} CPU seconds: {passes / seconds:,.0f} passes per second"
    )
    _conclude(results)


def _describe(result: mmcore.Result) -> str:
    cost = f"{result.seconds:.2f} s, {result.passes:,} passes"
    if result.proof is None:
        return f"{result.label}: open, {result.reason} ({cost})"
    pairs = "".join(f"\n  $d {a} {b} $." for a, b in result.disjoint)
    return f"{result.label}: proved ({cost}){pairs}\n  $= {result.proof} $."


def _conclude(results: list[mmcore.Result]) -> None:
    left = [result.label for result in results if result.proof is None]
    if not results:
        print("no theorem has a `?` in its proof; name the ones to prove")
    else:
        print(f"{len(results) - len(left):,} of {len(results):,} proved")
    if left:
        print("open:", *left)
        raise typer.Exit(INCOMPLETE)
