"""Tables for Jupyter. All that goes into one is escaped, so a formula or a comment stays text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

# Jupyter aligns cells to the right, and would read two `$` as the ends of a formula in TeX.
_CELL = 'style="text-align:left;vertical-align:top"'
_TABLE = 'class="tex2jax_ignore mathjax_ignore"'


@dataclass(frozen=True)
class Code:
    """A cell in a font of fixed width."""

    text: str


def table(rows: Iterable[Sequence[str | Code]], headings: Sequence[str] = ()) -> str:
    head = "".join(f"<th {_CELL}>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    head = f"<thead><tr>{head}</tr></thead>" if head else ""
    return f"<table {_TABLE}>{head}<tbody>{body}</tbody></table>"


def _cell(content: str | Code) -> str:
    if isinstance(content, Code):
        text = f'<code style="white-space:pre-wrap">{escape(content.text)}</code>'
    else:
        text = escape(content)
    return f"<td {_CELL}>{text}</td>"
