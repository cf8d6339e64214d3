"""Writes the rows of a data set as JSON Lines or as Parquet."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from mmcore.errors import Error
from mmcore.support.extras import require
from mmcore.support.files import creating

Rows = list[dict[str, object]]
Columns = Mapping[str, object]
"""By name, the type of each column: `int`, `str`, `list[str]` or `list[list[str]]`."""


def check_name(path: Path) -> None:
    """Refuse a file that `write_table` could not write, before the work on its rows begins."""
    if path.suffix.lower() not in (".jsonl", ".parquet"):
        raise Error(f"the name {path} must end in .jsonl or .parquet")
    if path.suffix.lower() == ".parquet":
        require("parquet", "pyarrow")


def write_table(path: Path, columns: Columns, groups: Iterable[Rows]) -> None:
    """Write a new file, one group of rows at a time."""
    with creating(path) as file:
        if path.suffix.lower() == ".parquet":
            _write_parquet(file, columns, groups)
            return
        for rows in groups:
            file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def _write_parquet(file: BinaryIO, columns: Columns, groups: Iterable[Rows]) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types: dict[object, object] = {
        int: pa.int32(),
        str: pa.string(),
        list[str]: pa.list_(pa.string()),
        list[list[str]]: pa.list_(pa.list_(pa.string())),
    }
    schema = pa.schema({name: types[kind] for name, kind in columns.items()})
    with ParquetWriter(file, schema, compression="zstd") as writer:
        for rows in filter(None, groups):
            writer.write_table(pa.Table.from_pylist(rows, schema))
