"""Edits the text of a database, one theorem after another, in the layout of set.mm."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from mmcore import _core
from mmcore.database.disjoint import disjoint_statements, joined
from mmcore.database.statements import COMMENT, Statement, find_statements
from mmcore.database.wrapping import WIDTH, moved_comment, moved_formula

_REMARKS = re.compile(rf"(?:[ \t]*{COMMENT.pattern})+")


class Editor:
    """The root file of a database, whose proofs are replaced in file order."""

    def __init__(self, database: _core.Database, text: str) -> None:
        self._database = database
        self._text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._statements = find_statements(text)
        self._pieces: list[str] = []
        self._copied = 0
        self._last_enclosed: Statement | None = None

    def text(self) -> str:
        return "".join([*self._pieces, self._text[self._copied :]])

    def put(
        self,
        label: str,
        proof: str | None,
        pairs: Iterable[tuple[str, str]],
        may_weaken: bool = False,
    ) -> None:
        """Give a theorem this proof, or let it keep its own, and the `$d` pairs that it needs.

        Unless it `may_weaken` the theorem, it adds only pairs that have a dummy.
        """
        site = self._database.site(label)
        start, end = site.proof_start, site.proof_end
        number = bisect_left(self._statements, end, key=lambda statement: statement.end)
        previous, theorem, following = self._statements[number - 1 : number + 2]
        # New pairs must not bind later statements, so a block has to end after the theorem.
        indent = theorem.indent if following.keyword == "}" else theorem.indent + 2
        disjoint = disjoint_statements(self._database, label, pairs, WIDTH - indent, may_weaken)
        needs_block = bool(disjoint) and following.keyword != "}"

        # The theorem's text up to its proof, in four parts.
        gap = self._text[previous.end : site.comment_start]
        description = self._text[site.comment_start : site.label_start]
        name = self._text[site.label_start : theorem.start + 2]
        formula = self._text[theorem.start + 2 : start]
        lines_above = []
        if needs_block:
            follows_block = previous.keyword == "}" or previous is self._last_enclosed
            lines_above = [""] if follows_block and not _has_blank_line(gap) else []
            lines_above += [" " * theorem.indent + "${", *joined(disjoint, indent)]
            description, formula = self._moved(gap, description, name, formula, indent)
            self._last_enclosed = theorem
        elif disjoint:
            lines_above = self._declare_in_block(number, disjoint)
        margin = " " * indent if needs_block else _margin(gap, " " * theorem.indent)

        # `save proof` drops the comments inside a proof. Above the description it keeps them, but
        # where there is none, the last would take its place.
        comments = [] if proof is None else COMMENT.findall(self._text, start, end)
        if description:
            lines_above += [margin + comment for comment in comments]
        elif comments:
            parts = [formula.removesuffix("$=").rstrip(), *comments, "$="]
            formula = f"{self._newline}{margin}  ".join(parts)
        if lines_above:
            gap = self._with_lines(gap, lines_above, margin, is_first=previous.end == 0)

        head = gap + description + name
        if proof is None:
            formula = formula + self._text[start : theorem.end]
            lines = []
        else:
            lines = _core.proof_lines(
                self._database, label, proof, _proof_indent(head + formula[0])
            )
        if needs_block:
            lines.append(" " * theorem.indent + "$}")
            after = self._text[theorem.end : following.start]
            if following.keyword == "{" and not _has_blank_line(after):
                lines.append("")
        self._replace(previous.end, theorem.end, self._newline.join([head + formula, *lines]))

    def _moved(
        self, gap: str, description: str, name: str, formula: str, indent: int
    ) -> tuple[str, str]:
        """A theorem's description and formula, for its place in a new block."""
        old_indent = len(_margin(gap + description, "").expandtabs())
        formula = formula.replace(self._newline, "\n")
        formula = moved_formula(formula, indent + len(name), old_indent, indent)
        if description:
            comment = description.rstrip().replace(self._newline, "\n")
            description = f"{moved_comment(comment, len(_margin(gap, '')), indent)}\n{' ' * indent}"
        return description.replace("\n", self._newline), formula.replace("\n", self._newline)

    def _declare_in_block(self, number: int, disjoint: list[str]) -> list[str]:
        """Puts `$d` statements after the theorem's others, or else before its hypotheses.

        If it has neither, returns the lines to put above it. They are never put above an earlier
        assertion, whose conditions they could change.
        """
        indent = self._statements[number].indent
        before = number - 1
        while self._statements[before].keyword == "e":
            before -= 1
        keyword, start, end, _ = self._statements[before]
        between = self._text[end : self._statements[before + 1].start]
        # A comment on the line of the statement before stays there.
        remarks = _REMARKS.match(between)
        if keyword == "d" and not remarks:
            line = self._text[max(end - WIDTH, 0) : end].rpartition("\n")[2]
            # Dots stand in for the line as it is. A statement that takes several lines counts as a
            # full one, so that nothing joins it.
            is_on_one_line = len(line) >= end - start
            line = "." * (len(line) if is_on_one_line else WIDTH)
            lines = joined(disjoint, indent, line)
            self._replace(end, end, self._newline.join(lines).removeprefix(line))
        elif before < number - 1:
            skipped = remarks.end() if remarks else 0
            at = end + skipped
            rest = between[skipped:]
            gap = rest.removesuffix(rest.lstrip())
            lines = joined(disjoint, indent)
            margin = _margin(gap, " " * indent)
            self._replace(at, at + len(gap), self._with_lines(gap, lines, margin))
        else:
            return joined(disjoint, indent)
        return []

    def _with_lines(self, gap: str, lines: list[str], margin: str, is_first: bool = False) -> str:
        """The text between two statements, with `lines` at its end and `margin` after those."""
        gap = gap.rstrip(" \t")
        if not gap.endswith("\n") and (gap or not is_first):
            gap += self._newline
        return gap + self._newline.join([*lines, margin])

    def _replace(self, start: int, end: int, text: str) -> None:
        self._pieces += [self._text[self._copied : start], text]
        self._copied = end


def _margin(text: str, default: str) -> str:
    """The white space that starts the last line of `text`, or `default` if it is all one line."""
    _, newline, line = text.rpartition("\n")
    return line.removesuffix(line.lstrip()) if newline else default


def _has_blank_line(text: str) -> bool:
    return re.search(r"\n[ \t\r]*\n", text) is not None


def _proof_indent(head: str) -> int:
    """The indent that `save proof` gives, after this text since the previous statement.

    `head` ends with the character after `$p`. The program counts the spaces that start its last
    line, and never looks at its first character.
    """
    line = re.split(r"[\r\n]", head[1:])[-1]
    return len(line) - len(line.lstrip(" ")) + 2
