"""What a database says of a statement or a symbol, beside its formula."""

import html
import re

from mmcore import _core

# The tags that end a description: credits, and what set.mm discourages.
_TAGS = re.compile(
    r"\s*\((?:(?:Contributed|Revised|Proof shortened|Modified|Moved) (?:by|to|into) [^)]*"
    r"|(?:New usage|Proof modification) is discouraged\.)\)"
)
# A full stop inside a formula, as in `x e. A`, ends no sentence.
_SENTENCE = re.compile(r"(?:`[^`]*`|[^`])*?[.!?](?= +[A-Z(_]|$)")
_TRAILING_COMMENT = re.compile(rb"[^$]*\$\.[ \t]*\$\((.*?)\$\)", re.S)


def description_of(database: _core.Database, label: str) -> str:
    return database.comment(label).removeprefix("$(").removesuffix("$)").strip()


def symbol_comment(database: _core.Database, sources: list[bytes], symbol: str) -> str:
    """set.mm says what a symbol means on the line that declares it."""
    file, _, end = database.declaration(symbol) or (0, 0, len(sources[0]))
    found = _TRAILING_COMMENT.match(sources[file], end)
    return " ".join(found[1].decode().split()) if found else ""


def without_tags(description: str) -> str:
    return _TAGS.sub("", description).strip()


def plain(description: str) -> str:
    """A description without its tags, and with letters for the likes of `&ouml;`."""
    return html.unescape(without_tags(description))


def first_sentence(text: str) -> str:
    found = _SENTENCE.match(text)
    return found[0] if found else text
