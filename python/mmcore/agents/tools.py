"""The work behind each tool. It blocks, and knows nothing of the protocol."""

import re
import textwrap
from collections.abc import Callable

from mmcore.agents import answers
from mmcore.database.database import Database
from mmcore.database.descriptions import plain
from mmcore.database.disjoint import declared_pairs, own_variables
from mmcore.database.proofs import NewProof, Restated
from mmcore.database.stored import StoredProofs
from mmcore.proving.engine import IsCancelled
from mmcore.proving.result import Result, verdict
from mmcore.proving.sketch_of_proof import CONTEXT, notation_of
from mmcore.service.session import Session

_THEOREM = re.compile(r"^\s*theorem\b", re.M)
_SHOW = re.compile(r"^\s*show\b", re.M)
_IN_CONTEXT = f"( {CONTEXT} -> "


def check(
    session: Session,
    text: str,
    seconds: float,
    with_proof: bool,
    is_cancelled: IsCancelled,
    tell: Callable[[str], object],
) -> answers.Checked:
    """A text without a `theorem` line gets one, and a bare formula gets a `show` too."""
    is_named = bool(_THEOREM.search(text))
    if not is_named:
        label = _free_label(session)
        text = f"theorem {label}\n{text if _SHOW.search(text) else f'show {text.strip()}'}"
    offset = 0 if is_named else 1

    def on_result(result: Result) -> None:
        tell(f"{result.label} is {verdict(result)}")

    checked = session.check(text, seconds, is_cancelled, on_result, keeps=is_named)
    sketch = checked.sketch
    theorems = []
    finished = {theorem.label: theorem for theorem in sketch.theorems}
    for result in sketch.results:
        theorem = answers.Theorem.of(result, offset)
        if result.is_proved and result.label not in finished:
            theorem.note = "it is kept only once the sketch's faults are mended"
        elif result.label in checked.refusals:
            theorem.note = f"it is not kept, because {checked.refusals[result.label]}"
        if result.label in finished:
            theorem.needs_disjoint = _new_conditions(session, finished[result.label])
        if with_proof and result.is_proved:
            theorem.proof = result.proof or ""
        theorems.append(theorem)
    faults = [
        answers.LineFault(line=max(fault.line - offset, 1), message=answers.cut(fault.message))
        for fault in sketch.faults
    ]
    is_proved = bool(theorems) and sketch.is_proved
    return answers.Checked(proved=is_proved, faults=faults, theorems=theorems)


def _new_conditions(session: Session, theorem: NewProof) -> list[str]:
    """The `$d` pairs by which a proof would weaken a theorem of the file."""
    core = session.loaded().database._core
    if not isinstance(theorem, Restated) or core.number(theorem.label) is None:
        return []
    own = own_variables(core, theorem.label)
    declared = declared_pairs(core, theorem.label)
    pairs = {frozenset(pair) for pair in theorem.disjoint} - declared
    return sorted(" ".join(sorted(pair)) for pair in pairs if pair <= own)


def _free_label(session: Session) -> str:
    core = session.loaded().database._core
    label = "statement"
    while core.number(label) is not None or core.is_symbol(label) or session.kept(label):
        label += "_"
    return label


def find(session: Session, query: str, goal: str, at: str, limit: int) -> answers.Found:
    loaded = session.loaded()
    finder = loaded.database._finder
    place = finder.place(at or None, loaded.prover().engine.restrictor)
    entries = finder.find(query, goal or None, place, limit)
    return answers.Found(lemmas=[answers.Lemma.of(entry) for entry in entries])


def show(session: Session, name: str, with_proof: bool) -> answers.Shown:
    is_unsaved = session.kept(name) is not None
    database = session.prover_with([name]).database if is_unsaved else session.loaded().database
    entry = database._finder.entry(name)
    shown = answers.Shown(
        label=entry.label,
        kind=entry.kind,
        statement=entry.statement,
        description=textwrap.shorten(plain(entry.description), answers.MAX_TEXT),
        other_forms=list(entry.forms),
        most_used=list(entry.lemmas),
        is_unsaved=is_unsaved,
    )
    if entry.kind == "notation":
        if entry.definition is not None:
            definition = database._finder.entry(entry.definition)
            shown.definition = f"{definition.label}: {answers.cut(definition.statement)}"
            shown.description = textwrap.shorten(plain(definition.description), answers.MAX_TEXT)
        return shown
    shown.disjoint = [" ".join(pair) for pair in database.disjoint(entry.label)]
    if entry.kind == "theorem":
        proof = StoredProofs(database._core).text(entry.label)
        if "?" in proof:
            shown.kind, shown.statement = "open theorem", ""
            shown.sketch = _start_of_sketch(database, entry.label)
        shown.proof = proof if with_proof else ""
    return shown


def _start_of_sketch(database: Database, label: str) -> str:
    """The lines that state a theorem. `given` and `show` put `ph ->` before their formulas."""
    notation = notation_of(database)
    hypotheses = database._given(label)
    has_context = any(formula.startswith(_IN_CONTEXT) for formula in hypotheses)

    def stated(formula: str) -> str:
        if has_context and formula.startswith(_IN_CONTEXT):
            return notation.print([formula.removeprefix(_IN_CONTEXT).removesuffix(" )")], label)[0]
        return ("|- " if hypotheses else "") + notation.print([formula], label)[0]

    lines = [f"theorem {label}", *(f"given {stated(formula)}" for formula in hypotheses)]
    return "\n".join([*lines, f"show {stated(database.formula(label).removeprefix('|- '))}"])


def shorten(
    session: Session, label: str, seconds: float, is_cancelled: IsCancelled
) -> answers.Shortened:
    prover, result = session.shorten(label, seconds, is_cancelled)
    core = prover.database._core
    return answers.Shortened(
        label=label,
        is_shorter=result.is_proved,
        reason=result.reason or "",
        bytes_before=core.proof_size(label, None),
        bytes_after=core.proof_size(label, result.proof) if result.is_proved else None,
    )


def save(session: Session, label: str) -> answers.Saved:
    path = session.loaded().database.path
    return answers.Saved(saved=session.save(label), file=str(path))
