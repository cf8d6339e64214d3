"""`mmcore syntax`: the question-formation experiments."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mmcore import syntax
from mmcore.syntax._settings import ARCHITECTURES, Settings

app = typer.Typer(
    help="Test whether recurrent networks learn hierarchical rules or linear ones.",
    no_args_is_help=True,
)

_PAPER = Settings()


def _choice(name: str, text: str) -> Any:
    return typer.Option(name, help=text, rich_help_panel="Networks")


def _setting(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Settings, fixed for a folder")


def _machine(name: str, text: str) -> Any:
    return typer.Option(name, help=text, rich_help_panel="Machines")


@app.command()
def run(
    folder: Annotated[
        Path, typer.Option("--output", help="Where to keep data, weights and scores.")
    ],
    tasks: Annotated[
        list[str] | None,
        _choice(
            "--task",
            "no-agreement, agreement, formulas, or a name in --data. Repeat for several. "
            "Default: both languages, or everything in --data.",
        ),
    ] = None,
    architectures: Annotated[
        list[str] | None,
        _choice("--architecture", f"{', '.join(ARCHITECTURES)}. Repeat for several. Default: all."),
    ] = None,
    seeds: Annotated[int, _choice("--seeds", "Networks for each task and architecture.")] = 100,
    data: Annotated[
        Path | None, _choice("--data", "A folder with files NAME.train, NAME.test and NAME.gen.")
    ] = None,
    database: Annotated[
        Path | None, _choice("--database", "The Metamath database for the formulas task.")
    ] = None,
    size: Annotated[int, _setting("Width of embeddings and hidden states.")] = _PAPER.size,
    batches: Annotated[int, _setting("Training steps.")] = _PAPER.batches,
    batch_size: Annotated[int, _setting("Sentences in a batch.")] = _PAPER.batch_size,
    window: Annotated[int, _setting("Batches between checkpoints.")] = _PAPER.window,
    rate: Annotated[
        float | None, _setting("Learning rate. Default: 0.001 for SRNs, otherwise 0.01.")
    ] = _PAPER.rate,
    dropout: Annotated[float, _setting("Dropout on the decoder's embeddings.")] = _PAPER.dropout,
    teacher_forcing: Annotated[
        float, _setting("Share of batches whose decoder is fed the target.")
    ] = _PAPER.teacher_forcing,
    attention: Annotated[str, _setting("position or content.")] = _PAPER.attention,
    data_seed: Annotated[int, _setting("Seed of the generated data.")] = _PAPER.data_seed,
    train_size: Annotated[int, _setting("Training examples to generate.")] = _PAPER.train_size,
    test_size: Annotated[int, _setting("Test examples to generate.")] = _PAPER.test_size,
    generalisation_size: Annotated[
        int, _setting("Examples of the withheld kind to generate.")
    ] = _PAPER.generalisation_size,
    device: Annotated[str, _machine("--device", "auto, cpu or cuda.")] = "auto",
    jobs: Annotated[
        int | None,
        _machine("--jobs", "Stacks to train at once. Default: one a core, or one on CUDA."),
    ] = None,
    stack: Annotated[
        int | None, _machine("--stack", "Seeds in a stack. Default: 1 on a CPU, 100 on CUDA.")
    ] = None,
    ray: Annotated[
        bool, _machine("--ray", "Use the running Ray cluster, or the one at RAY_ADDRESS.")
    ] = False,
) -> None:
    """Train and measure networks: by default the paper's 1,200. Run it again to resume."""
    settings = Settings(
        size=size,
        batches=batches,
        batch_size=batch_size,
        window=window,
        rate=rate,
        dropout=dropout,
        teacher_forcing=teacher_forcing,
        attention=attention,
        data_seed=data_seed,
        train_size=train_size,
        test_size=test_size,
        generalisation_size=generalisation_size,
    )
    syntax.run(
        folder,
        settings,
        tasks=tasks,
        architectures=architectures,
        seeds=seeds,
        data=data,
        database=database,
        device=device,
        jobs=jobs,
        stack=stack,
        ray=ray,
    )


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="The folder of a sweep, finished or not.")],
    output: Annotated[
        Path | None, typer.Option(help="Where to write the report. Default: FOLDER/report.")
    ] = None,
) -> None:
    """Write a sweep's tables and figures, and print the tables."""
    page = syntax.report(folder, output)
    typer.echo(page.read_text(encoding="utf-8"))
    typer.echo(f"wrote {page} and the files beside it", err=True)
