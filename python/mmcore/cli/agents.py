"""`mcp`."""

import signal
from functools import partial
from pathlib import Path

import click

import mmcore
from mmcore.cli import options
from mmcore.models.budget import DEFAULT_TIME
from mmcore.support.files import check_writable
from mmcore.support.interrupts import SIGNALS


@click.command(short_help="Serve language models, by the Model Context Protocol.")
@options.database
@click.option("--write", is_flag=True, help="Offer the tool that puts proofs into DB.")
@click.option(
    "--time",
    type=float,
    default=DEFAULT_TIME,
    callback=options.positive_seconds,
    help="CPU seconds for each theorem, unless a call asks for others.",
)
@options.threads
@options.model
@options.rules
@options.avoid
@options.author
def mcp(
    path: Path,
    write: bool,
    time: float,
    threads: int | None,
    model: str,
    rules: bool,
    avoid: tuple[str, ...],
    author: str | None,
) -> None:
    """Check sketches and find lemmas for an agent, on standard input and output."""
    from mmcore.agents.server import serve
    from mmcore.models.policy import find_model
    from mmcore.service.session import Session

    find_model(model)
    make_prover = partial(mmcore.Prover, model=model, rules=rules, avoid=avoid)
    session = Session(path, threads, make_prover, author)
    for label in avoid:
        session.loaded().database.number(label)
    if write:
        check_writable(path)
    # A file is replaced in one step, and the server's reader would not wake for an exception.
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    serve(session, time, write)
