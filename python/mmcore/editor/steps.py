"""Two requests beyond the protocol: a mark for each step, and the step at the cursor in symbols.

`docs/vscode.md` gives their parameters and answers.
"""

import asyncio
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from mmcore.editor.positions import offset_of
from mmcore.editor.server import Server
from mmcore.service.documents.databases import DatabaseSnapshot
from mmcore.service.documents.document import Document
from mmcore.service.documents.sketches import SketchSnapshot
from mmcore.service.documents.snapshot import Snapshot
from mmcore.service.documents.worksheets import WorksheetSnapshot
from mmcore.service.loading import Loaded
from mmcore.service.typesetting import Piece, Typesetting

# A line with several steps gets the last of these that one of them has.
_MARKS = "proved", "conditional", "open", "false", "wrong"

_TYPESETTINGS = WeakKeyDictionary[Loaded, Typesetting]()


def register(server: Server) -> None:
    server.feature("mmcore/marks")(_marks)
    server.feature("mmcore/stepAt")(_step_at)


async def _marks(server: Server, params: Any) -> dict[str, object] | None:
    document = server.documents.get(params.textDocument.uri)
    if document is None or (snapshot := await server.current(document)) is None:
        return None
    by_line: dict[int, str] = {}
    for offset, mark in _marked(document, snapshot):
        line = snapshot.text.position(offset).line
        by_line[line] = max(mark, by_line.get(line, mark), key=_MARKS.index)
    return {
        "marks": [{"line": line, "mark": mark} for line, mark in sorted(by_line.items())],
        "isSearching": document.next_search(server.options.seconds) is not None,
        "database": str(snapshot.loaded.database.path) if snapshot.loaded else None,
    }


def _marked(document: Document, snapshot: Snapshot) -> Iterator[tuple[int, str]]:
    """Each mark, with the byte at which its step starts."""
    steps = snapshot.steps if isinstance(snapshot, WorksheetSnapshot) else []
    for step in steps:
        if not step.is_open:
            yield step.start, "proved"
    for target in snapshot.needed_targets(document.attempt_at):
        attempt = document.attempt_at(target)
        if attempt is None or attempt.proof is None:
            yield target.start, "open"
    for mark in snapshot.marks(document.attempt_at):
        yield mark.start, mark.status
    for fault in snapshot.faults:
        starts = (step.start for step in steps if step.start <= fault.start <= step.end)
        yield next(starts, fault.start), "wrong"


async def _step_at(server: Server, params: Any) -> dict[str, object] | None:
    document = server.documents.get(params.textDocument.uri)
    if document is None or (snapshot := await server.current(document)) is None:
        return None
    document.cursor = offset_of(snapshot.text, params.position)
    formulas = _formulas_at(snapshot, document.cursor)
    if not formulas or snapshot.loaded is None:
        return None
    return {"formulas": await asyncio.to_thread(_typeset, snapshot.loaded, formulas)}


def _formulas_at(snapshot: Snapshot, offset: int) -> list[tuple[str, str]]:
    """The names and formulas of the steps on a line, or of a theorem and its hypotheses."""
    start, end = snapshot.text.line(offset)
    if isinstance(snapshot, WorksheetSnapshot):
        steps = (step for step in snapshot.steps if step.start <= end and start <= step.end)
        return [(step.name, f"|- {step.formula}") for step in steps]
    if isinstance(snapshot, SketchSnapshot):
        written = snapshot.steps_between(start, end)
        return [(f"line {step.source.line}", f"|- {step.formula}") for step in written]
    label = snapshot.theorem_at(offset) if isinstance(snapshot, DatabaseSnapshot) else None
    if label is None or snapshot.loaded is None:
        return []
    database = snapshot.loaded.database
    return [(each, database.formula(each)) for each in (*database.hypotheses(label), label)]


def _typeset(loaded: Loaded, formulas: list[tuple[str, str]]) -> list[dict[str, object]]:
    if loaded not in _TYPESETTINGS:
        _TYPESETTINGS[loaded] = Typesetting(data for _, data in loaded.sources)
    pieces = _TYPESETTINGS[loaded].pieces
    return [
        {"name": name, "text": text, "symbols": list(map(Piece._asdict, pieces(text)))}
        for name, text in formulas
    ]
