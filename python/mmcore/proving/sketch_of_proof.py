"""A finished proof as a sketch: some of its steps, in ordinary notation and in blocks."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import mmcore
from mmcore import _core

# The variable that stands for all that a theorem is given.
CONTEXT = "ph"
_INDENT = "  "
_WIDTH = 100
_notations = WeakKeyDictionary["mmcore.Database", _core.Notation]()


def notation_of(database: "mmcore.Database") -> _core.Notation:
    """The ordinary notation of a database, or of the one under an overlay. It is made once."""
    loaded = database._loaded
    if loaded not in _notations:
        _notations[loaded] = _core.Notation(loaded._core)
    return _notations[loaded]


class Line(NamedTuple):
    text: str
    steps: Sequence[int] = ()
    """The steps of the proof that it states."""


class ProofSteps:
    """The steps of a theorem's stored proof, or of another. Each comes after its premises."""

    def __init__(self, database: "mmcore.Database", label: str, proof: str | None = None) -> None:
        steps = database._steps(label, proof)
        self.database = database
        self.label = label
        self.cited = [database.labels[number] for number in steps.labels]
        self.formulas = [database.spell(goal) for goal in steps.goals]
        self.premises: list[list[int]] = [row.tolist() for row in steps.premises]
        self.last = len(self.formulas) - 1
        own = set(database.hypotheses(label))
        self.hypotheses = {step for step, cited in enumerate(self.cited) if cited in own}

    def piece(self, root: int, kept: Collection[int]) -> dict[int, int]:
        """The steps that lead to `root` from the hypotheses and the `kept` steps.

        Each has the number of those that were first reached through it, itself included.
        """
        parents, pending = {root: root}, [root]
        while pending:
            step = pending.pop()
            for premise in self.premises[step]:
                if not (premise in parents or premise in kept or premise in self.hypotheses):
                    parents[premise] = step
                    pending.append(premise)
        sizes = dict.fromkeys(sorted(parents), 1)
        for step in sizes:
            if step != root:
                sizes[parents[step]] += sizes[step]
        return sizes

    def middle(self, piece: Mapping[int, int]) -> int | None:
        """The step that parts a piece most evenly, unless the piece has only its root."""
        inner = [step for step, size in piece.items() if size < len(piece)]
        return max(inner, key=lambda step: min(piece[step], len(piece) - piece[step]), default=None)

    def evenly_spaced(self, most: int) -> set[int]:
        """Some steps, between which no piece has more than `most`."""
        kept: set[int] = set()
        pending = [self.last]
        while pending:
            root = pending.pop()
            piece = self.piece(root, kept)
            if len(piece) > most and (middle := self.middle(piece)) is not None:
                kept.add(middle)
                pending += [root, middle]
        return kept


class SketchWriter:
    """Writes a sketch of one proof, with any choice of its steps."""

    def __init__(self, steps: ProofSteps) -> None:
        database, label = steps.database, steps.label
        self._steps = steps
        self._notation = notation_of(database)
        # A new theorem is not in the database whose notation this is.
        self._place = label if database._loaded._core.number(label) is not None else None
        self._has_context = any(map(_is_in_context, database._given(label)))
        self._statement = [Line(self._hypothesis(formula)) for formula in database._given(label)]
        self._known: dict[int, tuple[list[str], str]] = {}

    def lines(self, hints: Mapping[int, Sequence[str]], description: str = "") -> list[Line]:
        """The sketch. `hints` has each step that it states, with the lemmas that it names there."""
        steps = self._steps
        lines = [Line(f"theorem {steps.label}")]
        if description:
            lines += map(Line, _quoted(description))
        goal = self._claim(steps.formulas[steps.last])
        lines += [*self._statement, Line(f"show {goal}{_using(hints, steps.last)}", [steps.last])]
        if stated := sorted(set(hints) - {steps.last}):
            lines.append(Line(""))
        blocks: list[list[str]] = []
        for step in stated:
            assumptions, claim = self._step(step)
            # Leave each block whose assumptions this step does not share.
            outer = [each for block in blocks for each in block]
            while outer != assumptions[: len(outer)]:
                del outer[-len(blocks.pop()) :]
            if new := assumptions[len(outer) :]:
                lines.append(Line(f"{_INDENT * len(blocks)}assume {', '.join(new)}"))
                blocks.append(new)
            lines.append(Line(f"{_INDENT * len(blocks)}have {claim}{_using(hints, step)}", [step]))
        return lines

    def _print(self, formula: str) -> str:
        return self._notation.print([formula], self._place)[0]

    def _claim(self, formula: str) -> str:
        """A formula as it stands outside all blocks."""
        if not self._has_context:
            return self._print(formula)
        if _is_in_context(formula):
            [(_, claim)] = self._notation.split([formula], self._place)
            return claim
        return f"|- {self._print(formula)}"

    def _hypothesis(self, formula: str) -> str:
        database = self._steps.database
        (first, *rest) = formula.split()
        classes = {database.formula(each) for each in database.variables(self._steps.label)}
        if rest[:1] == ["="] and f"class {first}" in classes:
            return f"let {self._print(formula)}"
        if self._has_context:
            return f"given {self._claim(formula)}"
        return f"given |- {self._print(formula)}"

    def _step(self, step: int) -> tuple[list[str], str]:
        """What a step assumes, and what it claims."""
        if step not in self._known:
            formula = self._steps.formulas[step]
            [(assumptions, claim)] = self._notation.split([formula], self._place)
            if not self._has_context:
                self._known[step] = assumptions, claim
            elif CONTEXT in assumptions:
                self._known[step] = [each for each in assumptions if each != CONTEXT], claim
            else:
                self._known[step] = [], f"|- {self._print(formula)}"
        return self._known[step]


def _is_in_context(formula: str) -> bool:
    return formula.startswith(f"( {CONTEXT} -> ")


def _using(hints: Mapping[int, Sequence[str]], step: int) -> str:
    return f" using {' '.join(hints[step])}" if hints.get(step) else ""


def _quoted(description: str) -> list[str]:
    """A description in quotes. No line but the last ends in one, since that would close it."""
    text = f'"{description}"'.replace('" ', '"\0')
    lines = textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=_INDENT,
        subsequent_indent=_INDENT,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]
