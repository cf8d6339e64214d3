"""Saves a database with new proofs, without losing them or anything that its user wrote.

A search is long, so its file may have changed by the time it ends. The proofs then go into the
file as it is now, and those that cannot are set aside in a new file.
"""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import NoReturn

from mmcore import _core
from mmcore.database.proofs import NewProof, NewTheorem, Proof
from mmcore.database.rewrite import check_in_root_file, rewritten, warn
from mmcore.database.stored import StoredProofs, same_proof
from mmcore.errors import DatabaseError, Error
from mmcore.support.files import check_output, holds, same_file, write_beside
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.locks import replace_if_unchanged, update

# Finding the proofs that an edit broke may read the database this many times.
MAX_READINGS = 100
# The most theorems that a message names.
LISTED = 10


class SetAside(Error):
    """Some work could not go where it should. The message says where it is instead."""


def check_destination(database: _core.Database, path: Path, adding: Collection[str] = ()) -> bytes:
    """Refuse `path` unless it is the database's own file, new, empty, or an earlier output.

    An earlier output is known by this: it has theorems, and the database has all of its labels,
    but for the new theorems that the run is `adding` and their hypotheses.
    Returns what the file holds.
    """
    (root, text), *included = database.sources()
    old = check_output(path, [source for source, _ in included])
    if old in (b"", text) or same_file(path, root):
        return old
    refusal = f"will not replace {path}: it is not a version of {root}"
    try:
        other = _core.Database(root, 1, old)
    except DatabaseError:
        raise Error(refusal) from None
    if not other.theorems(open_only=False):
        raise Error(refusal)
    added = [label for label in adding if other.number(label) is not None]
    added += [each for label in added for each in other.hypotheses(label, floating=False)]
    for label in other.labels():
        if database.number(label) is None and label not in added:
            raise Error(f"{refusal}, which has no statement `{label}`")
    return old


def save_proofs(
    database: _core.Database,
    path: Path,
    proofs: Iterable[NewProof],
    *,
    saved: dict[str, str] | None = None,
    checked: bytes | None = None,
) -> None:
    """Write the root file to `path`, with `proofs` in place of the stored ones.

    `saved` collects the proofs that went into the root file itself. Given to a later call, it
    lets that one replace them, where it would take them for someone else's edits.

    `checked` is what `check_destination` returned before the search. Another file than the root
    is replaced if it still holds that, but keeps its complete proofs. If it has changed, the
    proofs are merged into it.
    """
    is_own = same_file(path, database.path())
    with deferred_interrupt():
        proved = list({each.label: each for each in proofs if each.proof is not None}.values())
        adding = {each.label for each in proved if isinstance(each, NewTheorem)}
        check_in_root_file(database, (each.label for each in proved if each.label not in adding))
        if not is_own:
            old = check_destination(database, path, adding) if checked is None else checked
            if _replace_output(database, path, old, proved):
                return
        if proved:
            known = saved if is_own and saved is not None else {}
            _Merge(StoredProofs(database), path, proved, known).save()


def _replace_output(
    database: _core.Database, path: Path, old: bytes, proofs: list[NewProof]
) -> bool:
    """Replace the earlier output `old`, unless `path` no longer holds that.

    The complete proofs that it has and the database lacks go into the new one. If some do not fit
    any more, it is kept under another name.
    """
    root, text = database.path(), database.text()
    if old in (b"", text):
        return replace_if_unchanged(path, old, rewritten(database, proofs))
    earlier, stored = StoredProofs(_core.Database(root, 1, old)), StoredProofs(database)
    carried, lost = list[NewProof](), list[str]()
    for label in earlier.database.theorems(open_only=False):
        proof = earlier.text(label)
        is_known = label in stored.labels
        if (is_known and same_proof(proof, stored.text(label))) or not earlier.is_complete(label):
            continue
        if is_known and earlier.statement(label) == stored.statement(label):
            with_dummies, _ = _core.needed_pairs(earlier.database, label, None) or ([], [])
            carried.append(Proof(label, proof, tuple(with_dummies)))
        else:
            lost.append(label)
    merged, failures = _with_those_that_check(database, carried, on_kept=lambda _: None)
    with_carried = database if merged == text else _core.Database(root, 1, merged)
    new = rewritten(with_carried, proofs)
    if lost := [*lost, *failures]:
        written = StoredProofs(_core.Database(root, 1, new))
        lost = [
            each for each in lost if each not in written.labels or not written.is_complete(each)
        ]
    if lost and holds(path, old):
        place = write_beside(path, "earlier", old)
        warn(f"{path} is kept as {place}, since its proof of `{lost[0]}` no longer fits")
    return replace_if_unchanged(path, old, new)


def set_aside(
    database: _core.Database, path: Path, proofs: list[NewProof], problem: str
) -> NoReturn:
    """Put `proofs` into a new file beside `path`, and raise an error that says so."""
    try:
        place = write_beside(path, "proofs", rewritten(database, proofs))
        kind = "a copy of the database as it was read"
    except Error:
        # There is no room for a copy, or its included files have changed.
        listing = "".join(map(_listed, proofs))
        try:
            place = write_beside(path.with_suffix(".txt"), "proofs", listing.encode())
        except Error as error:
            raise SetAside(f"{problem}\n{error}, so here are the proofs:\n{listing}") from error
        kind = "as a list"
    raise SetAside(f"{problem}\nthe new proofs are in {place}, {kind}")


def _listed(proof: NewProof) -> str:
    pairs = "".join(f"  $d {a} {b} $.\n" for a, b in proof.disjoint)
    return f"{proof.label}\n{pairs}  $= {proof.proof} $.\n"


class _Merge:
    """Puts proofs into a file that may have changed since the database was read."""

    def __init__(
        self, before: StoredProofs, path: Path, proofs: list[NewProof], saved: dict[str, str]
    ) -> None:
        self.before = before
        self.path = path
        self.proofs = proofs
        self.saved = saved
        self.is_edited = True
        self.left_out: dict[str, str] = {}
        """By label, why a proof did not go in."""
        self.overtaken: list[NewProof] = []
        """Those whose theorems someone else has proved meanwhile."""

    def save(self) -> None:
        try:
            update(self.path, self._merged)
        except Error as error:
            if isinstance(error, DatabaseError) and not self.is_edited:
                raise  # The caller gave a wrong proof, which is not worth keeping.
            set_aside(self.before.database, self.path, self.proofs, str(error))
        for proof in self.overtaken:
            warn(
                f"`{proof.label}` was proved in {self.path} meanwhile, and keeps that proof. "
                f"This one was not written: {_listed(proof).rstrip()}"
            )
        skipped = {*self.left_out, *(proof.label for proof in self.overtaken)}
        self.saved.update((p.label, p.proof or "") for p in self.proofs if p.label not in skipped)
        if self.left_out:
            reasons = [f"\n  {label}: {reason}" for label, reason in self.left_out.items()]
            problem = (
                f"{self.path} has changed since it was read, and {len(reasons):,} of "
                f"{len(self.proofs):,} new proofs did not go in:{''.join(reasons[:LISTED])}"
            )
            set_aside(self.before.database, self.path, self.proofs, problem)

    def _merged(self, text: bytes) -> bytes:
        """`text`, which the file holds now, with the proofs that can go into it."""
        self.left_out = {}
        self.overtaken = []
        (root, original), *included = self.before.database.sources()
        self.is_edited = text != original or not all(holds(*source) for source in included)
        if not self.is_edited:
            return rewritten(self.before.database, self.proofs)
        try:
            now = StoredProofs(_core.Database(root, 1, text))
        except DatabaseError as error:
            problem = f"{self.path} has changed since it was read, and now has an error"
            raise Error(f"{problem}: {error}") from error
        fitting: list[NewProof] = []
        for proof in self.proofs:
            if isinstance(proof, NewTheorem):
                fitting.append(proof)
            elif reason := self._conflict(now, proof):
                self.left_out[proof.label] = reason
            elif not self._is_proof_edited(now, proof.label):
                fitting.append(proof)
            elif not same_proof(now.text(proof.label), proof.proof or ""):
                self.overtaken.append(proof)
        text, failures = _with_those_that_check(now.database, fitting, warn)
        self.left_out |= failures
        return text

    def _conflict(self, now: StoredProofs, proof: NewProof) -> str | None:
        """What in the edited file stands against a proof, short of the kernel's check."""
        before = self.before
        label = proof.label
        text = proof.proof or ""
        if label not in now.labels or not now.text(label) or now.database.site(label).file:
            return "it is no longer a theorem of this file"
        if now.statement(label) != before.statement(label):
            return "its statement has changed"
        if self._is_proof_edited(now, label):
            return None if now.is_complete(label) else "its proof has been edited"
        if now.database.is_protected(label) and not before.database.is_protected(label):
            return "changing its proof is now discouraged"
        lemma = now.unproved_lemma(text)
        if lemma and (now.is_complete(label) or not before.unproved_lemma(text)):
            return f"the new proof rests on `{lemma}`, which is not proved"
        return None

    def _is_proof_edited(self, now: StoredProofs, label: str) -> bool:
        known = self.before.text(label), self.saved.get(label, "")
        return not any(same_proof(now.text(label), text) for text in known)


def _with_those_that_check(
    database: _core.Database, proofs: list[NewProof], on_kept: Callable[[str], object]
) -> tuple[bytes, dict[str, str]]:
    """The text with the proofs that the kernel still accepts, which halving finds.

    It also returns, by label, why each of the others did not go in.
    """
    good: list[NewProof] = []
    failures: dict[str, str] = {}
    text = database.text()
    groups = [proofs] if proofs else []
    for _ in range(MAX_READINGS):
        if not groups:
            break
        group = groups.pop()
        try:
            text = rewritten(database, good + group, on_kept)
            good += group
        except Error as error:
            if half := len(group) // 2:
                groups += [group[half:], group[:half]]
            else:
                cause = str(error).partition("\n")[0]
                failures[group[0].label] = f"the new proof no longer checks: {cause}"
    for group in groups:
        for proof in group:
            failures[proof.label] = "too many of the new proofs no longer check"
    return text, failures
