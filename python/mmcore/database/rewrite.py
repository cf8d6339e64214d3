"""Puts new proofs into the text of a database, and has the kernel check them there.

Every way of writing goes through `rewritten`, which replaces a complete proof only by a better one.
"""

import warnings
from collections.abc import Callable, Iterable

from mmcore import _core
from mmcore.database.disjoint import declared_pairs, unused_pairs
from mmcore.database.editing import Editor
from mmcore.database.insertion import with_theorem
from mmcore.database.proofs import NewProof, NewTheorem, Restated, Strengthened
from mmcore.database.pruning import Pruner
from mmcore.database.stored import StoredProofs, same_proof
from mmcore.errors import DatabaseError, Error


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=1)


def refuse(message: str) -> None:
    raise Error(message)


def check_in_root_file(database: _core.Database, labels: Iterable[str]) -> None:
    """Refuse theorems that stand in an included file, which is never rewritten."""
    for label in labels:
        if file := database.site(label).file:
            path = database.path(file)
            raise Error(f"cannot write a proof of `{label}`: it is in the included file {path}")


def check_unprotected(database: _core.Database, labels: Iterable[str]) -> None:
    """Refuse to write over a complete proof whose comment discourages changing it."""
    for label in labels:
        is_stored = database.number(label) is not None
        if is_stored and database.is_protected(label) and not database.is_open(label):
            raise Error(f"changing the proof of `{label}` is discouraged; see --no-rules")


def rewritten(
    database: _core.Database, results: Iterable[NewProof], on_kept: Callable[[str], object] = warn
) -> bytes:
    """The root file with the proofs of `results`. The kernel checks each as written.

    `on_kept` is told of each theorem that keeps its stored proof, because that is no worse.
    """
    proved = {result.label: result for result in results if result.proof is not None}
    for theorem in proved.values():
        if isinstance(theorem, NewTheorem):
            database = _core.Database(database.path(), 1, with_theorem(database, theorem))
    check_in_root_file(database, proved)
    stored = StoredProofs(database)
    for label, result in list(proved.items()):
        if stored.is_complete(label) and (drawback := _drawback(stored, result)):
            on_kept(f"`{label}` keeps its complete proof: {drawback}")
            del proved[label]

    path, old = database.path(), database.text()
    if not proved:
        return old
    labels = sorted(proved, key=lambda label: database.site(label).label_start)
    editor = Editor(database, old.decode("ascii"))
    for label in labels:
        result, proof = proved[label], proved[label].proof or ""
        if not (isinstance(result, Strengthened) and same_proof(proof, stored.text(label))):
            may_weaken = isinstance(result, Restated) and "?" in stored.text(label)
            editor.put(label, proof, result.disjoint, may_weaken)
    new = editor.text().encode()

    written = _core.Database(path, 1, new)
    for label in labels:
        if not written.verify_one(label):
            raise DatabaseError(f"the new proof of `{label}` holds a `?`")
    new, written = _pruned(stored, written, proved)
    _warn_of_discouraged(stored, StoredProofs(written), labels)
    return new


def _warn_of_discouraged(before: StoredProofs, after: StoredProofs, labels: list[str]) -> None:
    """Tell of each change that set.mm's file `discouraged` records."""
    for label in labels:
        old = _core.discouraged_lemmas(before.database, label)
        new = _core.discouraged_lemmas(after.database, label)
        changes = [f"now uses the discouraged `{each}`" for each in new if each not in old]
        changes += [f"no longer uses the discouraged `{each}`" for each in old if each not in new]
        is_protected = before.database.is_protected(label)
        if is_protected and not same_proof(before.text(label), after.text(label)):
            changes.append("has a new proof, although modifying it is discouraged")
        if changes:
            advice = "if the database has a `discouraged` file, as set.mm does, make it again"
            warnings.warn(f"`{label}` {' and '.join(changes)}; {advice}", stacklevel=3)


def _drawback(stored: StoredProofs, result: NewProof) -> str | None:
    """Why a proof is no better than the complete one that is stored, unless it is that very one."""
    label, proof = result.label, result.proof or ""
    if same_proof(proof, stored.text(label)):
        return None
    stored.database.axioms(label, proof)  # This refuses a text that is no proof.
    return stored.database.drawback(label, proof)


def _pruned(
    stored: StoredProofs, written: _core.Database, proved: dict[str, NewProof]
) -> tuple[bytes, _core.Database]:
    """`written` without the `$d` pairs that the new proofs do not need, and its text.

    A theorem whose proof was open keeps its pairs, since its author may have plans for them.
    """
    database = stored.database
    path, text = written.path(), written.text()
    replaced = [label for label in proved if not database.is_open(label)]
    replaced = [label for label in replaced if written.disjoint_groups(label)]
    if not replaced:
        return text, written
    mandatory = {label for label in replaced if isinstance(proved[label], Strengthened)}
    proofs = {label: result.proof or "" for label, result in proved.items()}
    pruner = Pruner(database, written, proofs)
    if (new := pruner.text(replaced, mandatory).encode()) != text:
        text = new
        written = _core.Database(path, 1, new)
    for label in pruner.affected:
        written.verify_one(label)
    for label in sorted(mandatory, key=lambda label: database.site(label).label_start):
        if kept := unused_pairs(database, label, proofs[label]) & declared_pairs(written, label):
            pairs = " ".join(sorted(f"$d {' '.join(sorted(pair))} $." for pair in kept))
            message = f"`{label}` keeps {pairs}, which it shares with other statements"
            warnings.warn(message, stacklevel=2)
    return text, written
