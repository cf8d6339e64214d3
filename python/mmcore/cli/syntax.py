"""`mmcore syntax`: the question-formation experiments."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from mmcore import syntax
from mmcore.cli.options import PATH
from mmcore.syntax._settings import Settings

_DEFAULTS = Settings()


def _setting(
    name: str, kind: type, text: str
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    flag = "--" + name.replace("_", "-")
    return click.option(flag, type=kind, default=getattr(_DEFAULTS, name), help=text)


@click.group("syntax")
def app() -> None:
    """Test whether recurrent networks learn hierarchical rules or linear ones."""


@app.command()
@click.option(
    "--output", "folder", type=PATH, required=True, help="Where to keep data, weights and scores."
)
@click.option(
    "--task",
    "tasks",
    multiple=True,
    help="no-agreement, agreement, formulas, recombined, or a name in --data. Repeat for several. "
    "Default: both languages, or everything in --data.",
)
@click.option(
    "--architecture",
    "architectures",
    multiple=True,
    help="srn, srn-attention, gru, gru-attention, lstm, lstm-attention or tree-gru. "
    "Repeat for several. Default: the paper's six.",
)
@click.option("--seeds", default=100, help="Networks for each task and architecture.")
@click.option("--data", type=PATH, help="A folder with files NAME.train, NAME.test and NAME.gen.")
@click.option("--database", type=PATH, help="The Metamath database for the tasks on formulas.")
@_setting("size", int, "Width of embeddings and hidden states.")
@_setting("batches", int, "Training steps.")
@_setting("batch_size", int, "Sentences in a batch.")
@_setting("window", int, "Batches between checkpoints.")
@_setting("rate", float, "Learning rate. Default: 0.001 for SRNs, otherwise 0.01.")
@_setting("dropout", float, "Dropout on the decoder's embeddings.")
@_setting("teacher_forcing", float, "Share of batches whose decoder is fed the target.")
@_setting("attention", str, "position, content or authors-content.")
@_setting("optimiser", str, "sgd or adam.")
@_setting("data_seed", int, "Seed of the generated data.")
@_setting("train_size", int, "Training examples to generate.")
@_setting("test_size", int, "Test examples to generate.")
@_setting("generalisation_size", int, "Examples of the withheld kind to generate.")
@click.option("--device", default="auto", help="auto, cpu, cuda or mps.")
@click.option(
    "--jobs", type=int, help="Stacks to train at once. Default: one a core, or four on CUDA."
)
@click.option("--stack", type=int, help="Seeds in a stack. Default: 1 on a CPU, 100 on CUDA.")
@click.option("--ray", is_flag=True, help="Use the running Ray cluster, or the one at RAY_ADDRESS.")
def run(folder: Path, tasks: tuple[str, ...], architectures: tuple[str, ...], **rest: Any) -> None:
    """Train and measure networks: by default the paper's 1,200. Run it again to resume."""
    settings = Settings(**{field.name: rest.pop(field.name) for field in fields(Settings)})
    syntax.run(folder, settings, tasks=tasks or None, architectures=architectures or None, **rest)


@app.command()
@click.argument("folder", type=PATH)
@click.option("--output", type=PATH, help="Where to write the report. Default: FOLDER/report.")
def report(folder: Path, output: Path | None) -> None:
    """Write the tables and figures of a sweep, finished or not, and print the tables."""
    page = syntax.report(folder, output)
    click.echo(page.read_text(encoding="utf-8"))
    click.echo(f"wrote {page} and the files beside it", err=True)
