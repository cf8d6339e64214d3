"""`find`, and what `show` prints of a statement that has no proof."""

import json
import re
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path

import click

import mmcore
from mmcore.cli import options
from mmcore.cli.options import INCOMPLETE


# A pattern may start with a dash, as `-. _ || _` does.
@click.command(
    short_help="Find lemmas by words, label, pattern or goal.",
    context_settings={"ignore_unknown_options": True},
)
@options.database
@click.argument("query", nargs=-1)
@click.option("--goal", metavar="FORMULA", help="List the lemmas that may help to prove this.")
@click.option("--at", metavar="LABEL", help="Only what a proof of this theorem may use.")
@click.option("--at-end", is_flag=True, help="Only what a new theorem at the end may use.")
@click.option("--limit", type=click.IntRange(min=1), default=10, help="The most entries to list.")
@click.option("--json", "as_json", is_flag=True, help="Print each entry as a line of JSON.")
@options.threads
def find(
    path: Path,
    query: tuple[str, ...],
    goal: str | None,
    at: str | None,
    at_end: bool,
    limit: int,
    as_json: bool,
    threads: int | None,
) -> None:
    """List the lemmas that best fit QUERY: words, a label, a symbol, or a pattern in which `_`
    stands for any term, such as 'abs(_ + _) <= _'."""
    if unknown := [part for part in query if re.match(r"--[a-z]", part)]:
        raise click.NoSuchOption(unknown[0])
    if bool(query) == (goal is not None):
        raise click.UsageError("give either a QUERY or --goal")
    if at is not None and at_end:
        raise click.UsageError("give either --at or --at-end")
    database = mmcore.Database(path, threads=threads)
    entries = database.find(" ".join(query), goal=goal, at=at, at_end=at_end, limit=limit)
    for entry in entries:
        print(json.dumps(asdict(entry)) if as_json else entry)
    if not entries:
        print("nothing was found", file=sys.stderr)
        sys.exit(INCOMPLETE)


def has_proof(database: "mmcore.Database", name: str) -> bool:
    """Whether `name` is the label of a theorem. It must be a label or a symbol."""
    if database._core.is_symbol(name):
        return False
    site = database._core.site(name)
    return site.proof_start < site.proof_end


def described(database: "mmcore.Database", name: str) -> str:
    """An axiom or a definition in full, or a symbol with its syntax and its definition."""
    if not database._core.is_symbol(name) and database.formula(name).startswith("|- "):
        return _in_full(database, name)
    entry = database._finder.entry(name)
    parts = [_in_full(database, label) for label in (entry.label, entry.definition) if label]
    return "\n\n".join([*parts, f"most used: {' '.join(entry.lemmas)}"] if entry.lemmas else parts)


def _in_full(database: "mmcore.Database", label: str) -> str:
    lines = textwrap.wrap(database.description(label), 100, break_on_hyphens=False)
    if pairs := database.disjoint(label):
        lines.append("  ".join(f"$d {a} {b} $." for a, b in pairs))
    lines += [f"{each}  {database.formula(each)}" for each in (*database.hypotheses(label), label)]
    return "\n".join(lines)
