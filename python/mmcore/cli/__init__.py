"""The `mmcore` command. Its flags and exit statuses are public; these modules are not."""

import gc
import sys
from typing import Annotated

import typer

from mmcore import __version__
from mmcore.cli import database, demo, models, proving, syntax
from mmcore.cli.options import BAD_INPUT
from mmcore.errors import Error

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo.demo)
app.command()(database.fetch)
app.command()(database.verify)
app.command()(proving.prove)
app.command()(proving.shorten)
app.command()(database.show)
app.command(cls=models.EvaluateCommand)(models.evaluate)
app.command()(models.train)
app.add_typer(syntax.app, name="syntax")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"mmcore {__version__}")
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A neural theorem prover for Metamath."""


def main() -> None:
    gc.freeze()  # Collections, the one at exit included, then skip all that the imports made.
    try:
        app(prog_name="mmcore")
    except (Error, UnicodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
