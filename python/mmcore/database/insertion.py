"""Writes the statement of a new theorem into the text of a database."""

import re
from collections import Counter
from itertools import pairwise

from mmcore import _core
from mmcore.database.credit import author_name, credited
from mmcore.database.disjoint import joined, statements_for
from mmcore.database.proofs import NewTheorem
from mmcore.database.statements import find_statements
from mmcore.database.wrapping import WIDTH, moved_comment, wrapped
from mmcore.errors import Error

# set.mm indents a statement that is in no block by this much, and each block by as much again.
_INDENT = 2
_MATHBOX = re.compile(r"\$\(\s+#\*#\*\S*\s+Mathbox for ([^\r\n]*?)\s+#\*#\*")
# The comments that end a mathbox, and those that mark where set.mm can be split into files.
_FILE_MARK = re.compile(r"\$\( (?:Begin|End) \$\[ \S+ \$\] \$\)")
_MARK = re.compile(rf"{_FILE_MARK.pattern}|\$\( \(End of [^$]* mathbox\.\) \$\)")


def with_theorem(database: _core.Database, theorem: NewTheorem) -> bytes:
    """The root file with `theorem`, whose proof is left open.

    Unless it names its place, it goes at the end. In a file with mathboxes that is the end of its
    author's, which is made if there is none.
    """
    path, data = database.path(), database.text()
    text = data.decode("ascii")
    author = author_name(theorem.author, path.parent)
    lines = _lines(theorem, author)
    mathboxes = list(_MATHBOX.finditer(text))
    if theorem.after is not None:
        at = _place_after(database, text, theorem.after)
    elif mathboxes and all(header[1] != author for header in mathboxes):
        # The last mark ends the file of all mathboxes, and any before it end the last one.
        at = _before_mark(text, len(text), _FILE_MARK)
        lines = [*_header(author), "", *lines, "", f"$( (End of {author}'s mathbox.) $)"]
    else:
        at = _before_marks(text, _end_of_mathbox(database, theorem, author, mathboxes) or len(text))
    new = "\n".join(["", "", *lines]).replace("\n", "\r\n" if "\r\n" in text else "\n")
    return (text[:at] + new + text[at:]).encode()


def _lines(theorem: NewTheorem, author: str) -> list[str]:
    label, description = theorem.label, theorem.description
    if not description.isascii():
        character = next(each for each in description if not each.isascii())
        raise Error(f"a database holds only ASCII, but the comment of `{label}` has `{character}`")
    indent = 2 * _INDENT if theorem.disjoint or theorem.hypotheses else _INDENT
    pairs = {frozenset(pair) for pair in theorem.disjoint}
    # The bound variables are in the most pairs, and set.mm writes them first.
    counts = Counter(variable for pair in pairs for variable in pair)
    order = sorted(counts, key=lambda variable: (-counts[variable], len(variable), variable))
    lines = joined(statements_for(order, pairs, WIDTH - indent), indent)
    lines += [_wrapped(f"{name} $e {formula} $.", indent) for name, formula in theorem.hypotheses]
    words = credited(description, author).replace("$", "$ ").split()
    lines.append(" " * indent + moved_comment(f"$( {' '.join(words)} $)", indent, indent))
    lines.append(_wrapped(f"{label} $p {theorem.formula} $= ? $.", indent))
    if indent > _INDENT:
        return [" " * _INDENT + "${", *lines, " " * _INDENT + "$}"]
    return lines


def _header(author: str) -> list[str]:
    rule = ("#*" * WIDTH)[:WIDTH]
    return ["$(", rule, f"Mathbox for {author}".center(WIDTH - 1).rstrip(), rule, "$)"]


def _place_after(database: _core.Database, text: str, label: str) -> int:
    """The end of a statement, or of the blocks around it."""
    site = database.site(label)
    if site.file:
        path = database.path(site.file)
        raise Error(f"cannot write after `{label}`: it is in the included file {path}")
    later = (each for each in find_statements(text) if each.start > site.label_start)
    return next(each.end for each in later if each.indent == _INDENT)


def _end_of_mathbox(
    database: _core.Database, theorem: NewTheorem, author: str, mathboxes: list[re.Match[str]]
) -> int | None:
    """Where the mathbox after the author's starts, unless the proof cites something later."""
    following = (after for own, after in pairwise(mathboxes) if own[1] == author)
    if (header := next(following, None)) is None:
        return None
    for word in theorem.proof.partition(")")[0].split():
        if database.number(word) is not None:
            site = database.site(word)
            if site.file or site.comment_start > header.start():
                return None
    return header.start()


def _before_marks(text: str, end: int) -> int:
    """The end of what precedes `end`, without the marks that come last."""
    while (earlier := _before_mark(text, end, _MARK)) < end:
        end = earlier
    return end


def _before_mark(text: str, end: int, mark: re.Pattern[str]) -> int:
    """The end of what precedes `end`, without white space and one last comment of this kind."""
    end = len(text[:end].rstrip())
    start = text.rfind("$(", 0, end)
    if start >= 0 and mark.fullmatch(text, start, end):
        return len(text[:start].rstrip())
    return end


def _wrapped(statement: str, indent: int) -> str:
    return wrapped(statement, " " * indent, indent + _INDENT)
