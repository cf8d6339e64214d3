"""`fetch` and `verify`."""

import os
import sys
from pathlib import Path

import click

import mmcore
from mmcore import _core
from mmcore.cli import options
from mmcore.cli.options import BAD_INPUT, INCOMPLETE, PATH
from mmcore.support.defaults import default_threads

# The most errors or labels that `verify` lists.
LISTED = 20


@click.command(short_help="Download a database, and print its path.")
@click.argument("name", required=False)
@click.option("--url", help="A mirror of the same file.")
@click.option("--cache", type=PATH, help="The folder to keep it in.")
def fetch(name: str | None, url: str | None, cache: Path | None) -> None:
    """Download the benchmark's set.mm, or today's NAME such as iset.mm, and print its path."""
    click.echo(os.fsencode(mmcore.fetch(name, url=url, cache=cache, progress=True)))


@click.command()
@options.database
@options.threads
def verify(path: Path, threads: int | None) -> None:
    """Check every proof in a database."""
    # `mmcore.Database` would import NumPy, which takes a good part of the time to verify set.mm.
    database = _core.Database(path, threads or default_threads())
    (proofs, incomplete, errors), broken = database.verify(), database.broken_promises()
    for error in (errors + broken)[:LISTED]:
        print(f"error: {error}\n", file=sys.stderr)
    if len(errors + broken) > LISTED:
        print(f"... and {len(errors + broken) - LISTED:,} more errors", file=sys.stderr)
    if incomplete:
        more = " ..." if len(incomplete) > LISTED else ""
        print(f"incomplete: {' '.join(incomplete[:LISTED])}{more}")
    good = proofs - len(errors) - len(incomplete)
    print(
        f"{good:,} of {proofs:,} proofs verified, "
        f"{len(incomplete):,} incomplete, {len(errors):,} wrong"
        + (f", {len(broken):,} against `$j usage`" if broken else "")
    )
    if errors or broken or incomplete:
        sys.exit(BAD_INPUT if errors or broken else INCOMPLETE)
