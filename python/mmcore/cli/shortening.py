"""`shorten`."""

import sys
from contextlib import nullcontext
from pathlib import Path

import click

import mmcore
from mmcore import _core
from mmcore.cli import options, streams
from mmcore.cli.outputs import Outputs
from mmcore.cli.reports import ShorteningReport
from mmcore.database.proofs import NewProof, Strengthened
from mmcore.database.rewrite import check_in_root_file, rewritten
from mmcore.database.sections import theorems_between, theorems_in_section
from mmcore.database.stored import StoredProofs
from mmcore.models.budget import Budget
from mmcore.proving.result import Result
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.progress import Bar

# The CPU seconds for each theorem of a long run, unless it is given a budget.
LONG_RUN_TIME = 0.2


@click.command(short_help="Search for shorter proofs, or for proofs with fewer axioms.")
@options.database
@click.argument("labels", metavar="[LABEL | FIRST~LAST]...", nargs=-1)
@click.option("--all", "is_all", is_flag=True, help="Take every theorem.")
@click.option(
    "--section",
    "sections",
    metavar="TITLE",
    multiple=True,
    help="Take the theorems under this header. Repeatable.",
)
@click.option(
    "--using", metavar="LABEL", help="Try only this lemma; by default in all later theorems."
)
@click.option(
    "--fewer-axioms",
    is_flag=False,
    flag_value="",
    metavar="[AXIOM]",
    help="Do without this axiom, or any that can go, even if the proof gets longer.",
)
@options.time
@options.passes
@options.threads
@options.model
@options.rules
@options.avoid
@options.ray
@options.results
@options.output
@options.write
@click.option("--diff", is_flag=True, help="Print a patch, and the report on standard error.")
@click.option(
    "--remove-unused-disjoint",
    is_flag=True,
    help="Remove the mandatory $d pairs that a proof does not use.",
)
def shorten(
    path: Path,
    labels: tuple[str, ...],
    is_all: bool,
    sections: tuple[str, ...],
    using: str | None,
    fewer_axioms: str | None,
    time: float | None,
    passes: int | None,
    threads: int | None,
    model: str,
    rules: bool,
    avoid: tuple[str, ...],
    ray: str | None,
    results: Path | None,
    output: Path | None,
    write: bool,
    diff: bool,
    remove_unused_disjoint: bool,
) -> None:
    """Search for proofs that are shorter than the stored ones, and need no new axiom.

    A run on a range, a section or all theorems takes 0.2 s for each unless it is given a budget,
    and goes on from its --results file after an interruption.
    """
    from mmcore.evaluation.library import shorten_library
    from mmcore.evaluation.node import Shortening

    if not (labels or is_all or sections or using):
        hint = f" (`{fewer_axioms}` was taken for the axiom to drop)" if fewer_axioms else ""
        raise click.UsageError(f"give labels{hint}, --section, --all or --using")
    if using is not None and fewer_axioms is not None:
        raise click.UsageError("give only one of --using and --fewer-axioms")
    is_long = is_all or bool(sections) or not labels or any("~" in label for label in labels)
    outputs = Outputs(path, output, write, results, is_logged=is_long)
    database = mmcore.Database(path, threads=threads)
    outputs.check(database)
    prover = mmcore.Prover(database, model, rules=rules, avoid=avoid)
    places = list(labels)
    if is_all:
        places.append("~")
    elif not labels and not sections:
        places.append(f"{using}~")
    targets = _targets(database, places, sections, writes=outputs.output is not None or diff)
    targets = [label for label in targets if label != using]
    budget = Budget.of(LONG_RUN_TIME if is_long and not (time or passes) else time, passes)
    # The option without a value gives an empty string, which stands for any axiom.
    axiom = True if fewer_axioms == "" else fewer_axioms or False
    shortening = Shortening(rules, list(avoid), using, axiom)

    finished: list[Result] = []
    report = ShorteningReport(database, is_brief=is_long)
    bar = Bar("Tried")

    def keep(result: Result) -> None:
        finished.append(result)
        if text := report.describe(result):
            print(text, file=sys.stderr if diff else sys.stdout)
        bar.show(len(finished), len(targets))
        if streams.output_failure() and not (outputs.saves_anything() or results):
            sys.exit(options.BAD_INPUT)  # Nobody would see the rest.

    log = results if is_long else None
    try:
        with bar if len(targets) > 1 else nullcontext():
            shorten_library(
                prover.engine, targets, shortening, budget, log=log, ray=ray, on_result=keep
            )
    finally:
        with deferred_interrupt():
            finished.sort(key=lambda result: database.number(result.label))
            proofs = _new_proofs(database, finished, remove_unused_disjoint, rules)
            if log and len(finished) < len(targets) and outputs.is_in_place:
                # The log has every proof, and fits only the database as it is.
                if finished:
                    print(
                        f"{path} is unchanged; run the same command to go on from {log}",
                        file=sys.stderr,
                    )
            elif finished or not targets:
                outputs.save(
                    database, finished, lambda: prover.engine.settings(budget), proofs=proofs
                )
            if diff and proofs:
                old = database._core.text()
                new = rewritten(database._core, proofs)
                print(_core.unified_diff(str(path), old.decode(), new.decode()), end="")
    print(report.totals(), file=sys.stderr if diff else sys.stdout)


def _targets(
    database: "mmcore.Database", places: list[str], sections: tuple[str, ...], writes: bool
) -> list[str]:
    """The labels among `places`, and the theorems in its ranges and in `sections`.

    Of the latter, those are passed over whose proof is open, or could not be written.
    """
    core = database._core
    named = [place for place in places if "~" not in place]
    chosen: set[str] = set()
    for first, _, last in (place.partition("~") for place in places if "~" in place):
        chosen.update(theorems_between(core, first, last))
    for title in sections:
        chosen.update(theorems_in_section(core, title))
    if chosen:
        chosen.difference_update(database.open_theorems())
    if writes:
        check_in_root_file(core, named)
        chosen = {label for label in chosen if core.site(label).file == 0}
    return list(dict.fromkeys(named + sorted(chosen, key=database.number)))


def _new_proofs(
    database: "mmcore.Database", results: list[Result], strengthens: bool, rules: bool
) -> list[NewProof]:
    """What goes into the file. A theorem that only loses `$d` pairs keeps its stored proof."""
    core = database._core
    proofs: list[NewProof] = []
    stored = StoredProofs(core) if strengthens else None
    for result in results:
        label = result.label
        if (
            stored
            and not (rules and core.is_protected(label))
            and database.unused_disjoint(label, result.proof)
        ):
            proofs.append(Strengthened(label, result.proof or stored.text(label), result.disjoint))
        elif result.proof is not None:
            proofs.append(result)
    return proofs
