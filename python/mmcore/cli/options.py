"""The arguments and exit statuses that commands share."""

import math
from pathlib import Path
from typing import Annotated

import typer

from mmcore._database import MAX_THREADS
from mmcore._kinds import DEFAULT_BEAM, MAX_BEAM

BAD_INPUT = 1
INCOMPLETE = 3


def _positive(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise typer.BadParameter("must be a positive number of seconds")
    return seconds


DatabasePath = Annotated[
    Path, typer.Argument(metavar="DB", help="A Metamath database.", readable=False)
]
Threads = Annotated[
    int | None, typer.Option(min=1, max=MAX_THREADS, help="The default is every core.")
]
Time = Annotated[
    float | None,
    typer.Option(
        callback=_positive,
        help="CPU seconds for each theorem, over all threads: 10, unless --passes is given.",
    ),
]
Passes = Annotated[
    int | None,
    typer.Option(min=1, help="Passes for each theorem. Without --time, a run repeats exactly."),
]
ModelName = Annotated[
    str, typer.Option(help="`default`, `holophrasm`, or a folder that `train` wrote.")
]
Beams = Annotated[
    list[int] | None,
    typer.Option(
        "--beam",
        min=1,
        max=MAX_BEAM,
        help=f"For holophrasm. The default is {DEFAULT_BEAM}; several share the budget.",
    ),
]
