"""One version of a worksheet."""

import re
from codecs import BOM_UTF8
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mmcore import _core
from mmcore.database.disjoint import statements_for
from mmcore.database.proofs import by_author
from mmcore.database.rewrite import check_unprotected, refuse, rewritten
from mmcore.database.wrapping import WIDTH
from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.cause import cause_from_core
from mmcore.proving.engine import IsCancelled
from mmcore.proving.result import verdict
from mmcore.proving.worksheet_theorem import theorem_of
from mmcore.service.documents.snapshot import Attempt, Fault, Snapshot, Target
from mmcore.service.documents.text import Edit, Text
from mmcore.service.loading import Loaded

# The items that say which theorem is meant and what it may assume, with their continuation lines.
_STATING = re.compile(rb"^(?:\$[^=.]|!?h).*(?:\n[ \t].*)*", re.M)
# The start of a step, such as `3:1,2:syl `.
_PREFIX = re.compile(r"^(?P<name>[^\s:]+):(?P<premises>[^\s:]*):(?P<lemma>\S*) *", re.M)
_UNKNOWN = re.compile(r"&[A-Z]\d+")


class WorksheetStep(NamedTuple):
    name: str
    start: int
    end: int
    formula: str
    is_open: bool


class WorksheetSnapshot(Snapshot):
    loaded: Loaded

    def __init__(self, path: Path, text: Text, loaded: Loaded) -> None:
        self.path = path
        self.text = text
        self.loaded = loaded
        self.stamps = {}
        # Spaces keep every offset.
        data = b"   " + text.data[3:] if text.data.startswith(BOM_UTF8) else text.data
        self._sheet, steps, faults = _core.Worksheet.check(
            loaded.database._core, path, data.decode()
        )
        self.steps = [WorksheetStep(*step) for step in steps]
        placed = {Fault.of(it) if it.path == path else Fault(0, 0, it.message) for it in faults}
        self.faults = sorted(placed, key=lambda fault: (fault.start, fault.end, fault.message))
        self.targets = self._targets()

    def _targets(self) -> list[Target]:
        data = self.text.data
        facts = [(step.name, step.formula) for step in self.steps]
        stating = b" ".join(_STATING.findall(data)).split()
        theorem = *stating, *(step.formula for step in self.steps if step.name == "qed")
        targets = []
        for number, step in enumerate(self.steps):
            has_fault = any(step.start <= fault.start <= step.end for fault in self.faults)
            if step.is_open and not has_fault and not _UNKNOWN.fullmatch(step.formula):
                key = theorem, step.name, data[step.start : step.end], step.formula
                targets.append(
                    Target(step.name, step.start, step.end, key, frozenset(facts[:number]))
                )
        return targets

    @property
    def is_finished(self) -> bool:
        """Whether nothing is open or wrong, so that the kernel should accept its steps."""
        return (
            self._sheet is not None and not self.faults and not any(s.is_open for s in self.steps)
        )

    @property
    def has_proof(self) -> bool:
        return self._sheet is not None and self._sheet.proof is not None

    def attempt(self, target: Target, seconds: float, is_cancelled: IsCancelled) -> Attempt:
        assert self._sheet is not None
        job = _core.Job.step(self._sheet, [step.name for step in self.steps].index(target.name))
        outcome = self._run(job, seconds, is_cancelled)
        if outcome.worksheet is None:
            return Attempt(
                seconds, target.facts, None, outcome.reason, cause_from_core(outcome.cause)
            )
        cited = cited_steps(outcome.worksheet)
        rests_on = tuple(label for step in outcome.step_reports for label in step.rests_on)
        facts = frozenset(fact for fact in target.facts if fact[0] in cited)
        return Attempt(seconds, facts, outcome.worksheet, rests_on=rests_on)

    def fix(self, target: Target, attempt: Attempt) -> Edit:
        """Other fixes may have taken the names of its new steps, so they get new ones."""
        proof = attempt.proof or ""
        taken = {step.name for step in self.steps}
        free = (name for number in count(1) if (name := f"d{number}") not in taken)
        old_names = dict.fromkeys(
            found["name"].removeprefix("h") for found in _PREFIX.finditer(proof)
        )
        names = {name: next(free) for name in old_names if name != target.name}

        def renamed(found: re.Match[str]) -> str:
            own = found["name"].removeprefix("h")
            mark = "h" if own != found["name"] else ""
            cited = ",".join(names.get(name, name) for name in found["premises"].split(","))
            prefix = f"{mark}{names.get(own, own)}:{cited}:{found['lemma']} "
            return prefix.ljust(len(found.group()))

        return Edit(target.start, target.end, _PREFIX.sub(renamed, proof))

    def with_all_proved(self, seconds: float, is_cancelled: IsCancelled) -> tuple[bytes, str]:
        outcome = self._fill(seconds, is_cancelled)
        text = (outcome.worksheet or "").encode()
        if self.text.data.startswith(BOM_UTF8):
            text = BOM_UTF8 + text[3:]
        return text, f"{outcome.label} is {verdict(outcome)}"

    def with_disjoint(self, fault: Fault) -> bytes:
        """Each step names one missing pair at a time."""
        snapshot = self
        added: set[tuple[str, str]] = set()
        while pairs := {fault.missing_pair for fault in snapshot.faults if fault.missing_pair}:
            if pairs & added:
                raise Error("a theorem that has a proof keeps its `$d` conditions")
            added |= pairs
            order = list(dict.fromkeys(name for pair in sorted(added) for name in pair))
            statements = statements_for(order, map(frozenset, added), WIDTH)
            lines = "".join(self.text.newline + each.removesuffix(" $.") for each in statements)
            text = self.text.edited(Edit(self.steps[-1].end, self.steps[-1].end, lines))
            snapshot = WorksheetSnapshot(self.path, text, self.loaded)
        return snapshot.text.data

    def database_with_theorem(
        self, author: str | None, seconds: float, is_cancelled: IsCancelled
    ) -> tuple[bytes, str]:
        """The database's root file with this worksheet's theorem, and how far that is proved."""
        outcome = self._fill(seconds, is_cancelled)
        database = self.loaded.database
        assert self._sheet is not None
        theorem = theorem_of(database, self._sheet, outcome)
        news = f"{outcome.label} is {verdict(outcome)}"
        if theorem is None:
            raise Error(news)
        if self.loaded.prover().engine.rules:
            check_unprotected(database._core, [theorem.label])
        return rewritten(database._core, [by_author(theorem, author)], refuse), news

    def completions(self, offset: int) -> tuple[Edit, list[str]]:
        """If `offset` is where a step names its lemma: those bytes, and the lemmas that fit."""
        start, end = self.text.line(offset)
        found = re.match(rb"(?![h*$])[^\s:]*:[^\s:]*:(\S*)", self.text.data[start:end])
        if not found or not found.start(1) <= offset - start <= found.end(1):
            return Edit(offset, offset, ""), []
        label = Edit(start + found.start(1), start + found.end(1), "")
        # A half-typed label may be another lemma's, which must not narrow the choice.
        bare = WorksheetSnapshot(self.path, self.text.edited(label), self.loaded)
        numbers = [at for at, step in enumerate(bare.steps) if step.start == start]
        if bare._sheet is None or not numbers:
            return label, []
        return label, self.loaded.prover().engine.lemmas_for(bare._sheet, numbers[0])

    def _fill(self, seconds: float, is_cancelled: IsCancelled) -> _core.Outcome:
        if self.faults or self._sheet is None:
            line = self.text.position(self.faults[0].start).line + 1
            raise Error(f"first mend line {line}: {self.faults[0].message}")
        return self._run(_core.Job.worksheet(self._sheet), seconds, is_cancelled)

    def _run(self, job: _core.Job, seconds: float, is_cancelled: IsCancelled) -> _core.Outcome:
        assert self._sheet is not None
        prover = self.loaded.prover().until(is_cancelled)
        budget = Budget.of(seconds, None)
        return prover.engine.run_on_worksheet(self._sheet, job, budget)


def cited_steps(text: str) -> set[str]:
    """The names of the steps that some steps of a worksheet cite."""
    names: set[str] = set()
    for found in _PREFIX.finditer(text):
        names.update(found["premises"].split(","))
        # A step that repeats an earlier one has `#` and that one's name in place of a lemma.
        if found["lemma"].startswith("#"):
            names.add(found["lemma"].removeprefix("#"))
    return names
