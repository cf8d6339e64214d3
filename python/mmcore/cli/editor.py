"""`lsp`."""

import signal
from functools import partial
from pathlib import Path

import click

import mmcore
from mmcore.cli import options
from mmcore.models.budget import Budget
from mmcore.support.defaults import default_threads
from mmcore.support.interrupts import SIGNALS


@click.command(short_help="Serve an editor, as a language server.")
@click.option(
    "--database",
    type=options.PATH,
    help="For .mms and .mmp files. The default is the client's setting, or the nearest one.",
)
@options.time
@options.threads
@options.model
@options.rules
@options.avoid
@options.open_lemmas
@options.author
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def lsp(
    database: Path | None,
    time: float | None,
    threads: int | None,
    model: str,
    rules: bool,
    avoid: tuple[str, ...],
    open_lemmas: bool | None,
    author: str | None,
) -> None:
    """Check and prove .mms, .mmp and .mm files for an editor, on standard input and output."""
    from mmcore.editor.features import serve
    from mmcore.editor.server import ServerOptions
    from mmcore.models.policy import find_model

    find_model(model)
    # The server has nothing to save, and its reader would not wake for an exception.
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    make_prover = partial(
        mmcore.Prover, model=model, rules=rules, avoid=avoid, open_lemmas=open_lemmas
    )
    seconds = Budget.of(time, None).time or 0
    serve(ServerOptions(database, threads or default_threads(), seconds, make_prover, author))
