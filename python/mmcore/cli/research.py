"""`export` and `bench`."""

from pathlib import Path

import click

import mmcore
from mmcore.cli import options
from mmcore.cli.options import PATH
from mmcore.support.progress import Bar


@click.command()
@options.database
@click.option("--split", type=click.Choice(["train", "valid", "test"]), required=True)
@click.option("--output", type=PATH, required=True, help="A new .jsonl or .parquet file.")
@click.option("--view", type=click.Choice(["lemmas", "clauses"]), default="lemmas")
@click.option("--results", type=PATH, help="Take the proofs from this file, not from DB.")
@options.threads
def export(
    path: Path, split: str, output: Path, view: str, results: Path | None, threads: int | None
) -> None:
    """Write the steps of a split's proofs as a data set."""
    database = mmcore.Database(path, threads=threads)
    with Bar("Proofs") as bar:
        rows = mmcore.export(database, split, output, view=view, results=results, progress=bar.show)
    print(f"{rows:,} steps are in {output}")


@click.command()
@options.database
@options.threads
@click.option(
    "--seconds",
    type=float,
    default=4.0,
    callback=options.positive_seconds,
    help="About how long each figure is measured for.",
)
def bench(path: Path, threads: int | None, seconds: float) -> None:
    """Measure passes, goals and viability queries a second."""
    from mmcore.evaluation.speed import rates

    database = mmcore.Database(path, threads=threads)
    shared = f"{database.threads} threads" if database.threads > 1 else ""
    print(f"{'A second':32}{'1 thread':>12}{shared:>12}".rstrip())
    for rate in rates(database, seconds):
        line = f"{rate.work:32}{rate.one_thread:12,.0f}"
        if rate.all_threads is not None:
            line += f"{rate.all_threads:12,.0f}"
        if rate.all_threads is not None and rate.one_thread:
            line += f"{rate.all_threads / rate.one_thread:7.2f} times"
        print(line)
