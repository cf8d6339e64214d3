"""What the ranking knows of each lemma, whatever the query."""

import re
from collections import defaultdict
from functools import cached_property

import numpy as np

from mmcore import _core
from mmcore.database.descriptions import description_of
from mmcore.database.sections import section_titles
from mmcore.support.arrays import Floats, Integers

DISCOURAGED = "(New usage is discouraged.)"
# What the logarithm of a lemma's uses adds to its score, and what each drawback takes from it.
PER_USE = 0.3
IN_MATHBOX = 1.5
IS_DISCOURAGED = 1.5
IS_AUXILIARY = 2.0
# How set.mm starts the description of a lemma that serves one proof, or that is kept for history.
_AUXILIARY = re.compile(r"Lemma (\w+ )?for |Obsolete |Alternate proof |Technical lemma ")


class Lemmas:
    """The assertions of typecode `|-`. Its arrays and dictionaries go by statement number."""

    def __init__(self, database: _core.Database) -> None:
        self.database = database
        self.core = _core.Finder(database)
        self.labels = database.labels()
        self.numbers: list[int] = self.core.lemmas().tolist()
        self.descriptions = {it: description_of(database, self.labels[it]) for it in self.numbers}
        self.families = self.core.families()
        """The number of the earliest lemma that says the same."""
        self._members = defaultdict[int, list[int]](list)
        for number, family in zip(self.numbers, self.families[self.numbers].tolist(), strict=True):
            self._members[family].append(number)
        self.own_uses = self.core.uses()
        self.uses = np.bincount(self.families, self.own_uses, len(self.labels))[self.families]
        """How many stored proofs cite some lemma of its family."""
        self.is_lemma = self.mask(self.numbers)
        self.is_discouraged = self.mask(
            [number for number, text in self.descriptions.items() if DISCOURAGED in text]
        )
        self.is_in_mathbox = self._mathboxes()
        is_auxiliary = self.mask(
            [number for number, text in self.descriptions.items() if _AUXILIARY.match(text)]
        )
        self.drawbacks: Floats = (
            IN_MATHBOX * self.is_in_mathbox
            + IS_DISCOURAGED * self.is_discouraged
            + IS_AUXILIARY * is_auxiliary
        ).astype(np.float32)
        self.merits: Floats = (PER_USE * np.log1p(self.uses) - self.drawbacks).astype(np.float32)

    def mask(self, numbers: list[int] | Integers) -> np.ndarray:
        """By statement: whether it is one of `numbers`."""
        mask = np.zeros(len(self.labels), bool)
        mask[numbers] = True
        return mask

    def _mathboxes(self) -> np.ndarray:
        """They end with their file, since what includes that file is the user's own."""
        first = self.core.first_mathbox()
        if first is None:
            return self.mask([])
        files = [self.database.site(label).file for label in self.labels[first:]]
        return self.mask([first + place for place, file in enumerate(files) if file == files[0]])

    @cached_property
    def sections(self) -> dict[int, tuple[str, ...]]:
        """The titles over each lemma and each syntax axiom, from the outermost in."""
        numbers = self.numbers + [syntax for syntax, _ in self.core.syntax()]
        titles = section_titles(self.database, [self.labels[number] for number in numbers])
        return dict(zip(numbers, titles, strict=True))

    def statement(self, label: str) -> str:
        """A lemma in ordinary notation, as `hypothesis & hypothesis => formula`."""
        *premises, claim = self.core.print(label)
        return f"{' & '.join(premises)} => {claim}" if premises else claim

    def forms(self, number: int, allowed: np.ndarray) -> list[int]:
        """The allowed lemmas that say what this one does. The closed form comes first."""

        def rank(form: int) -> tuple[float, int, int]:
            hypotheses = self.database.hypotheses(self.labels[form], floating=False)
            return float(self.drawbacks[form]), min(len(hypotheses), 1), -int(self.own_uses[form])

        family = self._members[int(self.families[number])]
        return sorted((form for form in family if allowed[form]), key=rank)
