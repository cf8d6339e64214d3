"""`blind`, `export` and `bench`."""

from pathlib import Path

import click

import mmcore
from mmcore.cli import options
from mmcore.cli.options import PATH
from mmcore.support.progress import Bar

SPLIT = click.Choice(["train", "valid", "test"])


@click.command()
@options.database
@click.option("--split", type=SPLIT, default="test")
@click.option("--output", type=PATH, required=True, help="A new .mm file.")
def blind(path: Path, split: str, output: Path) -> None:
    """Copy a database with ? for the proofs of a split."""
    count = mmcore.blind(mmcore.Database(path), split, output)
    print(f"{count:,} proofs of the {split} split are ? in {output}")


@click.command()
@options.database
@click.option("--split", type=SPLIT, help="Only the lemmas can be written without one.")
@click.option("--output", type=PATH, required=True, help="A new .jsonl or .parquet file.")
@click.option("--content", type=click.Choice(["steps", "lemmas", "sketches"]), default="steps")
@click.option(
    "--view", type=click.Choice(["lemmas", "clauses"]), default="lemmas", help="For steps."
)
@click.option("--results", type=PATH, help="Take the steps from this file's proofs, not from DB.")
@click.option(
    "--time",
    type=float,
    callback=options.positive_seconds,
    help="For sketches: CPU seconds in which to reach a step, as for `show --sketch`.",
)
@options.threads
def export(
    path: Path,
    split: str | None,
    output: Path,
    content: str,
    view: str,
    results: Path | None,
    time: float | None,
    threads: int | None,
) -> None:
    """Write a split's steps or sketches, or the lemmas, as a data set."""
    if split is None and content != "lemmas":
        raise click.UsageError("Missing option '--split'.")
    database = mmcore.Database(path, threads=threads)
    with Bar("Lemmas" if content == "lemmas" else "Proofs") as bar:
        rows = mmcore.export(
            database,
            split,
            output,
            content=content,
            view=view,
            results=results,
            time=time,
            progress=bar.show,
        )
    print(f"{rows:,} {content} are in {output}")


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
