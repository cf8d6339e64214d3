"""Puts new proofs into the text of a database, and has the kernel check them there."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from mmcore import _core
from mmcore.database.disjoint import declared_pairs, unused_pairs
from mmcore.database.editing import Editor
from mmcore.database.pruning import Pruner
from mmcore.errors import DatabaseError, Error


class NewProof(Protocol):
    """The part of a `Result` that is written into a database."""

    @property
    def label(self) -> str: ...
    @property
    def proof(self) -> str | None: ...
    @property
    def disjoint(self) -> tuple[tuple[str, str], ...]: ...


@dataclass(frozen=True)
class Strengthened:
    """A proof whose theorem is to lose the mandatory `$d` pairs that it does not use."""

    label: str
    proof: str
    disjoint: tuple[tuple[str, str], ...]


def check_in_root_file(database: _core.Database, labels: Iterable[str]) -> None:
    """Refuse theorems that stand in an included file, which is never rewritten."""
    for label in labels:
        if file := database.site(label)[0]:
            path = database.sources()[file][0]
            raise Error(f"cannot write a proof of `{label}`: it is in the included file {path}")


def rewritten(
    database: _core.Database, results: Iterable[NewProof], *, may_weaken: bool = False
) -> bytes:
    """The root file with the proofs of `results`. The kernel checks each as written."""
    proved = {result.label: result for result in results if result.proof is not None}
    check_in_root_file(database, proved)
    path, old = database.sources()[0]
    labels = sorted(proved, key=database.site)
    editor = Editor(database, old.decode("ascii"), may_weaken)
    for label in labels:
        proof = proved[label].proof or ""
        is_stored = "".join(proof.split()).encode() == _proof(database, old, label)
        if not (is_stored and isinstance(proved[label], Strengthened)):
            editor.put(label, proof, proved[label].disjoint)
    new = editor.text().encode()

    written = _core.Database(path, 1, new)
    for label in labels:
        if not written.verify_one(label):
            raise DatabaseError(f"the new proof of `{label}` holds a `?`")
    new, written = _pruned(database, written, proved)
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


def _pruned(
    database: _core.Database, written: _core.Database, proved: dict[str, NewProof]
) -> tuple[bytes, _core.Database]:
    """`written` without the `$d` pairs that the new proofs do not need, and its text.

    A theorem whose proof was open keeps its pairs, since its author may have plans for them.
    """
    (path, old), text = database.sources()[0], written.sources()[0][1]
    replaced = [label for label in proved if b"?" not in _proof(database, old, label)]
    replaced = [label for label in replaced if written.disjoint_groups(label)]
    if not replaced:
        return text, written
    mandatory = {label for label in replaced if isinstance(proved[label], Strengthened)}
    proofs = {label: result.proof or "" for label, result in proved.items()}
    pruner = Pruner(database, written, proofs)
    if (new := pruner.text(replaced, mandatory).encode()) != text:
        text, written = new, _core.Database(path, 1, new)
    for label in pruner.affected:
        written.verify_one(label)
    for label in sorted(mandatory, key=database.site):
        if kept := unused_pairs(database, label, proofs[label]) & declared_pairs(written, label):
            pairs = " ".join(sorted(f"$d {' '.join(sorted(pair))} $." for pair in kept))
            message = f"`{label}` keeps {pairs}, which it shares with other statements"
            warnings.warn(message, stacklevel=2)
    return text, written


def _proof(database: _core.Database, text: bytes, label: str) -> bytes:
    """A stored proof without its white space."""
    *_, start, end = database.site(label)
    return b"".join(text[start:end].split())
