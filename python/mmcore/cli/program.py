"""The group of all commands, and how their errors and warnings are shown."""

import gc
import sys
import warnings
from collections import UserDict
from pkgutil import resolve_name
from typing import Any

import click

from mmcore import __version__
from mmcore.cli import streams
from mmcore.cli.options import BAD_INPUT, CLOSED_PIPE, INTERRUPTED
from mmcore.errors import Error

# Where each command is, in the order of the help.
_PLACES = {
    "demo": "demo:demo",
    "fetch": "database:fetch",
    "verify": "database:verify",
    "prove": "proving:prove",
    "shorten": "shortening:shorten",
    "find": "finding:find",
    "show": "showing:show",
    "lsp": "editor:lsp",
    "mcp": "agents:mcp",
    "blind": "research:blind",
    "evaluate": "models:evaluate",
    "train": "models:train",
    "export": "research:export",
    "bench": "research:bench",
    "syntax": "syntax:app",
}


class _ImportedOnUse(UserDict[str, Any]):
    """The commands by name. None waits for the modules of the others."""

    def __getitem__(self, name: str) -> Any:
        return resolve_name(f"mmcore.cli.{self.data[name]}")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # Click would give this the status of bad input.
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=_ImportedOnUse(_PLACES),
    context_settings={"show_default": True},
)
@click.version_option(__version__, message="mmcore %(version)s")
def app() -> None:
    """A neural theorem prover for Metamath."""


def run() -> None:
    """Run the command that the program's arguments name, and exit with its status."""
    gc.freeze()  # Collections, the one at exit included, then skip all that the imports made.
    streams.install()
    warnings.showwarning = _show_warning
    try:
        # On Windows, Click would take a formula such as `~P A` for a path in someone's home.
        app(prog_name="mmcore", windows_expand_args=False)
    except (Error, UnicodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(BAD_INPUT) from error
    except MemoryError as error:
        print("error: there is not enough memory", file=sys.stderr)
        raise SystemExit(BAD_INPUT) from error
    except SystemExit:
        failure = streams.output_failure()
        if failure is None:
            raise
        if isinstance(failure, BrokenPipeError):  # A reader such as `head` has seen enough.
            sys.exit(CLOSED_PIPE)
        print(f"error: cannot write to standard output: {failure.strerror}", file=sys.stderr)
        sys.exit(BAD_INPUT)


def _show_warning(message: Warning | str, *_place: object, **_more: object) -> None:
    print(f"warning: {message}", file=sys.stderr)
