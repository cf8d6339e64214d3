"""Where theorems stand: between two labels, or under a section header."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from mmcore import _core
from mmcore.errors import Error

# The lines that frame the header of a part, a section, a subsection and a subsubsection.
_RULES = (b"####", b"#*#*", b"=-=-", b"-.-.")
_HEADER = re.compile(rb"\$\(\s+(####|#\*#\*|=-=-|-\.-\.)\S*\s+([^$]*?)\s+\1")
# The most titles that a message names.
LISTED = 5


class _Header(NamedTuple):
    title: str
    level: int
    file: int
    start: int


def _headers(database: _core.Database) -> list[_Header]:
    return [
        _Header(" ".join(match[2].decode().split()), _RULES.index(match[1]), file, match.start())
        for file, (_, text) in enumerate(database.sources())
        for match in _HEADER.finditer(text)
    ]


def section_titles(database: _core.Database, labels: Iterable[str]) -> list[tuple[str, ...]]:
    """For each statement, the titles of the headers over it in its file, from the outermost in."""
    headers = _headers(database)
    around: list[_Header] = []
    titles = []
    for header in headers:
        around = [it for it in around if it.file == header.file and it.level < header.level]
        around.append(header)
        titles.append(tuple(it.title for it in around))
    starts = [(header.file, header.start) for header in headers]

    def titles_over(label: str) -> tuple[str, ...]:
        site = database.site(label)
        latest = bisect_right(starts, (site.file, site.label_start)) - 1
        return titles[latest] if latest >= 0 and headers[latest].file == site.file else ()

    return [titles_over(label) for label in labels]


def theorems_between(database: _core.Database, first: str, last: str) -> list[str]:
    """The theorems from the statement `first` to `last`. An empty label is no limit."""
    limits = [database.number(label) if label else None for label in (first, last)]
    for label, number in zip((first, last), limits, strict=True):
        if label and number is None:
            raise Error(f"there is no statement labelled `{label}`")
    labels = database.labels()
    start = limits[0] or 0
    end = len(labels) if limits[1] is None else limits[1]
    if start > end:
        raise Error(f"`{first}` comes after `{last}`")
    chosen = set(labels[start : end + 1])
    return [label for label in database.theorems(open_only=False) if label in chosen]


def theorems_in_section(database: _core.Database, title: str) -> list[str]:
    """The theorems under the header with this title, or else the only one that holds it."""
    headers = _headers(database)
    wanted = " ".join(title.lower().split())
    found = [at for at, header in enumerate(headers) if header[0].lower() == wanted]
    if not found:
        found = [at for at, header in enumerate(headers) if wanted in header[0].lower()]
        if len(found) > 1:
            titles = ", ".join(f"`{headers[at].title}`" for at in found[:LISTED])
            raise Error(f"{len(found):,} section titles hold `{title}`, such as {titles}")
    if not found:
        raise Error(f"no section has `{title}` in its title")

    def extent(at: int) -> tuple[tuple[int, int], tuple[int, int]]:
        _, level, file, start = headers[at]
        ends = (header[2:] for header in headers[at + 1 :] if header[1] <= level)
        return (file, start), min(next(ends, (file + 1, 0)), (file + 1, 0))

    def is_inside(label: str) -> bool:
        site = database.site(label)
        return any(start < (site.file, site.label_start) < end for start, end in extents)

    extents = [extent(at) for at in found]
    return list(filter(is_inside, database.theorems(open_only=False)))
