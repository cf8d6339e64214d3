"""One version of a database in the editor."""

import zlib
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.database.editing import Editor
from mmcore.database.rewrite import rewritten
from mmcore.database.wrapping import wrapped
from mmcore.editor.loading import Loaded, MakeProver
from mmcore.editor.navigation import comment_of
from mmcore.editor.snapshot import Attempt, Fault, IsCancelled, Snapshot, Target, missing_pair
from mmcore.editor.text import Edit, Text
from mmcore.errors import DatabaseError, Error
from mmcore.proving.page import numbered_steps
from mmcore.proving.prover import Prover
from mmcore.support.files import same_file

# Where the formulas of a new worksheet start.
_COLUMN = 20


class DatabaseSnapshot(Snapshot):
    """It has nothing `loaded` while the text cannot be read as a database."""

    def __init__(self, path: Path, text: Text, threads: int, make_prover: MakeProver) -> None:
        core, faults = _core.Database.check(path, threads, text.data)
        self.path, self.text, self.loaded, self.targets = path, text, None, []
        self.faults = [
            Fault(start, end, message)
            if file in (path, None)
            else Fault(0, 0, f"{file}: {message}")
            for file, start, end, message in faults
        ]
        if core is not None:
            self.loaded = Loaded(Database._of(core, path, threads), make_prover, {})
            self.targets = self._targets(core)

    def _targets(self, core: _core.Database) -> list[Target]:
        """A theorem's key is a checksum of the text up to its end, which is all that it may use."""
        targets, checksum, done = [], 0, 0
        for label in core.theorems(open_only=True):
            file, _, start, _, end = core.site(label)
            if file == 0:
                checksum, done = zlib.crc32(self.text.data[done:end], checksum), end
                targets.append(Target(label, start, end + len("$."), (label, checksum)))
        return targets

    @property
    def _database(self) -> Database:
        if self.loaded is None:
            raise Error(f"first mend {self.path.name}: {self.faults[0].message}")
        return self.loaded.database

    def _prover(self, is_cancelled: IsCancelled) -> Prover:
        assert self._database and self.loaded
        return self.loaded.prover()._until(is_cancelled)

    def theorem_at(self, offset: int) -> str | None:
        """The theorem whose comment, statement or proof holds this byte."""
        core = self.loaded and self.loaded.database._core
        label = core and core.statement_at(offset)
        return label if core and label and offset <= core.site(label)[4] + len("$.") > 2 else None

    def attempt(self, target: Target, seconds: float, is_cancelled: IsCancelled) -> Attempt:
        [result] = self._prover(is_cancelled).prove(target.name, time=seconds)
        if result.proof is None:
            return Attempt(seconds, frozenset(), None, result.reason)
        edit = self.text.edit_to(rewritten(self._database._core, [result]))
        # The edit must not reach beyond the theorem, whose key says nothing of what follows.
        after = self.text.data[target.end : edit.end].decode()
        if edit.text.endswith(after):
            edit = Edit(edit.start, edit.end - len(after), edit.text.removesuffix(after))
        return Attempt(seconds, frozenset(), edit)

    def fix(self, target: Target, proof: Edit) -> Edit:
        return proof

    def with_all_proved(self, seconds: float, is_cancelled: IsCancelled) -> tuple[bytes, str]:
        labels = [target.name for target in self.targets]
        results = self._prover(is_cancelled).prove(labels, time=seconds)
        proved = sum(result.proof is not None for result in results)
        return rewritten(self._database._core, results), f"{proved} of {len(labels)} proved"

    def with_disjoint(self, fault: Fault) -> bytes:
        """The kernel names one missing pair at a time."""
        core, label = self._database._core, self.theorem_at(fault.start) or ""
        old, pairs, message = self.text.data.decode(), [], fault.message
        while (pair := missing_pair(message)) and pair not in pairs:
            pairs.append(pair)
            editor = Editor(core, old, may_weaken=True)
            editor.put(label, None, pairs)
            new = editor.text().encode()
            try:
                _core.Database(self.path, 1, new).verify_one(label)
                return new
            except DatabaseError as error:
                message = str(error)
        raise Error(message)

    def with_shorter(
        self, label: str, seconds: float, is_cancelled: IsCancelled
    ) -> tuple[bytes, str]:
        [result], core = (
            self._prover(is_cancelled).shorten(label, time=seconds),
            self._database._core,
        )
        if result.proof is None:
            return self.text.data, f"{label} is unchanged: {result.reason}"
        old, new = (core.proof_size(label, proof) for proof in (None, result.proof))
        return rewritten(core, [result]), f"{label}: {old or 'uncompressed'} -> {new} bytes"

    def worksheet(self, label: str) -> str:
        """The stored proof of a theorem, in mmj2's form."""
        database = self._database
        rows, hypotheses = numbered_steps(database, label, None), database.hypotheses(label)
        lines = [f"$( <MM> <PROOF_ASST> THEOREM={label}  LOC_AFTER=?", ""]
        if comment := comment_of(database, label):
            lines += [wrapped(comment, "* ", 2), ""]
        for number, premises, cited, formula in rows:
            name = (
                f"h{number}" if cited in hypotheses else "qed" if number == rows[-1][0] else number
            )
            prefix = f"{name}:{premises}:{cited} ".ljust(_COLUMN)
            lines.append(wrapped(formula, prefix, _COLUMN + 3))
        return "\n".join([*lines, "", "$)", ""])


class PartSnapshot(DatabaseSnapshot):
    """A file that the loaded database includes. It is checked as part of that, once it is saved."""

    def __init__(self, path: Path, text: Text, whole: Loaded) -> None:
        self.path, self.text, self.loaded, self.faults, self.targets = path, text, whole, [], []
        if any(same_file(file, path) and data == text.data for file, data in whole.sources):
            (root, data), threads = whole.sources[0], whole.database.threads
            faults = _core.Database.check(root, threads, data)[1]
            self.faults = [
                Fault(*each[1:]) for each in faults if each[0] and same_file(each[0], path)
            ]

    def theorem_at(self, offset: int) -> None:
        return None
