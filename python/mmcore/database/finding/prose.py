"""Ranks lemmas by the words of a query."""

from collections import defaultdict

import numpy as np

from mmcore.database.descriptions import first_sentence, plain
from mmcore.database.finding.lemmas import Lemmas
from mmcore.database.finding.symbols import Symbols
from mmcore.database.finding.synonyms import SYNONYMS
from mmcore.database.finding.words import Texts, key_words, phrases
from mmcore.support.arrays import Floats

# The weights of a lemma's texts: the first sentence of its description, the rest of that, the
# title of its section, and the words for the notation in its conclusion.
HEADLINE = 0.5
REST = 0.2
SECTION = 0.15
NOTATION = 0.25
# The weight of a phrase, and that of set.mm's word for one in the query, where a word has 1.
PHRASE = 0.35
SYNONYM = 0.8
# The weight of a word in another text than the one where it scores best.
REPEATED = 0.4
# What a lemma gains whose texts together hold all words of the query. A part gains less.
COVERAGE = 4.0
# What the logarithm of a description's length adds. Well-known theorems are described at length.
PER_WORD = 0.5
# Notation that more than this share of all lemmas holds says nothing of any.
COMMON = 0.06
# The explanations of most notation hold some of these words.
_VAGUE = frozenset({"class", "classes", "complex", "number", "numbers", "relation", "set", "two"})


class Prose:
    def __init__(self, lemmas: Lemmas, symbols: Symbols) -> None:
        # Most statements are hypotheses, so the arrays here go by the place among the lemmas.
        self._numbers = np.array(lemmas.numbers, np.int64)
        count = len(lemmas.numbers)
        self._statement_count = len(lemmas.labels)
        whole = dict(enumerate(map(plain, lemmas.descriptions.values())))
        notation = defaultdict[int, list[str]](list)
        for syntax, gloss in symbols.glosses.items():
            mentioning = np.searchsorted(self._numbers, lemmas.core.mentioning(syntax)).tolist()
            words = [word for word in gloss if word not in _VAGUE]
            if len(mentioning) <= max(COMMON * len(whole), 100):
                for number in mentioning:
                    notation[number] += words
        headlines = {number: first_sentence(text) for number, text in whole.items()}
        self._headlines = Texts(headlines, count)
        self._rests = Texts({it: text[len(headlines[it]) :] for it, text in whole.items()}, count)
        self._notation = Texts({it: " ".join(words) for it, words in notation.items()}, count)

        # Thousands of lemmas may share a title, which is indexed once.
        titles = [" ".join(lemmas.sections[number][-1:]) for number in lemmas.numbers]
        numbers = {title: number for number, title in enumerate(dict.fromkeys(titles))}
        self._titles = Texts({number: title for title, number in numbers.items()}, len(numbers))
        self._title_numbers = np.array([numbers[title] for title in titles], np.int64)
        self._fame = PER_WORD * np.log1p([text.count(" ") for text in whole.values()])

    def scores(self, query: str) -> Floats:
        """By statement: how well it fits, or minus infinity if it has none of the words."""
        words = key_words(query)
        scores, held = np.zeros((2, len(self._fame)), np.float32)
        for word in words:
            own = self._score(word)
            for synonym in SYNONYMS.get(word.removesuffix("s"), SYNONYMS.get(word, ())):
                own = np.maximum(own, SYNONYM * self._score(synonym))
            scores += own
            held += own > 0
        pairs = phrases(query)
        scores += PHRASE * HEADLINE * self._headlines.with_any(pairs)
        scores += PHRASE * REST * self._rests.with_any(pairs)
        scores += COVERAGE * (held / max(len(words), 1)) ** 2 + self._fame
        by_statement = np.full(self._statement_count, -np.inf, np.float32)
        by_statement[self._numbers[held > 0]] = scores[held > 0]
        return by_statement

    def _score(self, word: str) -> Floats:
        """A word counts in full where it scores best, and for a part in the other texts."""
        scores = np.stack(
            [
                HEADLINE * self._headlines.with_any([word]),
                REST * self._rests.with_any([word]),
                NOTATION * self._notation.with_any([word]),
                SECTION * self._titles.with_any([word])[self._title_numbers],
            ]
        )
        best = scores.max(axis=0)
        total: Floats = best + REPEATED * (scores.sum(axis=0) - best)
        return total
