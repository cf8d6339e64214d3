"""Puts new proofs into the text of a database, and has the kernel check them there."""

import warnings
from collections.abc import Iterable
from typing import Protocol

from mmcore import _core
from mmcore.database.editing import Editor
from mmcore.errors import DatabaseError, Error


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
    path, old = database.sources()[0]
    labels = sorted(proved, key=database.site)
    editor = Editor(database, old.decode("ascii"))
    for label in labels:
        editor.put(label, proved[label].proof or "", proved[label].disjoint)
    new = editor.text().encode()

    written = _core.Database(path, 1, new)
    for label in labels:
        if not written.verify_one(label):
            raise DatabaseError(f"the new proof of `{label}` holds a `?`")
    for label in labels:
        before, after = (_core.discouraged_lemmas(each, label) for each in (database, written))
        changes = [f"now uses the discouraged `{each}`" for each in after if each not in before]
        changes += [
            f"no longer uses the discouraged `{each}`" for each in before if each not in after
        ]
        if database.is_protected(label) and _proof(database, old, label) != _proof(
            written, new, label
        ):
            changes.append("has a new proof, although modifying it is discouraged")
        if changes:
            advice = "if the database has a `discouraged` file, as set.mm does, make it again"
            warnings.warn(f"`{label}` {' and '.join(changes)}; {advice}", stacklevel=2)
    return new


def _proof(database: _core.Database, text: bytes, label: str) -> bytes:
    """A stored proof without its white space."""
    *_, start, end = database.site(label)
    return b"".join(text[start:end].split())
