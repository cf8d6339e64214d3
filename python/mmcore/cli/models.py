"""`evaluate` and `train`."""

from enum import StrEnum
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import mmcore
from mmcore._progress import Bar
from mmcore._train import DEFAULT_EPOCHS
from mmcore.cli.options import Beams, DatabasePath, ModelName, Passes, Threads, Time


class Split(StrEnum):
    test = "test"
    valid = "valid"


class EvaluateCommand(TyperCommand):
    """Lets `--ray` go without its address, which Typer has no way to say."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_bare = [
            arg == "--ray" and after.startswith("-") for arg, after in pairwise([*args, "-"])
        ]
        filled = ["--ray=auto" if bare else arg for arg, bare in zip(args, is_bare, strict=True)]
        return super().parse_args(ctx, filled)


def evaluate(
    path: DatabasePath,
    split: Annotated[Split, typer.Option(help="Tune on valid; publish test.")],
    results: Annotated[Path, typer.Option(help="JSON Lines. An unfinished file is continued.")],
    every: Annotated[int, typer.Option(min=1, metavar="K", help="Take every K-th theorem.")] = 1,
    time: Time = None,
    passes: Passes = None,
    threads: Threads = None,
    model: ModelName = "default",
    beams: Beams = None,
    ray: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Search on this Ray cluster, or the running one."),
    ] = None,
) -> None:
    """Measure a model's pass rate on a split of a database."""
    with Bar("Tried") as bar:
        evaluation = mmcore.evaluate(
            mmcore.Database(path, threads=threads),
            split.value,
            results,
            every=every,
            time=time,
            passes=passes,
            model=model,
            beams=beams or (),
            ray=ray,
            progress=lambda proved, tried, total: bar.show(tried, total, f", proved {proved:,}"),
        )
    low, high = evaluation.interval
    proofs = [result for result in evaluation.results if result.proof is not None]
    seconds = sum(result.seconds for result in evaluation.results)
    print(
        f"{evaluation.proved:,} of {len(evaluation.results):,} proved: {evaluation.rate:.1%} "
        f"(95% interval {low:.1%} to {high:.1%})\n"
        f"{sum(result.steps == 1 for result in proofs):,} proofs cite one earlier theorem; "
        f"{sum(result.tree_goals > 0 for result in proofs):,} use tree nodes below the root\n"
        f"{seconds:,.1f} CPU seconds of search; {evaluation.loading_seconds:.1f} s of loading"
    )


def train(
    path: DatabasePath,
    output: Annotated[Path, typer.Option(help="A folder. An unfinished run in it is continued.")],
    model: Annotated[str, typer.Option(help="`default` or `holophrasm`.")] = "default",
    epochs: Annotated[
        int | None, typer.Option(min=0, help=f"The default is {DEFAULT_EPOCHS}, or the preset's.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    threads: Threads = None,
    preset: Annotated[
        str | None, typer.Option(help="For holophrasm: `shipped`, `paper` or `tiny`.")
    ] = None,
    device: Annotated[str, typer.Option(help="For holophrasm: `auto`, `cpu` or `cuda`.")] = "auto",
) -> None:
    """Train a model on the training split of a database."""

    def report(epoch: mmcore.Epoch) -> None:
        unit = "token" if epoch.network == "generative" else "step"
        line = "" if epoch.network == "policy" else f"{epoch.network} "
        line += f"epoch {epoch.number}: {epoch.training_cost:.3f} nats a {unit} in training"
        if epoch.validation_cost is not None:
            line += f", {epoch.validation_cost:.3f} in validation"
            verdict = "right" if epoch.network == "payoff" else "ranked first"
            line += f" ({epoch.validation_accuracy:.1%} {verdict})"
        print(line, flush=True)

    with Bar("Proofs" if model == "default" else "Training") as bar:
        mmcore.train(
            mmcore.Database(path, threads=threads),
            output,
            model=model,
            epochs=epochs,
            seed=seed,
            preset=preset,
            device=device,
            progress=bar.show,
            on_epoch=report,
        )
    print(f"the model is in {output}")
