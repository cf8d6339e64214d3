"""Ranks short texts by the words of a query. SQLite's FTS5 does the stemming and the scoring."""

import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np

from mmcore.support.arrays import Floats

# These count only inside a phrase, such as `law of cosines`.
STOP_WORDS = frozenset(
    {"a", "all", "an", "and", "any", "are", "as", "at", "be", "by", "can", "every", "for", "from"}
    | {"has", "have", "if", "iff", "in", "is", "it", "its", "of", "on", "or", "that", "the"}
    | {"then", "there", "to", "with"}
)
# Each further word of a query costs a pass over the texts that hold it.
MAX_WORDS = 24
# A word that occurs this often would take milliseconds in each query, so it is scored beforehand.
FREQUENT = 700
_ROW = np.dtype([("number", np.int64), ("rank", np.float32)])
_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile("['\N{RIGHT SINGLE QUOTATION MARK}]s\\b")


def words_of(text: str) -> list[str]:
    return _WORD.findall(_POSSESSIVE.sub("", text.lower()))


def key_words(query: str) -> list[str]:
    """The words of a query that tell texts apart."""
    words = words_of(query)[:MAX_WORDS]
    return list(dict.fromkeys([word for word in words if word not in STOP_WORDS] or words))


def phrases(query: str) -> list[str]:
    """Each key word of a query with the next one, and the stop words between them."""
    words = words_of(query)[:MAX_WORDS]
    places = [place for place, word in enumerate(words) if word not in STOP_WORDS]
    return [" ".join(words[first : second + 1]) for first, second in pairwise(places)]


class Texts:
    """Numbered texts. Threads may share it."""

    def __init__(self, texts: Mapping[int, str], count: int) -> None:
        """Their numbers are below `count`."""
        self._count = count
        self._lock = threading.Lock()
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._connection.execute(
            "create virtual table texts using fts5"
            "(text, content='', tokenize='porter unicode61 remove_diacritics 2')"
        )
        rows = ((number, _POSSESSIVE.sub("", text)) for number, text in texts.items() if text)
        with self._connection:
            self._connection.executemany("insert into texts(rowid, text) values (?, ?)", rows)
        counts = Counter(_WORD.findall(" ".join(texts.values()).lower()))
        frequent = {word for word, times in counts.items() if times >= FREQUENT} - STOP_WORDS
        self._known = {f'"{word}"': self._rows(f'"{word}"') for word in frequent}

    def with_any(self, terms: Iterable[str]) -> Floats:
        """By number: the BM25 score of each text for these words and phrases, or zero."""
        return self._scores(" OR ".join(f'"{term}"' for term in terms))

    def with_all(self, terms: Iterable[str]) -> Floats:
        """The same, where a text that lacks one of them gets zero."""
        return self._scores(" AND ".join(f'"{term}"' for term in terms))

    def _scores(self, expression: str) -> Floats:
        scores = np.zeros(self._count, np.float32)
        if expression:
            rows = self._known[expression] if expression in self._known else self._rows(expression)
            scores[rows["number"]] = -rows["rank"]
        return scores

    def _rows(self, expression: str) -> np.ndarray:
        with self._lock:
            request = "select rowid, bm25(texts) from texts where texts match ?"
            return np.fromiter(self._connection.execute(request, (expression,)), _ROW)
