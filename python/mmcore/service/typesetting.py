"""Formulas in mathematical symbols, as a database's `$t` comment spells them.

That comment gives each symbol as HTML, which anyone may have written. Only its text is kept, with
what is raised or lowered, so nothing of it can run or load anything.
"""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

_COMMENT = re.compile(rb"\$t\s(.*?)\$\)", re.S)
# A remark, a string in which a doubled quote stands for one, a word, or the end of a command.
_TOKEN = re.compile(r"""/\*.*?(?:\*/|\Z)|"(?:[^"]|"")*+"|'(?:[^']|'')*+'|\w+|;""", re.S)


class Piece(NamedTuple):
    text: str
    level: int
    """1 for a superscript, -1 for a subscript, and else 0."""


class Typesetting:
    def __init__(self, sources: Iterable[bytes]) -> None:
        """`sources` are the files of a database."""
        self._html: dict[str, str] = {}
        for source in sources:
            for comment in _COMMENT.findall(source):
                self._html.update(_definitions(comment.decode(errors="replace")))

    def pieces(self, formula: str) -> list[Piece]:
        pieces: list[Piece] = []
        for symbol in formula.split():
            new = self._symbol(symbol)
            if pieces and _would_run_together(pieces[-1].text[-1], new[0].text[0]):
                pieces.append(Piece(" ", 0))
            pieces += new
        return pieces

    def _symbol(self, symbol: str) -> list[Piece]:
        """One that the comment does not define, or only as a picture, stays as it is."""
        reader = _TextReader()
        reader.feed(self._html.get(symbol, ""))
        reader.close()
        if any(piece.text.strip() for piece in reader.pieces):
            return reader.pieces
        return [Piece(f" {symbol} ", 0)]


def _would_run_together(left: str, right: str) -> bool:
    """Only spacing shows where the range in `A. x e. A B = C` ends. Digits belong together."""
    if left.isdigit() and right.isdigit():
        return False
    return left.isalnum() and (right.isalnum() or right in "¬∀∃")


def _definitions(comment: str) -> Iterator[tuple[str, str]]:
    """The symbol and the HTML of each command such as `althtmldef "e." as " &isin;" + " ";`."""
    keyword = ""
    strings: list[str] = []
    for token in _TOKEN.findall(comment):
        if token == ";":
            if keyword == "althtmldef" and strings:
                yield strings[0], "".join(strings[1:])
            keyword, strings = "", []
        elif token[0] in "\"'":
            quote = token[0]
            strings.append(token[1:-1].replace(quote * 2, quote))
        elif not keyword and not token.startswith("/*"):
            keyword = token


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[Piece] = []
        self._level = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("sub", "sup"):
            self._level = 1 if tag == "sup" else -1

    def handle_endtag(self, tag: str) -> None:
        if tag in ("sub", "sup"):
            self._level = 0

    def handle_data(self, data: str) -> None:
        if data:
            self.pieces.append(Piece(data, self._level))
