"""What a query returns."""

import textwrap
from dataclasses import dataclass
from typing import Any, Literal

from mmcore.database.descriptions import first_sentence, plain
from mmcore.support.notebooks import Code, table

Kind = Literal["theorem", "axiom", "definition", "notation"]
# The most characters of a description that a list of entries shows.
SUMMARY_WIDTH = 160


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A lemma with its other forms, or a piece of notation with its definition."""

    label: str
    """For notation, that of its syntax axiom."""
    kind: Kind
    hypotheses: tuple[str, ...]
    formula: str
    """In the database's spelling, as the hypotheses are, and without a typecode."""
    statement: str
    """In ordinary notation, as `hypothesis & hypothesis => formula`."""
    description: str
    section: str
    """The title of the nearest header above it."""
    uses: int
    """How many stored proofs cite one of its forms. For notation, how many lemmas hold it."""
    forms: tuple[str, ...] = ()
    """The other lemmas that say the same, as a closed formula, an inference or a deduction."""
    definition: str | None = None
    """For notation: the first axiom or definition that holds it."""
    lemmas: tuple[str, ...] = ()
    """For notation: the most used lemmas about it."""
    is_discouraged: bool = False
    is_in_mathbox: bool = False

    @property
    def summary(self) -> str:
        """The start of its description."""
        sentence = first_sentence(plain(self.description))
        return textwrap.shorten(sentence, SUMMARY_WIDTH, placeholder=" ...")

    @property
    def notes(self) -> list[str]:
        """What else a list of entries says of it."""
        notes = [f"defined by {self.definition}"] if self.definition else []
        if self.lemmas:
            notes.append(f"most used: {' '.join(self.lemmas)}")
        if self.forms:
            notes.append(f"also {' '.join(self.forms)}")
        if self.is_discouraged:
            notes.append("discouraged")
        if self.is_in_mathbox:
            notes.append("in a mathbox")
        return notes

    def __str__(self) -> str:
        details = [self.summary, "; ".join(self.notes)]
        return "\n    ".join([f"{self.label}  {self.statement}", *filter(None, details)])

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        """IPython shows each entry of a list in this way."""
        printer.text(f"<Entry {self.label}: {self.statement}>")

    def _repr_html_(self) -> str:
        about = " ".join([self.summary, "; ".join(self.notes)])
        return table([[Code(self.label), Code(self.statement), about]])
