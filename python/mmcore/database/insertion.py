"""Writes a new theorem into the text of a database."""

from mmcore import _core
from mmcore.database.statements import find_statements
from mmcore.database.wrapping import moved_comment, wrapped
from mmcore.errors import Error

# set.mm indents a statement that is in no block by this much, and each block by as much again.
_INDENT = 2


def with_theorem(
    database: _core.Database, overlay: _core.Database, label: str, after: str | None, comment: str
) -> bytes:
    """The root file with the theorem of `overlay`, whose proof is left open.

    It goes at the end, or after the statement `after` and the blocks around that.
    """
    text = database.sources()[0][1].decode("ascii")
    if not comment.isascii():
        character = next(each for each in comment if not each.isascii())
        raise Error(f"a database holds only ASCII, but the comment of `{label}` has `{character}`")
    groups = [f"$d {' '.join(group)} $." for group in reversed(overlay.disjoint_groups(label))]
    hypotheses = overlay.hypotheses(label, floating=False)
    indent = 2 * _INDENT if groups or hypotheses else _INDENT
    lines = [
        _wrapped(statement, indent)
        for statement in groups + [f"{each} $e {overlay.formula(each)} $." for each in hypotheses]
    ]
    if words := comment.replace("$", "$ ").split():
        lines.append(" " * indent + moved_comment(f"$( {' '.join(words)} $)", indent, indent))
    lines.append(_wrapped(f"{label} $p {overlay.formula(label)} $= ? $.", indent))
    if indent > _INDENT:
        lines = [" " * _INDENT + "${", *lines, " " * _INDENT + "$}"]

    at = len(text.rstrip()) if after is None else _place_after(database, text, after)
    new = "\n".join(["", "", *lines]).replace("\n", "\r\n" if "\r\n" in text else "\n")
    return (text[:at] + new + text[at:]).encode()


def _place_after(database: _core.Database, text: str, label: str) -> int:
    file, _, start, *_ = database.site(label)
    if file:
        path = database.sources()[file][0]
        raise Error(f"cannot write after `{label}`: it is in the included file {path}")
    later = (each for each in find_statements(text) if each.start > start)
    return next(each.end for each in later if each.indent == _INDENT)


def _wrapped(statement: str, indent: int) -> str:
    return wrapped(statement, " " * indent, indent + _INDENT)
