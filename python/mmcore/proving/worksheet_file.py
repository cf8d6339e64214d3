"""Saves a filled worksheet, without losing it or anything that its user wrote."""

import re
from codecs import BOM_UTF8
from difflib import SequenceMatcher
from pathlib import Path

from mmcore import _core
from mmcore.database.rewrite import warn
from mmcore.database.saving import SetAside
from mmcore.database.stored import StoredProofs, same_proof
from mmcore.errors import Error
from mmcore.support.files import check_output, read_bytes, same_file, write_beside
from mmcore.support.locks import replace_if_unchanged, update

# The header that names the theorem, in mmj2's way or in yamma's.
_HEADER = re.compile(
    rb"\A\s*\$\(\s*<MM>\s*<PROOF_ASST>\s*THEOREM=\s*(\S*)|^\$theorem\s+(\S+)", re.M
)
_LAST_STEP = re.compile(rb"^!?qed\b", re.M)


class WorksheetFile:
    """Where the worksheet at `source` goes once it is filled. Make it before the search.

    `path` may be `source` itself, new, empty, or a worksheet for the same theorem. It may be none
    of the files of `database`.
    """

    def __init__(self, source: Path, path: Path, database: _core.Database) -> None:
        self.path = path
        self._database = database
        self._is_own = same_file(source, path)
        # A pipe can be read only once, and the search must do that.
        self._before = read_bytes(source) if self._is_own or source.is_file() else None
        self._old = check_output(path, database.paths())
        self._check_kind(self._before)

    def save(self, text: str) -> None:
        """Write the filled worksheet. If it cannot go there, set it aside and raise an error."""
        filled = text.encode()
        try:
            self._check_kind(filled)
            if not self._is_own and self._keeps_its_proof(text):
                return
            if self._is_own or not replace_if_unchanged(self.path, self._old, filled):
                update(self.path, lambda now: self._merged(now, filled))
        except Error as problem:
            try:
                place = write_beside(self.path, "filled", filled)
            except Error as error:
                raise SetAside(f"{problem}\n{error}, so here it is:\n{text}") from error
            raise SetAside(f"{problem}\nthe filled worksheet is in {place}") from problem

    def _keeps_its_proof(self, text: str) -> bool:
        """Whether an earlier output stays, because `text` has no better proof than it has.

        If it proves another statement, it gives way, and is kept under a new name.
        """
        try:
            old = _core.Worksheet(self._database, self.path, self._old.decode("utf-8-sig"))
        except (Error, UnicodeDecodeError):
            return False
        if old.proof is None:
            return False
        new = _core.Worksheet(self._database, self.path, text)
        if _statement(old) != _statement(new):
            place = write_beside(self.path, "earlier", self._old)
            warn(f"{self.path} is kept as {place}, since it proves another statement")
            return False
        if new.proof is not None and same_proof(old.proof, new.proof):
            return False
        if why := "the new worksheet has none" if new.proof is None else old.drawback(new.proof):
            place = write_beside(self.path, "filled", text.encode())
            warn(f"{self.path} keeps its complete proof: {why}; the filled worksheet is in {place}")
        return why is not None

    def _check_kind(self, new: bytes | None) -> None:
        if self._is_own or not self._old:
            return
        if (theorem := _theorem(self._old)) is None:
            raise Error(f"will not replace {self.path}: it is not a worksheet")
        if new is not None and theorem != (_theorem(new) or b""):
            raise Error(f"will not replace {self.path}: it is a worksheet for another theorem")

    def _merged(self, now: bytes, filled: bytes) -> bytes:
        """The filled worksheet, with the comments that the file has now.

        Any other edit stops it, since a step or a proof that was right before it need not be after.
        """
        mark = BOM_UTF8 if now.startswith(BOM_UTF8) else b""
        before, edited, filled = (
            text.removeprefix(BOM_UTF8) for text in (self._before or b"", now, filled)
        )
        if _steps(filled) in (_steps(before), _steps(edited)):
            return now
        if edited == before:
            return mark + filled
        if _steps(edited) == _steps(before):
            merged = _with_both_edits(before, edited, filled)
            if _steps(merged) == _steps(filled) and _comments(merged) == _comments(edited):
                return mark + merged
        raise Error(f"{self.path} has changed since it was read, so it is left as it is")


def _statement(worksheet: _core.Worksheet) -> list[str]:
    return StoredProofs(worksheet.database).statement(worksheet.theorem)


def _theorem(text: bytes) -> bytes | None:
    """The label in a worksheet's header: empty without one, and `None` for any other text."""
    if header := _HEADER.search(text.removeprefix(BOM_UTF8)):
        return header[1] or header[2] or b""
    return b"" if _LAST_STEP.search(text.removeprefix(BOM_UTF8)) else None


def _statements(text: bytes) -> list[list[bytes]]:
    """The words of each step, comment and directive. One goes on while its lines are indented."""
    return [words for part in re.split(rb"[\r\n](?=\S)", text) if (words := part.split())]


def _steps(text: bytes) -> list[list[bytes]]:
    return [words for words in _statements(text) if not words[0].startswith(b"*")]


def _comments(text: bytes) -> list[list[bytes]]:
    return [words for words in _statements(text) if words[0].startswith(b"*")]


def _with_both_edits(before: bytes, edited: bytes, filled: bytes) -> bytes:
    """`before` with the lines that each of the others changed. The caller checks the result."""
    lines = before.splitlines(keepends=True)
    changes = []
    for version in edited, filled:
        new = version.splitlines(keepends=True)
        for kind, start, end, first, last in SequenceMatcher(None, lines, new).get_opcodes():
            if kind != "equal":
                changes.append((start, end, new[first:last]))
    merged = []
    copied = 0
    for start, end, replacement in sorted(changes, key=lambda change: change[:2]):
        merged += lines[copied:start] + replacement
        copied = max(copied, end)
    return b"".join(merged + lines[copied:])
