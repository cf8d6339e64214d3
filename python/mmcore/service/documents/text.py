"""A document's text. The core counts bytes, and an editor counts lines and characters."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mmcore.support.arrays import Integers

# For each way in which a client may count characters: a codec, and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Edit(NamedTuple):
    """Some bytes of a text, and what takes their place."""

    start: int
    end: int
    text: str


class Position(NamedTuple):
    """Both count from zero. The text's encoding says what counts as a character."""

    line: int
    character: int


class Text:
    """It never changes. Its lines end only at CR, LF and CR LF."""

    def __init__(self, data: bytes, encoding: str) -> None:
        self.data = data
        self.encoding = encoding
        self._codec, self._unit = _UNITS[encoding]

    @classmethod
    def of(cls, text: str, encoding: str) -> "Text":
        return cls(text.encode(errors="replace"), encoding)

    @cached_property
    def _starts(self) -> Integers:
        data = np.frombuffer(self.data, np.uint8)
        is_last = data == ord("\n")
        if b"\r" in self.data:
            is_last |= (data == ord("\r")) & ~np.append(is_last[1:], False)
        return np.concatenate([[0], np.flatnonzero(is_last) + 1])

    @property
    def newline(self) -> str:
        return "\r\n" if b"\r\n" in self.data[:10_000] else "\n"

    def line(self, offset: int) -> tuple[int, int]:
        """Where the line that holds a byte starts, and where it ends before its line break."""
        return self._line(int(self._starts.searchsorted(offset, "right")) - 1)

    def _line(self, number: int) -> tuple[int, int]:
        start = int(self._starts[number])
        is_last = number + 1 == len(self._starts)
        end = len(self.data) if is_last else int(self._starts[number + 1])
        return start, start + len(self.data[start:end].rstrip(b"\r\n"))

    def offset(self, line: int, character: int) -> int:
        """A position beyond its line, or beyond the text, counts as the end of that."""
        if line >= len(self._starts):
            return len(self.data)
        start, end = self._line(line)
        units = self.data[start:end].decode(errors="replace").encode(self._codec)
        before = units[: character * self._unit].decode(self._codec, "ignore")
        return start + len(before.encode())

    def position(self, offset: int) -> Position:
        line = int(self._starts.searchsorted(offset, "right")) - 1
        before = self.data[self._starts[line] : offset].decode(errors="ignore")
        return Position(line, len(before.encode(self._codec)) // self._unit)

    def edited(self, edit: Edit) -> "Text":
        parts = self.data[: edit.start], edit.text.encode(errors="replace"), self.data[edit.end :]
        return Text(b"".join(parts), self.encoding)

    def edit_to(self, new: bytes) -> Edit:
        """One edit that gives `new`. It spans whole lines, and none that stay at either end."""
        old = self.data
        common = min(len(self.data), len(new))
        start, _ = self.line(_common_start(old[:common], new[:common]))
        kept = _common_start(old[::-1][: common - start], new[::-1][: common - start])
        after = self._starts[self._starts.searchsorted(len(old) - kept) :]
        end = int(after[0]) if len(after) else len(old)
        return Edit(start, end, new[start : len(new) - (len(old) - end)].decode())


def _common_start(a: bytes, b: bytes) -> int:
    differs = np.frombuffer(a, np.uint8) != np.frombuffer(b, np.uint8)
    return int(differs.argmax()) if differs.any() else len(a)
