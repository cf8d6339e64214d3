"""What `prove` does with `--sketch`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import click

import mmcore
from mmcore.cli.options import BAD_INPUT
from mmcore.cli.outputs import Outputs
from mmcore.cli.reports import as_json, conclude
from mmcore.database.proofs import by_author
from mmcore.database.rewrite import check_in_root_file, check_unprotected
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.result import Result, verdict
from mmcore.proving.sketch_file import SketchFile
from mmcore.proving.sketch_proving import SketchRun, SketchStepReport
from mmcore.service.loading import Loaded, MakeProver
from mmcore.service.watching import at_each_save
from mmcore.support.files import creating, holds, read_bytes, same_file
from mmcore.support.interrupts import deferred_interrupt

# A step's text is cut to this many characters, so that its note stays in sight.
_TEXT_WIDTH = 56


class SketchReport:
    """Prints a sketch's faults, and then each theorem as its search ends."""

    def __init__(self, sketch: SketchFile, is_json: bool) -> None:
        self._sketch = sketch
        self._is_json = is_json

    def print_faults(self) -> None:
        for fault in self._sketch.faults:
            print(f"error: {fault.report}\n", file=sys.stderr)
        if self._is_json and self._sketch.faults:
            print(json.dumps({"faults": [asdict(fault) for fault in self._sketch.faults]}))

    def print_result(self, result: Result) -> None:
        steps = next((it.steps() for it in self._sketch.stated if it.label == result.label), [])
        given = [step.formula for step in steps if step.kind == "hypothesis"]
        formula = steps[-1].formula if steps else None
        if self._is_json:
            print(as_json(result, hypotheses=given, formula=formula))
            return
        print(f"{result.label}: {verdict(result)} ({result.seconds:.2f} s)")
        lines = [f"given |- {each}" for each in given] + [f"show  |- {formula}"] * bool(steps)
        lines += _table([it for it in result.step_reports if isinstance(it, SketchStepReport)])
        lines += [f"does not use the hypothesis {each}" for each in result.unused_hypotheses]
        print("".join(f"  {line}\n" for line in lines), end="")


def _table(steps: list[SketchStepReport]) -> list[str]:
    """A row for each step. One that fails also gets its formula in the database's spelling."""
    if not steps:
        return []
    rows = [("line", "status", "time", "step", "")]
    for step in steps:
        text = step.text if len(step.text) <= _TEXT_WIDTH else f"{step.text[: _TEXT_WIDTH - 4]} ..."
        rows.append((str(step.line), step.status, f"{step.seconds:.2f} s", text, step.note))
    a, b, c, d = (max(len(row[column]) for row in rows) for column in range(4))
    heading, *aligned = (
        f"{line:>{a}}  {status:<{b}}  {time:>{c}}  {text:<{d}}  {note}".rstrip()
        for line, status, time, text, note in rows
    )
    lines = [heading]
    for step, row in zip(steps, aligned, strict=True):
        lines.append(row)
        if step.status not in ("proved", "conditional"):
            lines.append(f"{'':{a + b + c + 6}}|- {step.formula}")
    return lines


def prove_sketch(
    database: "mmcore.Database",
    make_prover: MakeProver,
    source: Path,
    budget: Budget,
    outputs: Outputs,
    author: str | None,
    is_json: bool,
) -> None:
    """Report on a sketch, and save its finished theorems however the search ends."""
    sketch = SketchFile.read(database, source)
    for path in outputs.output, outputs.results, outputs.html:
        if path is not None and same_file(path, source):
            raise Error(f"will not replace {path}: it is the sketch")
    outputs.check(database, [theorem.label for theorem in sketch.theorems])
    prover = make_prover(database)
    if outputs.output is not None:
        _check_writable(prover, sketch)
    report = SketchReport(sketch, is_json)
    report.print_faults()
    run = SketchRun(prover.engine, sketch, report.print_result)
    try:
        run.prove(budget, outputs.html)
    finally:
        with deferred_interrupt():
            results = list(run.found.results)
            theorems = [by_author(theorem, author) for theorem in run.found.theorems]
            if results:
                outputs.save(
                    sketch.database, results, lambda: prover.engine.settings(budget), None, theorems
                )
    if sketch.faults:
        sys.exit(BAD_INPUT)
    conclude(results, is_quiet=is_json)


def _check_writable(prover: "mmcore.Prover", sketch: SketchFile) -> None:
    """Refuse now what the database would refuse after the search."""
    core = sketch.database._core
    stored = [theorem.label for theorem in sketch.stated if not sketch.is_new(theorem)]
    check_in_root_file(core, stored)
    if prover.engine.rules:
        check_unprotected(core, stored)
    for theorem in filter(sketch.is_new, sketch.stated):
        for character in theorem.description:
            if not (character.isascii() and character.isprintable()):
                problem = f"the description of `{theorem.label}` has {character!r}"
                raise Error(f"a database holds only printable ASCII, but {problem}")


def watch_sketch(
    path: Path,
    threads: int | None,
    make_prover: MakeProver,
    sketch: Path,
    budget: Budget,
    is_json: bool,
) -> None:
    """Report on a sketch at each save, until a signal comes."""

    def prove_again(prover: "mmcore.Prover", content: bytes) -> bytes:
        read = SketchFile.read(prover.database, sketch)
        report = SketchReport(read, is_json)
        report.print_faults()
        SketchRun(prover.engine, read, report.print_result).prove(budget)
        return content

    def report_error(error: Error) -> None:
        print(f"error: {error}", file=sys.stderr)

    read_bytes(sketch)
    loaded = Loaded.from_disk(path, threads, make_prover)
    loaded.prover()
    print(f"watching {sketch}; Ctrl-C ends it", file=sys.stderr if is_json else None)
    at_each_save(loaded, make_prover, sketch, prove_again, report_error)


def write_worksheet(
    database: "mmcore.Database", source: Path, labels: tuple[str, ...], path: Path
) -> None:
    """Write the sketch's only theorem as a worksheet, or the one that `labels` names."""
    sketch = SketchFile.read(database, source)
    if sketch.faults:
        SketchReport(sketch, is_json=False).print_faults()
        sys.exit(BAD_INPUT)
    chosen = [theorem for theorem in sketch.stated if not labels or theorem.label in labels]
    if len(chosen) != 1:
        names = " ".join(theorem.label for theorem in sketch.stated)
        raise click.UsageError(f"a worksheet holds one theorem; give one LABEL of: {names}")
    content = sketch.exported(chosen[0]).encode()
    # A worksheet of that name may hold someone's work.
    if not holds(path, content):
        with creating(path) as file:
            file.write(content)
