"""The arguments and exit statuses that commands share."""

import math
from pathlib import Path

import click

from mmcore.support.defaults import DEFAULT_BEAM, MAX_BEAM, MAX_THREADS

BAD_INPUT = 1
INCOMPLETE = 3
INTERRUPTED = 130
CLOSED_PIPE = 141

# A file that cannot be read is bad input, not wrong usage, so Click does not look at it.
PATH = click.Path(path_type=Path, readable=False)


def positive_seconds(_context: object, _option: object, seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise click.BadParameter("must be a positive number of seconds")
    return seconds


database = click.argument("path", metavar="DB", type=PATH)
threads = click.option(
    "--threads", type=click.IntRange(1, MAX_THREADS), help="The default is every core."
)
time = click.option(
    "--time",
    type=float,
    callback=positive_seconds,
    help="CPU seconds for each theorem, over all threads: 10, unless --passes is given.",
)
passes = click.option(
    "--passes",
    type=click.IntRange(min=1),
    help="Passes for each theorem. Without --time, a run repeats exactly.",
)
model = click.option(
    "--model", default="default", help="`default`, `holophrasm`, or a folder that `train` wrote."
)
beams = click.option(
    "--beam",
    "beams",
    type=click.IntRange(1, MAX_BEAM),
    multiple=True,
    help=f"For holophrasm. The default is {DEFAULT_BEAM}; several share the budget.",
)
results = click.option("--results", type=PATH, help="Write the results as JSON Lines.")
output = click.option("--output", type=PATH, help="Write the input with the new proofs here.")
write = click.option("--write", is_flag=True, help="Put them into the input instead.")
rules = click.option(
    "--rules/--no-rules",
    default=True,
    help="Keep set.mm's rules on discouraged lemmas, mathboxes and $j usage.",
)
avoid = click.option(
    "--avoid",
    metavar="LABEL",
    multiple=True,
    help="Do without this, and all that depends on it. Repeatable.",
)
ray = click.option(
    "--ray",
    is_flag=False,
    flag_value="auto",
    metavar="[ADDRESS]",
    help="Search on this Ray cluster, or the running one.",
)
open_lemmas = click.option(
    "--open-lemmas/--no-open-lemmas",
    default=None,
    help="Cite open theorems as a last resort, which makes a result conditional; or not even those "
    "that the same run proves.",
)
author = click.option(
    "--author", metavar="NAME", help="Whom a new theorem credits. The default is git's user name."
)
