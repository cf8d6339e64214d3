"""One version of a database."""

import re
import zlib
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.database.editing import Editor
from mmcore.database.proofs import Proof
from mmcore.database.rewrite import refuse, rewritten
from mmcore.database.wrapping import wrapped
from mmcore.errors import Error
from mmcore.proving.engine import IsCancelled
from mmcore.proving.page import numbered_steps
from mmcore.proving.prover import Prover
from mmcore.proving.result import verdict
from mmcore.service.documents.snapshot import Attempt, Fault, Snapshot, Target
from mmcore.service.documents.text import Edit, Text
from mmcore.service.loading import Loaded, MakeProver, stamps_of_included
from mmcore.support.files import same_file

# Where the formulas of a new worksheet start.
_COLUMN = 20
_PROMISE = re.compile(rb"usage\s+['\"][^;$]*;")


class DatabaseSnapshot(Snapshot):
    """It has nothing `loaded` while the text cannot be read as a database."""

    def __init__(self, path: Path, text: Text, threads: int, make_prover: MakeProver) -> None:
        self.stamps = stamps_of_included(path, text.data)
        self._fixes: dict[tuple[Target, Attempt], Edit] = {}
        core, faults = _core.Database.check(path, threads, text.data)
        self.path = path
        self.text = text
        self.loaded = None
        self.targets = []
        self.faults = [
            Fault.of(fault)
            if fault.path in (path, None)
            else Fault(0, 0, f"{fault.path}: {fault.message}")
            for fault in faults
        ]
        if core is not None:
            self.loaded = Loaded(Database._of(core, path, threads), make_prover, {})
            self.targets = self._targets(core)

    def _targets(self, core: _core.Database) -> list[Target]:
        """A theorem's key is a checksum of all that it may use, and of what it must avoid.

        That is the text up to its end, the included files, and the `$j usage` commands.
        """
        targets = []
        checksum = 0
        done = 0
        included = [text for _, text in core.sources()[1:]]
        for text in included + _PROMISE.findall(self.text.data):
            checksum = zlib.crc32(text, checksum)
        for label in core.theorems(open_only=True):
            site = core.site(label)
            if site.file == 0:
                checksum = zlib.crc32(self.text.data[done : site.proof_end], checksum)
                done = site.proof_end
                end = site.proof_end + len("$.")
                targets.append(Target(label, site.label_start, end, (label, checksum)))
        return targets

    @property
    def _database(self) -> Database:
        if self.loaded is None:
            raise Error(f"first mend {self.path.name}: {self.faults[0].message}")
        return self.loaded.database

    def _prover(self, is_cancelled: IsCancelled) -> Prover:
        assert self._database and self.loaded
        return self.loaded.prover().until(is_cancelled)

    def theorem_at(self, offset: int) -> str | None:
        """The theorem whose comment, statement or proof holds this byte."""
        if self.loaded is None:
            return None
        core = self.loaded.database._core
        label = core.statement_at(offset)
        if label is None:
            return None
        site = core.site(label)
        is_theorem = site.proof_end > 0
        return label if is_theorem and offset <= site.proof_end + len("$.") else None

    def attempt(self, target: Target, seconds: float, is_cancelled: IsCancelled) -> Attempt:
        [result] = self._prover(is_cancelled).prove(target.name, time=seconds)
        return Attempt(
            seconds,
            frozenset(),
            result.proof,
            result.reason,
            result.cause,
            disjoint=result.disjoint,
            rests_on=result.rests_on,
        )

    def fix(self, target: Target, attempt: Attempt) -> Edit:
        """What follows the theorem decides where its `$d` pairs go, so no earlier edit will do."""
        if (edit := self._fixes.get((target, attempt))) is None:
            proof = Proof(target.name, attempt.proof or "", attempt.disjoint)
            edit = self.text.edit_to(rewritten(self._database._core, [proof]))
            self._fixes[target, attempt] = edit
        return edit

    def with_all_proved(self, seconds: float, is_cancelled: IsCancelled) -> tuple[bytes, str]:
        labels = [target.name for target in self.targets]
        results = self._prover(is_cancelled).prove(labels, time=seconds)
        news = [f"{sum(result.is_proved for result in results)} of {len(labels)} proved"]
        news += [f"{result.label} is {verdict(result)}" for result in results if result.rests_on]
        return rewritten(self._database._core, results), "; ".join(news)

    def with_disjoint(self, fault: Fault) -> bytes:
        """The kernel names one missing pair at a time."""
        core = self._database._core
        label = self.theorem_at(fault.start) or ""
        old = self.text.data.decode()
        pairs = []
        while fault.missing_pair and fault.missing_pair not in pairs:
            pairs.append(fault.missing_pair)
            editor = Editor(core, old)
            editor.put(label, None, pairs, may_weaken=True)
            new = editor.text().encode()
            remaining = _core.Database(self.path, 1, new).fault_in_proof(label)
            if remaining is None:
                return new
            fault = Fault.of(remaining)
        raise Error(fault.message)

    def with_shorter(
        self, label: str, seconds: float, is_cancelled: IsCancelled
    ) -> tuple[bytes, str]:
        core = self._database._core
        [result] = self._prover(is_cancelled).shorten(label, time=seconds)
        if result.proof is None:
            return self.text.data, f"{label} is unchanged: {result.reason}"
        old, new = (core.proof_size(label, proof) for proof in (None, result.proof))
        return rewritten(core, [result], refuse), f"{label}: {old or 'uncompressed'} -> {new} bytes"

    def worksheet(self, label: str) -> str:
        """The stored proof of a theorem, in mmj2's form."""
        database = self._database
        rows = numbered_steps(database, label, None)
        hypotheses = database.hypotheses(label)
        lines = [f"$( <MM> <PROOF_ASST> THEOREM={label}  LOC_AFTER=?", ""]
        if comment := database.description(label):
            lines += [wrapped(comment, "* ", 2), ""]
        last_number, *_ = rows[-1]
        for number, premises, cited, formula in rows:
            if cited in hypotheses:
                name = f"h{number}"
            elif number == last_number:
                name = "qed"
            else:
                name = str(number)
            prefix = f"{name}:{premises}:{cited} ".ljust(_COLUMN)
            lines.append(wrapped(formula, prefix, _COLUMN + 3))
        return "\n".join([*lines, "", "$)", ""])


class PartSnapshot(DatabaseSnapshot):
    """A file that the loaded database includes. It is checked as part of that, once it is saved."""

    def __init__(self, path: Path, text: Text, whole: Loaded) -> None:
        self.path = path
        self.text = text
        self.loaded = whole
        self.faults = []
        self.targets = []
        self.stamps = {}
        if any(same_file(file, path) and data == text.data for file, data in whole.sources):
            (root, data), threads = whole.sources[0], whole.database.threads
            _, faults = _core.Database.check(root, threads, data)
            self.faults = [Fault.of(it) for it in faults if it.path and same_file(it.path, path)]

    def theorem_at(self, offset: int) -> None:
        return None
