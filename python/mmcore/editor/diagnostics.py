"""A document's faults and marks, as the protocol's diagnostics."""

from lsprotocol import types

from mmcore.editor.positions import range_of
from mmcore.service.documents.document import Document

SOURCE = "mmcore"

_ERROR = types.DiagnosticSeverity.Error
_SEVERITIES = {
    "proved": types.DiagnosticSeverity.Hint,
    "conditional": types.DiagnosticSeverity.Warning,
    "open": types.DiagnosticSeverity.Warning,
    "false": _ERROR,
}


def diagnostics(document: Document) -> list[types.Diagnostic]:
    snapshot = document.snapshot
    if snapshot is None:
        start = range_of(document.text, 0, 0)
        return [types.Diagnostic(start, document.problem or "", _ERROR, source=SOURCE)]
    found = []
    for fault in snapshot.faults:
        place = range_of(snapshot.text, fault.start, fault.end)
        found.append(types.Diagnostic(place, fault.message, _ERROR, source=SOURCE))
    for mark in snapshot.marks(document.attempt_at):
        place = range_of(snapshot.text, mark.start, mark.end)
        found.append(types.Diagnostic(place, mark.message, _SEVERITIES[mark.status], source=SOURCE))
    return found
