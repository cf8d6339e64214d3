"""`evaluate` and `train`."""

from pathlib import Path

import click

import mmcore
from mmcore.cli import options
from mmcore.cli.options import PATH
from mmcore.support.defaults import DEFAULT_CLAUSE_EPOCHS, DEFAULT_EPOCHS
from mmcore.support.progress import Bar


@click.command()
@options.database
@click.option(
    "--split",
    type=click.Choice(["test", "valid"]),
    required=True,
    help="Tune on valid; publish test.",
)
@click.option(
    "--results", type=PATH, required=True, help="JSON Lines. An unfinished file is continued."
)
@click.option(
    "--every", type=click.IntRange(min=1), default=1, metavar="K", help="Take every K-th theorem."
)
@options.time
@options.passes
@options.threads
@options.model
@options.beams
@options.ray
def evaluate(
    path: Path,
    split: str,
    results: Path,
    every: int,
    time: float | None,
    passes: int | None,
    threads: int | None,
    model: str,
    beams: tuple[int, ...],
    ray: str | None,
) -> None:
    """Measure a model's pass rate on a split of a database."""
    with Bar("Tried") as bar:
        evaluation = mmcore.evaluate(
            mmcore.Database(path, threads=threads),
            split,
            results,
            every=every,
            time=time,
            passes=passes,
            model=model,
            beams=beams,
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


@click.command()
@options.database
@click.option(
    "--output", type=PATH, required=True, help="A folder. An unfinished run in it is continued."
)
@click.option("--model", default="default", help="`default` or `holophrasm`.")
@click.option(
    "--epochs",
    type=click.IntRange(min=0),
    help=f"The default is {DEFAULT_EPOCHS} for lemmas and {DEFAULT_CLAUSE_EPOCHS} for clauses, "
    "or the preset's.",
)
@click.option(
    "--rounds",
    type=click.IntRange(min=0),
    default=0,
    help="How often the default model goes on to learn from its own proofs.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0)
@options.threads
@click.option("--preset", help="For holophrasm: `shipped`, `paper` or `tiny`.")
@click.option("--device", default="auto", help="`auto`, `cpu`, `cuda` or `mps`.")
def train(
    path: Path,
    output: Path,
    model: str,
    epochs: int | None,
    rounds: int,
    seed: int,
    threads: int | None,
    preset: str | None,
    device: str,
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
            rounds=rounds,
            seed=seed,
            preset=preset,
            device=device,
            progress=bar.show,
            on_epoch=report,
        )
    print(f"the model is in {output}")
