"""Puts new proofs into the text of a database, and leaves every other byte as it was."""

import re
from collections.abc import Iterable
from typing import Protocol

from mmcore import _core
from mmcore.errors import DatabaseError, Error

_BLOCK_ENDS = re.compile(r"\s*\$\}")


class NewProof(Protocol):
    """The part of a `Result` that is written into a database."""

    @property
    def label(self) -> str: ...
    @property
    def proof(self) -> str | None: ...
    @property
    def disjoint(self) -> tuple[tuple[str, str], ...]: ...


def check_in_root_file(database: _core.Database, labels: Iterable[str]) -> None:
    """Refuse theorems that stand in an included file, which is never rewritten."""
    for label in labels:
        if file := database.site(label)[0]:
            path = database.sources()[file][0]
            raise Error(f"cannot write a proof of `{label}`: it is in the included file {path}")


def rewritten(database: _core.Database, results: Iterable[NewProof]) -> bytes:
    """The root file with the proofs of `results`. The kernel checks each as written."""
    proved = {result.label: result for result in results if result.proof is not None}
    check_in_root_file(database, proved)
    path, raw = database.sources()[0]
    text = raw.decode("ascii")
    newline = "\r\n" if "\r\n" in text else "\n"
    pieces, copied = [], 0
    for label in sorted(proved, key=database.site):
        _, lead, at, start, end = database.site(label)
        line = text[text.rfind("\n", 0, at) + 1 : at]
        indent = line[: len(line) - len(line.lstrip())]
        declared = database.disjoint_groups(label)
        missing = [
            f"$d {a} {b} $."
            for a, b in proved[label].disjoint
            if not any(a in group and b in group for group in declared)
        ]
        done = end + len("$.")
        # The new pairs must not bind later statements, so a block has to end after the theorem.
        needs_block = missing and not _BLOCK_ENDS.match(text, done)
        opening = ["${", *missing] if needs_block else missing
        lines = _core.layout(proved[label].proof or "", len(indent.expandtabs()) + 2)
        pieces += [
            text[copied:lead],
            *(f"{line}{newline}{indent}" for line in opening),
            text[lead:start],
            *(f"{newline}{line}" for line in lines),
            f"{newline}{indent}$}}" if needs_block else "",
        ]
        copied = done
    content = "".join([*pieces, text[copied:]]).encode()

    written = _core.Database(path, 1, content)
    for label in proved:
        if not written.verify_one(label):
            raise DatabaseError(f"the new proof of `{label}` holds a `?`")
    return content
