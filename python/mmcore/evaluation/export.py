"""Data sets: the decisions in a split's proofs, sketches of those proofs, or the lemmas."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from mmcore import _core
from mmcore.database.database import Database, split_of
from mmcore.database.finding.finder import kind_of
from mmcore.errors import Error
from mmcore.evaluation.tables import Columns, Rows, check_name, write_table
from mmcore.models.budget import Budget
from mmcore.proving.engine import Engine
from mmcore.proving.results_file import read_results
from mmcore.proving.sketch_distilling import distil
from mmcore.support.cache import readings_cache
from mmcore.support.defaults import STEP_SECONDS
from mmcore.support.files import StrPath

FORMAT = 1
CONTENTS = ("steps", "lemmas", "sketches")
VIEWS = ("lemmas", "clauses")
# How many proofs or lemmas are read and written at a time.
_GROUP = 256

_Proofs = Sequence[tuple[str, str | None]]
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class _DataSet(Generic[_Item]):
    columns: Columns
    items: Sequence[_Item]
    rows: Callable[[Sequence[_Item]], Rows]
    """Makes the rows for some of the items."""
    group: int = _GROUP

    def write(self, path: Path, progress: Callable[[int, int], object] | None) -> int:
        count = 0

        def groups() -> Iterator[Rows]:
            nonlocal count
            for start in range(0, len(self.items), self.group):
                rows = self.rows(self.items[start : start + self.group])
                count += len(rows)
                yield [{"format": FORMAT, **row} for row in rows]
                if progress is not None:
                    progress(min(start + self.group, len(self.items)), len(self.items))

        write_table(path, {"format": int, **self.columns}, groups())
        return count


def export(
    database: Database,
    split: str | None,
    output: StrPath,
    *,
    content: str = "steps",
    view: str = "lemmas",
    results: StrPath | None = None,
    time: float | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> int:
    """Write a data set, and return how many rows it has.

    `output` is a new file whose name ends in `.jsonl` or `.parquet`. `progress` is given the
    numbers of theorems done and to do in all. The `content` is one of these:

    - `"steps"` has a row for each decision in the proofs of `split`. `view` is `"lemmas"` or
      `"clauses"`. The proofs are the stored ones, or those in the file `results`.
    - `"lemmas"` has a row for each theorem of `split`, or without one for each axiom, definition
      and theorem. It holds nothing of their proofs.
    - `"sketches"` has a row for each complete proof of `split`, with those of its steps from which
      the prover finishes it, given `time` CPU seconds for each.
    """
    path = Path(output)
    if content not in CONTENTS:
        raise Error(f"the content must be one of {', '.join(CONTENTS)}, not `{content}`")
    if view not in VIEWS:
        raise Error(f"the view must be lemmas or clauses, not `{view}`")
    if content != "steps" and (results is not None or view != "lemmas"):
        raise Error(f"a view and a results file are for steps, not for {content}")
    if content != "sketches" and time is not None:
        raise Error(f"a time is for sketches, not for {content}")
    check_name(path)
    if content == "lemmas":
        return _lemmas(database, split).write(path, progress)
    if split is None:
        raise Error(f"{content} need a split: train, valid or test")
    if content == "sketches":
        budget = Budget.of(STEP_SECONDS if time is None else time, None)
        return _sketches(database, split, budget).write(path, progress)
    proofs = _proofs(database, split, None if results is None else Path(results))
    return _steps(database, proofs, view).write(path, progress)


def _lemmas(database: Database, split: str | None) -> _DataSet[str]:
    lemmas = database._finder.lemmas
    numbers = lemmas.numbers
    if split is not None:
        theorems = set(database.theorems(split))
        numbers = [number for number in numbers if database.labels[number] in theorems]

    def row(label: str) -> dict[str, object]:
        number = database.number(label)
        kind = kind_of(database._core, label)
        return {
            "label": label,
            "kind": kind,
            "split": split_of(label) if kind == "theorem" else None,
            "hypotheses": database._given(label),
            "formula": database.formula(label).partition(" ")[2],
            "disjoint": [list(pair) for pair in database.disjoint(label)],
            "statement": lemmas.statement(label),
            "description": database.description(label),
            "sections": list(lemmas.sections[number]),
            "family": database.labels[lemmas.families[number]],
        }

    columns = {"label": str, "kind": str, "split": str, "hypotheses": list[str], "formula": str}
    columns |= {"disjoint": list[list[str]], "statement": str, "description": str}
    columns |= {"sections": list[str], "family": str}
    labels = [database.labels[number] for number in numbers]
    return _DataSet(columns, labels, lambda labels: [row(label) for label in labels])


def _sketches(database: Database, split: str, budget: Budget) -> _DataSet[str]:
    unfinished = set(database.open_theorems())
    labels = [label for label, _ in _proofs(database, split, None) if label not in unfinished]
    engine = Engine(database, rules=False, tidy=False, consult="train")
    engine.prepare_all()

    def row(label: str) -> dict[str, object]:
        distilled = distil(engine, label, budget)
        sketch = "".join(f"{line.text}\n" for line in distilled.lines)
        return {"theorem": label, "sketch": sketch, "unreached": distilled.unreached}

    columns = {"theorem": str, "sketch": str, "unreached": int}
    return _DataSet(columns, labels, lambda labels: [row(label) for label in labels], group=16)


def _steps(database: Database, proofs: _Proofs, view: str) -> _DataSet[tuple[str, str | None]]:
    library = _library(database, view)

    def rows(proofs: _Proofs) -> Rows:
        rows: Rows = []
        by_proof = library.rows(list(proofs), view == "clauses", database.threads)
        for (label, _), decisions in zip(proofs, by_proof, strict=True):
            shared = {"theorem": label, "hypotheses": database._given(label)}
            rows += (shared | {"depth": at, "goal": it, "move": move} for at, it, move in decisions)
        return rows

    columns = {"theorem": str, "hypotheses": list[str], "depth": int, "goal": str, "move": str}
    return _DataSet(columns, proofs, rows)


def _proofs(database: Database, split: str, results: Path | None) -> _Proofs:
    """The theorems in file order, each with the text of its proof unless that is the stored one."""
    labels = [each for each in database.theorems(split) if not database._core.why_left_out(each)]
    if results is None:
        return [(label, None) for label in labels]
    wanted = set(labels)
    found: dict[str, str] = {}
    for place, result in read_results(results):
        if result.proof is not None and result.label in wanted:
            try:
                database._steps(result.label, result.proof)
            except Error as error:
                cause = f"this does not prove `{result.label}` of {database.path}: {error}"
                raise Error(f"{place}: {cause}") from error
            found.setdefault(result.label, result.proof)
    if not found:
        raise Error(f"{results} has no proof of a theorem in the {split} split of {database.path}")
    return [(label, found[label]) for label in labels if label in found]


def _library(database: Database, view: str) -> _core.Library:
    """The clause view derives facts as earlier proofs did. As in the benchmark, it reads only those
    of the training split."""
    has_clauses = view == "clauses"
    readable, cache = (database.theorems("train"), readings_cache()) if has_clauses else ([], None)
    library = _core.Library(database._core, None, readable, database.threads, has_clauses, cache)
    if has_clauses and not library.has_clauses:
        raise Error(f"{database.path} lacks the connectives that the clause view needs")
    return library
