"""Finds the statements in the text of a database."""

import re
from typing import NamedTuple

# These patterns meet only text that the kernel has read, where every `$` is in its place.
COMMENT = re.compile(r"\$\([^$]*(?:\$(?!\))[^$]*)*\$\)")
_COMMENT_OR_STATEMENT = re.compile(
    rf"{COMMENT.pattern}|\$([{{}}]|[cvdfeap\[][^$]*(?:(?:\$=|{COMMENT.pattern})[^$]*)*\$[.\]])"
)


class Statement(NamedTuple):
    keyword: str
    """The character after its `$`."""
    start: int
    """Where that keyword starts, which is after any label."""
    end: int
    indent: int
    """What `metamath` would give it, for the number of blocks around it."""


def find_statements(text: str) -> list[Statement]:
    """All the statements of `text`, between two empty ones for its start and its end."""
    statements = [Statement("", 0, 0, 2)]
    indent = 2
    for match in _COMMENT_OR_STATEMENT.finditer(text):
        if match.lastindex:
            keyword = text[match.start() + 1]
            indent -= 2 * (keyword == "}")
            statements.append(Statement(keyword, *match.span(), indent))
            indent += 2 * (keyword == "{")
    return [*statements, Statement("", len(text), len(text), 2)]
