"""Removes the `$d` pairs that replaced proofs have left without a use."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from mmcore import _core
from mmcore.database.disjoint import Pair, joined, own_variables, statements_for
from mmcore.database.statements import Statement, find_statements
from mmcore.database.wrapping import WIDTH
from mmcore.errors import DatabaseError

# `$d` statements on one line, with the white space around them. None has a comment inside.
_RUN = re.compile(r"(^[ \t]*)?((?:\$d\s[^$]*\$\.[ \t]*)+)(\r?\n)?", re.MULTILINE)
_DISJOINT = re.compile(r"\$d\s([^$]*)\$\.")


class _DisjointScope(NamedTuple):
    """A `$d` statement in a block. Statements go by their numbers in the file."""

    statement: int
    covered: list[int]
    """The assertions and includes in its scope."""


class Pruner:
    """Prunes `written`, which is the root file of `database` with new proofs in it.

    A pair goes only if no assertion in its scope needs it. Statements outside all blocks, and
    those with a comment inside, are left alone.
    """

    def __init__(
        self, database: _core.Database, written: _core.Database, proofs: Mapping[str, str]
    ) -> None:
        self._database = database
        self._written = written
        self._proofs = proofs
        self._text = written.text().decode("ascii")
        self._statements = find_statements(self._text)
        self._scopes = _scopes(self._statements)
        sites = {label: written.site(label) for label in written.theorems(open_only=False)}
        self._labels = {site.proof_end: label for label, site in sites.items() if site.file == 0}
        self._needs: dict[str, tuple[set[str], set[Pair] | None]] = {}
        self.affected: set[str] = set()
        """The theorems that have lost a pair."""

    def text(self, labels: list[str], mandatory: set[str]) -> str:
        """The text without the pairs that `labels` do not need. Only the theorems in `mandatory`
        lose mandatory pairs."""
        ends = [statement.end for statement in self._statements]
        scopes: dict[int, _DisjointScope] = {}
        for label in labels:
            theorem = bisect_left(ends, self._written.site(label).proof_end)
            scopes |= {scope.statement: scope for scope in self._scopes.get(theorem, [])}
        new: dict[int, list[str]] = {}
        for scope in scopes.values():
            statement = self._statements[scope.statement]
            replacement = self._pruned(statement, scope.covered, mandatory)
            if replacement is not None:
                new[statement.start] = replacement
        return _RUN.sub(lambda run: self._rewritten(run, new), self._text) if new else self._text

    def _pruned(
        self, statement: Statement, covered: list[int], mandatory: set[str]
    ) -> list[str] | None:
        """What takes the place of a `$d` statement, unless it stays."""
        match = _DISJOINT.match(self._text, statement.start)
        labels = [self._labels.get(self._statements[n].end - len("$."), "") for n in covered]
        # An axiom, a syntax theorem or an included file is in its scope.
        if match is None or "" in labels:
            return None
        variables = match[1].split()
        pairs = set(map(frozenset, combinations(variables, 2)))
        spare = set(pairs)
        for label in sorted(labels, key=lambda label: label not in self._proofs):
            own, needed = self._need(label)
            if needed is None:
                return None
            spare -= needed
            if label not in mandatory:
                spare = {pair for pair in spare if not pair <= own}
            if not spare:
                return None
        self.affected.update(labels)
        return statements_for(variables, pairs - spare, WIDTH - statement.indent)

    def _need(self, label: str) -> tuple[set[str], set[Pair] | None]:
        """A theorem's own variables, and the pairs that its proof needs if that can be told."""
        if label not in self._needs:
            try:
                found = _core.needed_pairs(self._database, label, self._proofs.get(label))
            except DatabaseError:  # Writing a proof needs no grammar, but this does.
                found = None
            needed: set[Pair] | None = None
            if found is not None:
                with_dummies, mandatory = found
                needed = set(map(frozenset, with_dummies + mandatory))
            self._needs[label] = own_variables(self._database, label), needed
        return self._needs[label]

    def _rewritten(self, run: re.Match[str], new: dict[int, list[str]]) -> str:
        """A run of `$d` statements, with those in `new` replaced."""
        old = list(_DISJOINT.finditer(self._text, *run.span()))
        if not any(match.start() in new for match in old):
            return run[0]
        statements = [each for match in old for each in new.get(match.start(), [match[0]])]
        margin, _, newline = run.groups()
        if margin is None or newline is None:
            ending = newline or (" " if statements else "")
            return (margin or "") + "  ".join(statements) + ending
        return "".join(margin + line.lstrip() + newline for line in joined(statements, len(margin)))


def _scopes(statements: list[Statement]) -> dict[int, list[_DisjointScope]]:
    """For the number of each assertion, the `$d` statements of the blocks around it."""
    scopes: dict[int, list[_DisjointScope]] = {}
    active: list[_DisjointScope] = []
    blocks: list[int] = []
    for number, statement in enumerate(statements):
        if statement.keyword == "{":
            blocks.append(len(active))
        elif statement.keyword == "}" and blocks:
            del active[blocks.pop() :]
        elif statement.keyword == "d" and blocks:
            active.append(_DisjointScope(number, []))
        elif statement.keyword in ("a", "p", "["):
            scopes[number] = list(active)
            for scope in active:
                scope.covered.append(number)
    return scopes
