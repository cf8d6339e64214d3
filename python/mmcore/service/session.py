"""A loaded database with the theorems that have been proved on it, and are not in its file yet."""

import re
import threading
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.database.proofs import NewProof, NewTheorem, Proof, by_author
from mmcore.database.rewrite import check_in_root_file, check_unprotected, refuse, rewritten
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.engine import IsCancelled
from mmcore.proving.prover import Prover
from mmcore.proving.result import Result
from mmcore.proving.sketch_file import SketchFile
from mmcore.proving.sketch_proving import ProvedSketch, SketchRun
from mmcore.service.loading import Loaded, MakeProver

_WORD = re.compile(r"[\w.-]+")
_THEOREM = re.compile(r"^\s*theorem\s+(\S+)", re.M)


@dataclass(frozen=True)
class CheckedSketch:
    sketch: ProvedSketch
    refusals: dict[str, str]
    """By label: why a theorem that is proved has not been kept."""


@dataclass(frozen=True)
class _Extension:
    """A prover on a copy of `loaded` into which `theorems` are written."""

    loaded: Loaded
    theorems: list[NewProof]
    prover: Prover

    def is_of(self, loaded: Loaded, theorems: list[NewProof]) -> bool:
        return self.loaded is loaded and self.theorems == theorems


class _Sequel(SketchFile):
    """A sketch whose new theorems follow the statement `last`, unless they name another place.

    set.mm's rules let a theorem cite those of its own mathbox only, so it has to join them there.
    """

    def __init__(self, database: Database, text: str, last: str | None) -> None:
        self._last = last
        super().__init__(database, Path("<sketch>"), re.sub(r"\r(?!\n)", "\n", text))

    def predecessor(self, theorem: _core.SketchTheorem, added: Collection[str]) -> str | None:
        return super().predecessor(theorem, added) or self._last


class Session:
    """Threads may share it.

    A search cites only what a loaded database holds. So a call that names kept theorems gets a
    prover on a copy with those written in, and all other calls share the prover of the file.
    """

    def __init__(
        self, path: Path, threads: int | None, make_prover: MakeProver, author: str | None = None
    ) -> None:
        self._make_prover = make_prover
        self._author = author
        self._loaded = Loaded.from_disk(path, threads, make_prover)
        self._kept: dict[str, NewProof] = {}
        """Each comes after those that it cites."""
        self._saved: set[str] = set()
        """The new theorems that have gone into the file."""
        self._extended: _Extension | None = None
        # The first guards `_loaded` and `_kept`. The second is held while a copy is loaded.
        self._lock = threading.RLock()
        self._extending = threading.Lock()

    def loaded(self) -> Loaded:
        """The database as its files are now."""
        with self._lock:
            if self._loaded.is_stale():
                old = self._loaded.database
                self._loaded = Loaded.from_disk(old.path, old.threads, self._make_prover)
            return self._loaded

    def kept(self, label: str) -> NewProof | None:
        with self._lock:
            return self._kept.get(label)

    def prover_with(self, labels: Iterable[str]) -> Prover:
        """A prover whose database has the proofs that are kept for any of `labels`."""
        loaded = self.loaded()
        theorems = self._with_lemmas(labels)
        if not theorems:
            return loaded.prover()
        with self._extending:
            if self._extended is None or not self._extended.is_of(loaded, theorems):
                self._extended = None
                text = rewritten(loaded.database._core, map(self._for_copy, theorems), _ignore)
                prover = Prover.around(loaded.prover().engine.on_text(text))
                self._extended = _Extension(loaded, theorems, prover)
            return self._extended.prover

    def _for_copy(self, theorem: NewProof) -> NewProof:
        """A copy needs no description, nor a real author until some theorem is in their mathbox."""
        if not isinstance(theorem, NewTheorem):
            return theorem
        return replace(theorem, description="", author=self._author if self._saved else "an agent")

    def check(
        self,
        text: str,
        seconds: float,
        is_cancelled: IsCancelled,
        on_result: Callable[[Result], object],
        keeps: bool = True,
    ) -> CheckedSketch:
        """Prove a sketch, which may name kept theorems after `using`, and keep its own."""
        own = set(_THEOREM.findall(text))
        words = set(_WORD.findall(text)) - own
        named = self._with_lemmas(word for word in words if self._is_needed(word))
        if clash := own.intersection(theorem.label for theorem in named):
            raise Error(f"this sketch states `{min(clash)}`, and names a theorem that cites it")
        prover = self.prover_with(theorem.label for theorem in named).until(is_cancelled)
        file = _Sequel(prover.database, text, self._mathbox_to_join(prover, words))
        sketch = SketchRun(prover.engine, file, on_result).prove(Budget.of(seconds, None))
        proved = {result.label for result in sketch.results if result.is_proved}
        finished = [theorem for theorem in sketch.theorems if keeps and theorem.label in proved]
        return CheckedSketch(sketch, self._keep(finished, named))

    def _mathbox_to_join(self, prover: Prover, labels: set[str]) -> str | None:
        """The latest of `labels` that was proved here, if it is in a mathbox and that matters."""
        core = prover.database._core
        if not prover.engine.rules or (first := core.number("mathbox")) is None:
            return None
        ours = [it for it in labels if it in self._saved or isinstance(self.kept(it), NewTheorem)]
        number, label = max(((core.number(it) or 0, it) for it in ours), default=(0, None))
        return label if number > first else None

    def shorten(
        self, label: str, seconds: float, is_cancelled: IsCancelled
    ) -> tuple[Prover, Result]:
        """Search for a shorter proof of a stored or a kept theorem, and keep that."""
        used = self._with_lemmas([label])
        prover = self.prover_with([label]).until(is_cancelled)
        [result] = prover.shorten(label, time=seconds)
        if result.proof is not None and result.is_proved:
            with self._lock:
                old = self._kept.get(label)
                if self._with_lemmas([label]) != used:
                    raise Error(f"`{label}` has been proved again meanwhile")
                if isinstance(old, Proof):
                    pairs = tuple(dict.fromkeys([*old.disjoint, *result.disjoint]))
                    self._kept[label] = replace(old, proof=result.proof, disjoint=pairs)
                else:
                    self._kept[label] = Proof(label, result.proof, result.disjoint)
        return prover, result

    def save(self, label: str) -> list[str]:
        """Write a kept theorem into the file, with those that it cites. Return all their labels."""
        with self._lock:
            loaded = self.loaded()
            theorems = self._with_lemmas([label])
            if not theorems:
                raise Error(f"no proof of `{label}` is waiting to be saved: prove it first")
            database = loaded.database
            stored = [it.label for it in theorems if not isinstance(it, NewTheorem)]
            check_in_root_file(database._core, stored)
            if loaded.prover().engine.rules:
                check_unprotected(database._core, stored)
            credited = [by_author(theorem, self._author) for theorem in theorems]
            if stored:
                # `write` would only warn that a stored proof stays because it is no worse.
                rewritten(database._core, credited, refuse)
            database.write(database.path, credited)
            for theorem in theorems:
                del self._kept[theorem.label]
            self._saved |= {it.label for it in theorems if isinstance(it, NewTheorem)}
            return [theorem.label for theorem in theorems]

    def _with_lemmas(self, labels: Iterable[str]) -> list[NewProof]:
        """The kept theorems among `labels` and all that they need, in order."""
        wanted = set(labels)
        with self._lock:
            for theorem in reversed(self._kept.values()):
                if theorem.label in wanted:
                    wanted.update(filter(self._is_needed, _needs(theorem)))
            return [theorem for theorem in self._kept.values() if theorem.label in wanted]

    def _is_needed(self, label: str) -> bool:
        """Whether a proof is kept for `label`, and the file has no complete one."""
        with self._lock:
            theorem = self._kept.get(label)
            database = self._loaded.database
        if theorem is None:
            return False
        return isinstance(theorem, NewTheorem) or label in database.open_theorems()

    def _keep(self, theorems: list[NewProof], used: list[NewProof]) -> dict[str, str]:
        """Keep the theorems of one sketch, which was proved with `used`. Say why any is not."""
        refusals: dict[str, str] = {}
        with self._lock:
            # Another call may have replaced a lemma while this one was searching.
            lost = {it.label for it in used if not _says_the_same(self._kept.get(it.label, it), it)}
            own = {theorem.label for theorem in theorems}
            for theorem in theorems:
                label = theorem.label
                users = self._users(theorem.label)
                if users and _says_the_same(old := self._kept[label], theorem):
                    if isinstance(old, NewTheorem) and isinstance(theorem, NewTheorem):
                        self._kept[label] = replace(old, description=theorem.description)
                    continue
                if missing := _needs(theorem) & (lost | set(refusals)):
                    refusals[label] = f"it rests on another version of `{min(missing)}`"
                elif others := [user for user in users if user not in own]:
                    refusals[label] = f"`{others[0]}` rests on its earlier version: use a new label"
                else:
                    for outdated in label, *users:
                        self._kept.pop(outdated, None)
                    self._kept[label] = theorem
        return refusals

    def _users(self, label: str) -> list[str]:
        """The kept theorems that need the kept theorem `label`, directly or not."""
        needed = [label] if label in self._kept else []
        for theorem in self._kept.values():
            if _needs(theorem).intersection(needed):
                needed.append(theorem.label)
        return needed[1:]


def _ignore(_message: str) -> None:
    """A stored proof that is no worse stays in a copy, and serves as well."""


def _says_the_same(one: NewProof, other: NewProof) -> bool:
    """Whether two proofs for one label are of the same statement."""
    if isinstance(one, NewTheorem) and isinstance(other, NewTheorem):
        return (one.formula, one.hypotheses) == (other.formula, other.hypotheses)
    return isinstance(one, NewTheorem) == isinstance(other, NewTheorem)


def _needs(theorem: NewProof) -> set[str]:
    """The labels that a theorem's proof cites, and the one that gives it its place."""
    cited = set((theorem.proof or "").partition(")")[0].split())
    if isinstance(theorem, NewTheorem) and theorem.after is not None:
        cited.add(theorem.after)
    return cited
