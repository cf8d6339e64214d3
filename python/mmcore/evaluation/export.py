"""The decisions in a split's proofs, as a data set."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.proving.results_file import read_results
from mmcore.support.cache import readings_cache
from mmcore.support.extras import require
from mmcore.support.files import StrPath, creating

FORMAT = 1
VIEWS = ("lemmas", "clauses")
# How many proofs are read and written at a time.
_GROUP = 256

_Rows = list[dict[str, object]]
_Proofs = list[tuple[str, str | None]]


def export(
    database: Database,
    split: str,
    output: StrPath,
    *,
    view: str = "lemmas",
    results: StrPath | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> int:
    """Write a row for each decision in the proofs of `split`, and return how many there are.

    `output` is a new file whose name ends in `.jsonl` or `.parquet`. `view` is `"lemmas"` or
    `"clauses"`. The proofs are the stored ones, or those in the file `results`. `progress` is given
    the numbers of proofs done and to do in all.
    """
    path, count = Path(output), 0
    if view not in VIEWS:
        raise Error(f"the view must be lemmas or clauses, not `{view}`")
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise Error(f"the name {path} must end in .jsonl or .parquet")
    if write is _write_parquet:
        require("parquet", "pyarrow")
    proofs = _proofs(database, split, None if results is None else Path(results))

    def groups(library: _core.Library) -> Iterator[_Rows]:
        nonlocal count
        for start in range(0, len(proofs), _GROUP):
            rows = _rows(database, library, proofs[start : start + _GROUP], view)
            count += len(rows)
            yield rows
            if progress is not None:
                progress(min(start + _GROUP, len(proofs)), len(proofs))

    with creating(path) as file:
        write(file, groups(_library(database, view)))
    return count


def _proofs(database: Database, split: str, results: Path | None) -> _Proofs:
    """The theorems in file order, each with the text of its proof unless that is the stored one."""
    labels = [each for each in database.theorems(split) if not database._core.why_left_out(each)]
    if results is None:
        return [(label, None) for label in labels]
    wanted, found = set(labels), dict[str, str]()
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


def _rows(database: Database, library: _core.Library, proofs: _Proofs, view: str) -> _Rows:
    rows: _Rows = []
    by_proof = library.rows(proofs, view == "clauses", database.threads)
    for (label, _), decisions in zip(proofs, by_proof, strict=True):
        shared = {"format": FORMAT, "theorem": label, "hypotheses": database._given(label)}
        rows += (shared | {"depth": at, "goal": goal, "move": move} for at, goal, move in decisions)
    return rows


def _write_json_lines(file: BinaryIO, groups: Iterable[_Rows]) -> None:
    for rows in groups:
        file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def _write_parquet(file: BinaryIO, groups: Iterable[_Rows]) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    number, text = pa.int32(), pa.string()
    columns = {"format": number, "theorem": text, "hypotheses": pa.list_(text), "depth": number}
    schema = pa.schema(columns | {"goal": text, "move": text})
    with ParquetWriter(file, schema, compression="zstd") as writer:
        for rows in filter(None, groups):
            writer.write_table(pa.Table.from_pylist(rows, schema))


_WRITERS = {".jsonl": _write_json_lines, ".parquet": _write_parquet}
