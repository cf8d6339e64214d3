"""Measures the figures of the docs, and writes their tables with the commit and the machine.

Each section is kept in the folder once it is done, and an evaluation keeps each result as it comes.
So the same command goes on after an interruption. The tables end up in `FOLDER/figures.md`.

If `MMCORE_JUDGE` names the independent judge, it checks every proof behind a pass rate.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click
import psutil

import mmcore
from mmcore import _core
from mmcore.proving.results_file import read_results
from mmcore.support.files import write_atomically

BENCHES = Path(__file__).resolve().parent
RATE_COLUMNS = ("Proved", "Interval", "Cite one theorem")
ABLATIONS = {
    "Nothing": "",
    "The clause view": "views.to_clauses_at_root=inf views.to_clauses=inf",
    "Rewriting": "ranking.rewrites=false",
    "Second looks": "ranking.max_looks=0",
    "Facts as clauses": "ranking.local_clauses=false",
    "The lemma view": "views.to_clauses_at_root=-30 views.to_lemmas=inf",
    "Facts derived forwards": "views.forward_clauses=0",
    "Proofs shared between goals and views": "views.shares_facts=false",
    "Procedures in the clause view": "views.asks_at_sequents=false",
    "Equality": "context.equality=false",
    "Types": "context.types=false",
    "Saturation": "context.share=0",
    "Lemmas in saturation": "context.lemmas=0,0,0,0 context.favoured_lemmas=0,0,0,0",
    "The simplifier's lemmas": "context.simplifies_by_library=false",
    "Planned splits and inductions": "context.plan_cost=inf",
    "Naming eigenvariables": "context.names_eigenvariables=false",
    "Steps of nearby proofs": "context.nearby_after=1000000000",
}
OTHER_DATABASES = ("iset.mm", "nf.mm", "ql.mm", "hol.mm")


@dataclass(frozen=True)
class Run:
    folder: Path
    databases: Path
    later: tuple[Path, Path] | None
    problems: tuple[tuple[Path, float], ...]
    thinning: int
    """Each sample of theorems is this many times smaller than that of the docs."""

    @property
    def set_mm(self) -> Path:
        return self.databases / "set.mm"

    def blinded(self, name: str = "set.mm", split: str = "test") -> Path:
        path = self.folder / f"without-{split}-{name}"
        if not path.exists():
            mmcore.blind(mmcore.Database(self.databases / name), split, path)
        return path

    def evaluate(
        self,
        name: str,
        seconds: float,
        every: int = 1,
        *,
        database: str = "set.mm",
        split: str = "test",
        options: tuple[object, ...] = (),
        settings: str = "",
    ) -> list[str]:
        """The cells of `RATE_COLUMNS`. The results go into `NAME.jsonl`."""
        every *= self.thinning
        results = self.folder / f"{name}.jsonl"
        sample = "--split", split, "--every", every, "--time", seconds
        command = "evaluate", self.blinded(database, split), *sample, "--results", results
        python("-m", "mmcore", *command, *options, MMCORE_SETTINGS=settings)
        judge("check", self.databases / database, results, split, every)
        return rate_cells(results)

    def prove(
        self, name: str, problems: Path, seconds: float, *options: str, settings: str = ""
    ) -> list[str]:
        """The same for the open theorems of a file that is read after set.mm."""
        joined = self.folder / f"with-{problems.name}"
        write_atomically(joined, self.set_mm.read_bytes() + b"\n" + problems.read_bytes())
        known = set(mmcore.Database(self.set_mm).labels)
        labels = [it for it in mmcore.Database(joined).open_theorems() if it not in known]
        results = self.folder / f"{name}.jsonl"
        prove(joined, labels[:: self.thinning], seconds, results, *options, settings=settings)
        if self.thinning == 1:
            judge("problems", self.set_mm, problems, results)
        else:
            judge("check", joined, results)
        return rate_cells(results)


def output(*command: object, check: bool = True, **environment: str) -> str:
    """What a command prints. Its progress and its errors go to the terminal."""
    done = subprocess.run(
        list(map(str, command)), env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )
    if check and done.returncode:
        raise click.ClickException(f"`{' '.join(map(str, command))}` failed:\n{done.stdout}")
    return done.stdout


def python(*arguments: object, check: bool = True, **environment: str) -> str:
    return output(sys.executable, *arguments, check=check, **environment)


def prove(
    database: Path,
    labels: list[str],
    seconds: float,
    results: Path,
    *options: str,
    settings: str = "",
) -> None:
    """Search for each theorem afresh, without set.mm's rules and without open theorems."""
    results.unlink(missing_ok=True)
    command = "prove", database, *labels, "--time", seconds, "--results", results
    freedom = "--no-open-lemmas", "--no-rules"
    # The command's status is not zero if a theorem stays open.
    python("-m", "mmcore", *command, *freedom, *options, check=False, MMCORE_SETTINGS=settings)


def judge(*arguments: object) -> None:
    if program := os.environ.get("MMCORE_JUDGE"):
        python(program, *arguments)


def quoted(text: str) -> str:
    return f"\n```text\n{text.strip()}\n```"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def head(*cells: str) -> str:
    return f"{row(*cells)}\n{'|---' * len(cells)}|"


def rate_cells(path: Path) -> list[str]:
    results = tuple(result for _, result in read_results(path))
    evaluation = mmcore.Evaluation(results, loading_seconds=0)
    low, high = evaluation.interval
    return [
        f"{evaluation.rate:.1%} ({evaluation.proved:,} of {len(results):,})",
        f"{100 * low:.1f}\N{EN DASH}{high:.1%}",
        str(sum(result.proof is not None and result.steps == 1 for result in results)),
    ]


def twins(run: Run) -> Iterator[str]:
    """Test theorems whose statement is in training"""
    database = mmcore.Database(run.set_mm)
    # Two assertions have the same key if they differ only in the names of their variables.
    numbers = _core.Finder(database._core).lemmas().tolist()
    keys = dict(zip(numbers, database._terms.rule_keys().tolist(), strict=True))
    training = {keys[database.number(label)] for label in database.theorems("train")}
    test = database.theorems("test")
    found = sum(keys[database.number(label)] in training for label in test)
    yield f"{found / len(test):.1%} ({found} of {len(test):,})"


def rates(run: Run) -> Iterator[str]:
    """Pass rates"""
    budgets = {1: 1, 10: 4, 60: 12}
    yield head("Budget", *RATE_COLUMNS)
    for seconds, every in budgets.items():
        yield row(f"{seconds} s", *run.evaluate(f"rate-{seconds}", seconds, every))
    results = (run.folder / f"rate-{seconds}.jsonl" for seconds in budgets)
    yield quoted(python(BENCHES / "rates.py", run.set_mm, run.folder / "rates.png", *results))


def newer(run: Run) -> Iterator[str]:
    """Theorems that a later set.mm adds, at 1 s"""
    if run.later is None:
        yield "This needs `--later`."
        return
    database, labels = run.later
    added = labels.read_text(encoding="utf-8").split()
    results = run.folder / "newer.jsonl"
    prove(database, added[:: 12 * run.thinning], 1, results, "--no-tidy")
    judge("check", database, results)
    yield head(*RATE_COLUMNS)
    yield row(*rate_cells(results))


def parts(run: Run) -> Iterator[str]:
    """What each part adds, on validation at 0.3 s and on the first set of problems"""
    yield head("Without", "Validation", *(path.name for path, _ in run.problems[:1]))
    for number, (part, settings) in enumerate(ABLATIONS.items()):
        rates = run.evaluate(f"part-{number}", 0.3, 6, split="valid", settings=settings)[:1]
        for path, seconds in run.problems[:1]:
            name = f"part-{number}-problems"
            rates += run.prove(name, path, seconds, "--no-tidy", settings=settings)[:1]
        yield row(part, *rates)


def databases(run: Run) -> Iterator[str]:
    """Other databases, at 1 s"""
    yield head("Database", *RATE_COLUMNS)
    for name in OTHER_DATABASES:
        yield row(name, *run.evaluate(name, 1, database=name))


def problems(run: Run) -> Iterator[str]:
    """Sets of problems"""
    sizes = "Bytes in all", "Median bytes", "Most bytes", "Median seconds"
    yield head("Problems", "Budget", *RATE_COLUMNS, *sizes)
    for number, (path, seconds) in enumerate(run.problems):
        rates = run.prove(f"problems-{number}", path, seconds)
        results = [result for _, result in read_results(run.folder / f"problems-{number}.jsonl")]
        lengths = [len(result.proof) for result in results if result.proof] or [0]
        spent = median(result.seconds for result in results)
        cells = (f"{size:,.0f}" for size in (sum(lengths), median(lengths), max(lengths)))
        yield row(path.name, f"{seconds:g} s", *rates, *cells, f"{spent:.2f}")


def outlines(run: Run) -> Iterator[str]:
    """Outlines, at 10 s"""
    yield head("One step kept in", "Result")
    for spacing in 10, 25:
        results = run.folder / f"outlines-{spacing}.jsonl"
        sample = run.set_mm, run.blinded(), 12 * run.thinning, 10, spacing, results
        said = python(BENCHES / "outlines.py", *sample)
        judge("check", run.set_mm, results)
        yield row(spacing, said.strip())


def shortening(run: Run) -> Iterator[str]:
    """Shortening every 12th of the first 26,000 theorems, at 0.03 s"""
    chosen = mmcore.Database(run.set_mm).theorems()[: 26_000 : 12 * run.thinning]
    options = "--time", 0.03, "--threads", 1, "--results", run.folder / "shortening.jsonl"
    said = python("-m", "mmcore", "shorten", run.set_mm, *chosen, *options)
    yield said.splitlines()[-1]


def minimize(run: Run) -> Iterator[str]:
    """Shortening beside `minimize_with`"""
    said = python(BENCHES / "shortening.py", "minimize", run.set_mm)
    yield quoted("\n".join(said.splitlines()[-2:]))


def tidying(run: Run) -> Iterator[str]:
    """Found proofs beside the stored ones, on validation at 2 s"""
    # In a blinded database, the budget would go into doing without the open theorems.
    database = mmcore.Database(run.set_mm, threads=1)
    labels = database.theorems("valid")[:: 8 * run.thinning]
    found = mmcore.Prover(database, consult="train").prove(labels, time=2)
    rows = [{"label": it.label, "proof": it.proof, "disjoint": it.disjoint} for it in found]
    results = run.folder / "tidying.jsonl"
    write_atomically(results, "".join(json.dumps(row) + "\n" for row in rows).encode())
    yield python(BENCHES / "shortening.py", "tidy", run.set_mm, results)


def holophrasm(run: Run) -> Iterator[str]:
    """Holophrasm, at 10 s that three beam widths share"""
    options = "--model=holophrasm", "--beam=1", "--beam=5", "--beam=20"
    yield head(*RATE_COLUMNS)
    yield row(*run.evaluate("holophrasm", 10, 12, options=options))
    results = run.folder / "holophrasm.jsonl"
    yield quoted(python(BENCHES / "holophrasm.py", run.set_mm, "holophrasm", "test", results))


def finding(run: Run) -> Iterator[str]:
    """Finding lemmas"""
    yield quoted(python(BENCHES / "finding.py", run.set_mm, BENCHES / "queries" / "test.tsv"))


def latency(run: Run) -> Iterator[str]:
    """The editor, and the report on a worksheet"""
    tests = os.pathsep.join([str(BENCHES.parent / "tests"), os.environ.get("PYTHONPATH", "")])
    yield quoted(python(BENCHES / "editor.py", run.set_mm, PYTHONPATH=tests))
    yield quoted(python(BENCHES / "steps.py", run.set_mm))


def speed(run: Run) -> Iterator[str]:
    """Speed"""
    yield quoted(python("-m", "mmcore", "bench", run.set_mm))
    manifest, target = BENCHES / "Cargo.toml", BENCHES.parent / "target"
    output("cargo", "bench", "--locked", "--manifest-path", manifest, SET_MM=str(run.set_mm))
    yield python(BENCHES / "speed.py", run.set_mm, target)


Section = Callable[[Run], Iterator[str]]
"""It yields lines of Markdown, and its docstring is its heading."""

SECTIONS: dict[str, Section] = {
    section.__name__: section
    for section in (
        twins,
        rates,
        newer,
        parts,
        databases,
        problems,
        outlines,
        shortening,
        minimize,
        tidying,
        holophrasm,
        finding,
        latency,
        speed,
    )
}


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    for line in cpuinfo.read_text().splitlines() if cpuinfo.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def circumstances(run: Run) -> dict[str, str]:
    """What all the figures of one folder have in common."""
    memory = psutil.virtual_memory().total / 2**30
    return {
        "Commit": output("git", "-C", BENCHES, "describe", "--always", "--dirty").strip(),
        "Machine": f"{processor()}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}",
        "Python": platform.python_version(),
        "Samples": "whole" if run.thinning == 1 else f"{run.thinning} times smaller",
        "Later set.mm": run.later[0].name if run.later else "",
        "Problems": ", ".join(f"{path.name} at {time:g} s" for path, time in run.problems),
        "Proofs checked by": "the judge" if os.environ.get("MMCORE_JUDGE") else "the kernel alone",
    }


def claim(run: Run) -> dict[str, str]:
    """Refuse a folder that was begun under other circumstances."""
    run.folder.mkdir(parents=True, exist_ok=True)
    path, now = run.folder / "run.json", circumstances(run)
    if not path.exists():
        write_atomically(path, json.dumps(now, indent=1).encode())
    for name, before in json.loads(path.read_bytes()).items():
        if before != now[name]:
            problem = f"{name.lower()} {before}, not {now[name]}"
            raise click.ClickException(
                f"{run.folder} was begun with {problem}; give another folder"
            )
    return now


def write_page(run: Run, header: dict[str, str]) -> None:
    lines = [
        "# Figures",
        "",
        *(f"- **{name}:** {value}" for name, value in header.items() if value),
    ]
    for name, section in SECTIONS.items():
        path = run.folder / f"{name}.md"
        text = path.read_text(encoding="utf-8") if path.exists() else "This is not measured yet."
        lines += ["", f"## {section.__doc__}", "", text.strip()]
    write_atomically(run.folder / "figures.md", "\n".join([*lines, ""]).encode())


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--databases",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default="/usr/share/metamath/databases",
    help="The folder of set.mm and the others, as Debian's metamath-databases has them.",
)
@click.option(
    "--later",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    nargs=2,
    help="A later version of set.mm, and a file of the labels of its new theorems.",
)
@click.option(
    "--problems",
    type=(click.Path(exists=True, dir_okay=False, path_type=Path), float),
    multiple=True,
    help="A file of open theorems that is read after set.mm, and the seconds for each.",
)
@click.option("--only", type=click.Choice(list(SECTIONS)), multiple=True, help="Do these sections.")
@click.option(
    "--thinning",
    type=click.IntRange(min=1),
    default=1,
    help="Make each sample of theorems this many times smaller, for a trial.",
)
def main(
    folder: Path,
    databases: Path,
    later: tuple[Path, Path] | None,
    problems: tuple[tuple[Path, float], ...],
    only: tuple[str, ...],
    thinning: int,
) -> None:
    if os.environ.get("MMCORE_SETTINGS"):
        raise click.ClickException("the figures are those of the defaults: unset MMCORE_SETTINGS")
    if shutil.which("metamath") is None:
        raise click.ClickException("the baselines need `metamath` on the path")
    run = Run(folder.resolve(), databases.resolve(), later, problems, thinning)
    header = claim(run)
    for name in only or SECTIONS:
        path = run.folder / f"{name}.md"
        if not path.exists():
            click.echo(f"measuring: {name}", err=True)
            write_atomically(path, "\n".join(SECTIONS[name](run)).encode())
        write_page(run, header)
    click.echo(run.folder / "figures.md")


if __name__ == "__main__":
    main()
