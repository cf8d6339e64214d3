"""`demo`."""

import click

import mmcore
from mmcore.cli.reports import conclude


@click.command()
def demo() -> None:
    """Prove a small built-in library of propositional logic."""
    database = mmcore.demo()
    results = mmcore.Prover(database).prove()
    for result in results:
        for label in [*database.hypotheses(result.label), result.label]:
            print(f"{label:<20}{database.formula(label)}")
        print(f"{'':<20}{result.proof or result.reason}\n")
    passes, seconds = sum(r.passes for r in results), sum(r.seconds for r in results)
    rate = passes / max(seconds, 1e-9)
    print(f"{passes:,} passes in {seconds:.3f} CPU seconds: {rate:,.0f} passes per second")
    conclude(results)
