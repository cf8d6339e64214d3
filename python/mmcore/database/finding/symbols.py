"""A database's notation, and the words in which its comments explain each piece."""

from functools import cached_property

import numpy as np

from mmcore.database.descriptions import description_of, first_sentence, plain, symbol_comment
from mmcore.database.disjoint import own_variables
from mmcore.database.finding.lemmas import Lemmas
from mmcore.database.finding.words import STOP_WORDS, Texts, key_words, words_of

# The words with which set.mm introduces any syntax, as in `Extend class notation to include ...`.
_FILLER = STOP_WORDS | {
    *("class", "declare", "define", "definition", "extend", "function", "include", "notation"),
    *("operation", "operator", "predicate", "read", "symbol", "syntax", "used", "wff"),
}
# The most words that explain one piece of notation.
MAX_GLOSS = 8
# What each word of an explanation costs that the query does not hold, and the most that may.
PER_SPARE_WORD = 1.0
MAX_SPARE_WORDS = 4


class Symbols:
    """Each piece of notation goes by the number of its syntax axiom."""

    def __init__(self, lemmas: Lemmas) -> None:
        self._lemmas = lemmas
        database = lemmas.database
        self.definitions = dict(sorted(lemmas.core.syntax()))
        self.introduced: dict[str, int] = {}
        """By constant: the first syntax axiom that holds it."""
        for syntax in self.definitions:
            label = lemmas.labels[syntax]
            variables = own_variables(database, label)
            for symbol in database.formula(label).split()[1:]:
                if symbol not in variables:
                    self.introduced.setdefault(symbol, syntax)

    @cached_property
    def glosses(self) -> dict[int, list[str]]:
        """A few words for each piece: its own symbols, their comments, and its description."""
        database, labels = self._lemmas.database, self._lemmas.labels
        sources = [text for _, text in database.sources()]
        texts: dict[int, list[str]] = {syntax: [] for syntax in self.definitions}
        for symbol, syntax in self.introduced.items():
            name = symbol if symbol.isalpha() and len(symbol) > 1 else ""
            texts[syntax] += [name, symbol_comment(database, sources, symbol)]
        glosses = {}
        for syntax, own in texts.items():
            sentence = first_sentence(plain(description_of(database, labels[syntax])))
            prose = " ".join([*own, *sentence.split("`")[::2]])
            words = (word for word in words_of(prose) if word not in _FILLER)
            glosses[syntax] = list(dict.fromkeys(words))[:MAX_GLOSS]
        return glosses

    @cached_property
    def _texts(self) -> Texts:
        texts = {syntax: " ".join(words) for syntax, words in self.glosses.items()}
        return Texts(texts, len(self._lemmas.labels))

    def named_by(self, query: str) -> list[int]:
        """The pieces whose explanation holds every word of the query, the likeliest first."""
        words = [word for word in key_words(query) if word not in _FILLER]
        scores = {}
        for syntax in np.flatnonzero(self._texts.with_all(words)).tolist():
            spare = len(self.glosses[syntax]) - len(words)
            mentions = len(self._lemmas.core.mentioning(syntax))
            if spare <= MAX_SPARE_WORDS and mentions:
                drawback = 3.0 * self._lemmas.is_in_mathbox[syntax]
                scores[syntax] = np.log(mentions) - PER_SPARE_WORD * spare - drawback
        return sorted(scores, key=lambda syntax: -scores[syntax])
