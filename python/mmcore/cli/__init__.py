"""The `mmcore` command. Its flags and exit statuses are public; these modules are not."""

import gc
import sys

import click

from mmcore import __version__
from mmcore.cli import database, demo, models, proving, syntax
from mmcore.cli.options import BAD_INPUT, INTERRUPTED
from mmcore.errors import Error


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
    commands=[
        demo.demo,
        database.fetch,
        database.verify,
        proving.prove,
        proving.shorten,
        database.show,
        models.evaluate,
        models.train,
        syntax.app,
    ],
    context_settings={"show_default": True},
)
@click.version_option(__version__, message="mmcore %(version)s")
def app() -> None:
    """A neural theorem prover for Metamath."""


def main() -> None:
    gc.freeze()  # Collections, the one at exit included, then skip all that the imports made.
    try:
        app(prog_name="mmcore")
    except (Error, UnicodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
