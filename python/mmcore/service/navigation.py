"""Hover, definition and references, for labels and symbols."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mmcore.database.database import Database
from mmcore.database.descriptions import symbol_comment
from mmcore.service.documents.text import Text
from mmcore.service.loading import Loaded

# A common symbol has millions of references, which no editor could list.
MAX_REFERENCES = 2000


class Occurrence(NamedTuple):
    """Some bytes in one of the database's files, which are numbered."""

    file: int
    start: int
    end: int


class Word(NamedTuple):
    text: str
    start: int
    end: int


def word_at(text: Text, offset: int, is_worksheet: bool) -> Word | None:
    """In a worksheet, each part of a step's `name:hyps:ref` is a word."""
    start, end = text.line(offset)
    line = text.data[start:end]
    prefix = len(re.split(rb"\s", line)[0]) if is_worksheet else 0
    is_in_prefix = prefix > 0 and offset - start <= prefix
    pattern = rb"[^\s:,#=]+" if is_in_prefix else rb"(?:THEOREM=|LOC_AFTER=)?(\S+)"
    for found in re.finditer(pattern, line):
        first, last = found.span(found.lastindex or 0)
        if first <= offset - start <= last:
            return Word(line[first:last].decode(), start + first, start + last)
    return None


def sketch_word_at(text: Text, offset: int, loaded: Loaded) -> Word | None:
    """A sketch needs no spaces, so the word may be a part of what stands between two."""
    start, end = text.line(offset)
    for pattern in rb"\S+", rb"[^\s(),]+", rb"\w+":
        for found in re.finditer(pattern, text.data[start:end]):
            word = Word(found[0].decode(), start + found.start(), start + found.end())
            if word.start <= offset <= word.end and definition(loaded, word.text):
                return word
    return None


def definition(loaded: Loaded, word: str) -> Occurrence | None:
    core = loaded.database._core
    if core.number(word) is not None:
        site = core.site(word)
        return Occurrence(site.file, site.label_start, site.label_start + len(word))
    found = core.declaration(word)
    return Occurrence(*found) if found else None


def description(loaded: Loaded, word: str) -> str | None:
    """Plain text, so that nothing in a comment is taken for markup."""
    database = loaded.database
    site = definition(loaded, word)
    if site is None:
        return None
    if database._core.number(word) is None:
        sources = [data for _, data in loaded.sources]
        lines = [f"symbol {word}"]
        comment = symbol_comment(database._core, sources, word)
    else:
        labels = *database.hypotheses(word), word
        lines = [f"{each}  {database.formula(each)}" for each in labels]
        comment = database.description(word)
    return "\n".join([*lines, "", comment]).strip()


def references(loaded: Loaded, word: str) -> Iterator[Occurrence]:
    """Where a label is cited or a symbol is used, outside comments."""
    is_symbol = loaded.database._core.number(word) is None
    name = word.encode()
    count = 0
    if definition(loaded, word) is None:
        return
    for file, (_, data) in enumerate(loaded.sources):
        for found in re.finditer(re.escape(name) + rb"(?!\S)", data):
            at = found.start()
            if data[at - 1 : at].strip():
                continue
            keyword = _keyword(data, at)
            # The letters of a compressed proof may spell a symbol.
            if keyword != b"$(" and not (is_symbol and keyword == b"$="):
                yield Occurrence(file, at, found.end())
                if (count := count + 1) == MAX_REFERENCES:
                    return


def _keyword(data: bytes, at: int) -> bytes:
    """The latest keyword before a byte, or `$(` anywhere in a comment."""
    if data.rfind(b"$(", 0, at) > data.rfind(b"$)", 0, at):
        return b"$("
    dollar = max(data.rfind(b"$", 0, at), 0)
    return data[dollar : dollar + 2]


def statement_of(database: Database, label: str) -> str:
    """An assertion on one line, after its hypotheses."""
    hypotheses = " & ".join(map(database.formula, database.hypotheses(label)))
    return f"{hypotheses} => {database.formula(label)}" if hypotheses else database.formula(label)
