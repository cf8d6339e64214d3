"""`fetch`, `verify` and `show`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import mmcore
from mmcore._page import Section, numbered_steps, write_page
from mmcore.cli.options import BAD_INPUT, INCOMPLETE, DatabasePath, Threads

# The most errors or labels that `verify` lists.
LISTED = 20


def fetch(
    url: Annotated[str | None, typer.Option(help="A mirror of the same file.")] = None,
    cache: Annotated[Path | None, typer.Option(help="The folder to keep it in.")] = None,
) -> None:
    """Download the benchmark's set.mm, check its hash, and print its path."""
    print(mmcore.fetch(url=url, cache=cache, progress=True))


def verify(path: DatabasePath, threads: Threads = None) -> None:
    """Check every proof in a database."""
    found = mmcore.Database(path, threads=threads).verify()
    for error in found.errors[:LISTED]:
        print(f"error: {error}\n", file=sys.stderr)
    if len(found.errors) > LISTED:
        print(f"... and {len(found.errors) - LISTED:,} more errors", file=sys.stderr)
    if found.incomplete:
        more = " ..." if len(found.incomplete) > LISTED else ""
        print(f"incomplete: {' '.join(found.incomplete[:LISTED])}{more}")
    good = found.proofs - len(found.errors) - len(found.incomplete)
    print(
        f"{good:,} of {found.proofs:,} proofs verified, "
        f"{len(found.incomplete):,} incomplete, {len(found.errors):,} wrong"
    )
    if found.errors or found.incomplete:
        raise typer.Exit(BAD_INPUT if found.errors else INCOMPLETE)


def show(
    path: DatabasePath,
    label: Annotated[str, typer.Argument(metavar="LABEL")],
    html: Annotated[Path | None, typer.Option(help="Also write it as a page.")] = None,
) -> None:
    """Print a theorem's stored proof as numbered steps."""
    database = mmcore.Database(path)
    rows = numbered_steps(database, label, None)
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    for number, premises, cited, formula in rows:
        print(f"{number:>{widths[0]}}  {premises:<{widths[1]}}  {cited:<{widths[2]}}  {formula}")
    if html is not None:
        write_page(html, [Section(label, database.formula(label), "stored proof", rows, [])])
