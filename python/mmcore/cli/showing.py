"""`show`."""

import sys
from pathlib import Path

import click

import mmcore
from mmcore.cli import options
from mmcore.cli.finding import described, has_proof
from mmcore.cli.options import PATH
from mmcore.models.budget import Budget
from mmcore.proving.page import PageSection, check_page, numbered_steps, write_page
from mmcore.proving.sketch_distilling import distil
from mmcore.proving.sketch_of_proof import ProofSteps
from mmcore.support.defaults import STEP_SECONDS


@click.command()
@options.database
@click.argument("label")
@click.option("--sketch", is_flag=True, help="Print only the steps that the prover needs.")
@click.option(
    "--time",
    type=float,
    callback=options.positive_seconds,
    help=f"For --sketch: CPU seconds in which to reach a step. The default is {STEP_SECONDS}.",
)
@options.threads
@click.option("--html", type=PATH, help="Also write it as a page.")
def show(
    path: Path, label: str, sketch: bool, time: float | None, threads: int | None, html: Path | None
) -> None:
    """Print a theorem's stored proof as numbered steps, or as a sketch.

    LABEL may also be an axiom, a definition or a symbol.
    """
    if time is not None and not sketch:
        raise click.UsageError("--time goes with --sketch")
    database = mmcore.Database(path, threads=threads)
    if not has_proof(database, label):
        if sketch or html is not None:
            raise click.UsageError(f"--sketch and --html show a proof, and `{label}` has none")
        return print(described(database, label))
    if html is not None:
        check_page(html, database)
    if sketch:
        return _show_sketch(database, label, Budget.of(time or STEP_SECONDS, None), html)
    rows = numbered_steps(database, label, None)
    number_width, premises_width, cited_width, _ = (
        max(map(len, column)) for column in zip(*rows, strict=True)
    )
    for number, premises, cited, formula in rows:
        start = f"{number:>{number_width}}  {premises:<{premises_width}}"
        print(f"{start}  {cited:<{cited_width}}  {formula}")
    if html is not None:
        write_page(html, [PageSection.of_stored(ProofSteps(database, label))])


def _show_sketch(
    database: "mmcore.Database", label: str, budget: Budget, html: Path | None
) -> None:
    distilled = distil(mmcore.Prover(database, tidy=False).engine, label, budget)
    print("\n".join(line.text for line in distilled.lines))
    if distilled.unreached:
        print(
            f"note: the prover did not reach {distilled.unreached} of these steps", file=sys.stderr
        )
    if html is not None:
        write_page(html, [PageSection.of_stored(distilled.steps, distilled.lines)])
