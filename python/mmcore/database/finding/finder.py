"""Tells what kind of query it has been given, and turns scores into entries."""

import re
import threading
from dataclasses import dataclass
from fnmatch import translate
from functools import cached_property

import numpy as np

from mmcore import _core
from mmcore.database.descriptions import description_of
from mmcore.database.finding.entries import Entry, Kind
from mmcore.database.finding.lemmas import Lemmas
from mmcore.database.finding.prose import Prose
from mmcore.database.finding.symbols import Symbols
from mmcore.errors import Error
from mmcore.support.arrays import Floats, Integers

# The most pieces of notation that a query lists, and the most lemmas that each names.
MAX_NOTATION = 2
MAX_LEMMAS = 8
# What a label scores that starts with the query, or fits its `*`. Words score about as much.
LIKE_LABEL = 3.0
_LABEL = re.compile(r"[\w.*-]*[a-zA-Z][\w.*-]*", re.ASCII)
# What a formula has and a sentence lacks.
_FORMULA_MARK = re.compile(r"[_=<>^+*/\\`|~]|\w\(|(?<!\S)[eAE]\.\s")
_WILDCARD = re.compile(r"(?<![\w|^/])_(?![\w|])")
_PLAIN_WORD = re.compile(r"(?<![\w(])[A-Za-z][a-z]{2,}(?![\w(])")


@dataclass(frozen=True, eq=False)
class Place:
    """Where a lemma is wanted."""

    theorem: str | None
    """The theorem whose proof is to cite it, unless that is a new one at the end."""
    allowed: np.ndarray
    """By statement: whether it may be cited there."""


class Finder:
    """The indexes of one database. Each is built at first need, and threads may share them."""

    def __init__(self, database: _core.Database) -> None:
        self._database = database
        self.lemmas = Lemmas(database)
        self._symbols = Symbols(self.lemmas)
        self._lock = threading.Lock()
        self._prose: Prose | None = None

    def prepare(self) -> Prose:
        """Build now the index that a query in words needs."""
        with self._lock:
            if self._prose is None:
                self._prose = Prose(self.lemmas, self._symbols)
            return self._prose

    def place(self, theorem: str | None, restrictor: _core.Restrictor | None = None) -> Place:
        """The default restrictions are set.mm's rules."""
        usable = self.lemmas.core.usable(restrictor or self._rules, theorem)
        return Place(theorem, self.lemmas.mask(usable))

    @cached_property
    def _rules(self) -> _core.Restrictor:
        return _core.Restrictor(self._database, True, [], False, False)

    def find(self, query: str, goal: str | None, place: Place | None, limit: int) -> list[Entry]:
        place = place or Place(None, self.lemmas.is_lemma)
        query = _formula(query)
        if bool(query) == (goal is not None):
            raise Error("give either a query or a goal")
        if goal is not None:
            helping = self.lemmas.core.helping(_formula(goal), place.theorem)
            return self._best(self._spread(*helping), place, limit)

        if syntax := self._symbols.introduced.get(query):
            first = self._pieces([syntax], place)
            scores = self._spread(self.lemmas.core.mentioning(syntax), np.zeros(1, np.float32))
            if query.isalpha():
                scores = np.maximum(scores, self.prepare().scores(query))
        elif (matching := self._as_pattern(query, place)) is not None:
            first = []
            scores = matching
        elif _LABEL.fullmatch(query) and "*" in query:
            first = []
            scores = self._like_label(query)
        else:
            scores = self.prepare().scores(query)
            if _LABEL.fullmatch(query):
                scores = np.maximum(scores, self._like_label(f"{query}*"))
            first = self._pieces(self._symbols.named_by(query), place)

        number = self._database.number(query)
        if number is not None and number in self._symbols.definitions:
            first = self._pieces([number], place)
        elif number is not None and place.allowed[number]:
            first.insert(0, self._entry(number, place))
            scores[self.lemmas.families == self.lemmas.families[number]] = -np.inf
        return (first + self._best(scores, place, limit))[:limit]

    def entry(self, name: str) -> Entry:
        """The entry for a label or a symbol."""
        everywhere = Place(None, self.lemmas.is_lemma)
        number = self._database.number(name)
        number = self._symbols.introduced.get(name) if number is None else number
        if number is not None and number in self._symbols.definitions:
            return self._piece(number, everywhere)
        if number is None or not everywhere.allowed[number]:
            raise Error(f"there is no lemma or symbol `{name}`")
        return self._entry(number, everywhere)

    def _as_pattern(self, query: str, place: Place) -> Floats | None:
        """The scores if the query is a pattern. One that is meant as such must be readable."""
        if self._database.number(query) is not None or query.isalpha():
            return None
        try:
            return self._spread(*self.lemmas.core.matching(query, place.theorem))
        except Error:
            words = [it for it in _PLAIN_WORD.findall(query) if not self._database.is_symbol(it)]
            is_prose = bool(words) and not _WILDCARD.search(query)
            if _FORMULA_MARK.search(query) and not is_prose and not _LABEL.fullmatch(query):
                raise
        return None

    def _like_label(self, glob: str) -> Floats:
        fits = re.compile(translate(glob)).match
        labels = self.lemmas.labels
        numbers = [number for number in self.lemmas.numbers if fits(labels[number])]
        lengths = np.array([len(labels[number]) for number in numbers], np.float32)
        scores = (LIKE_LABEL - (lengths - len(glob)) / 2).astype(np.float32)
        return self._spread(np.array(numbers, np.int64), scores)

    def _spread(self, numbers: Integers, scores: Floats) -> Floats:
        """By statement: its score, or minus infinity if it is not one of `numbers`."""
        spread = np.full(len(self.lemmas.labels), -np.inf, np.float32)
        spread[numbers] = scores
        return spread

    def _leaders(self, scores: Floats, place: Place, limit: int) -> list[int]:
        """The leading form of each of the best families."""
        lemmas = self.lemmas
        numbers = np.flatnonzero(np.isfinite(scores) & place.allowed)
        totals = scores[numbers] + lemmas.merits[numbers]
        ranked = numbers[np.argsort(-totals, kind="stable")]
        _, firsts = np.unique(lemmas.families[ranked], return_index=True)
        best = ranked[np.sort(firsts)[:limit]].tolist()
        return [lemmas.forms(number, place.allowed)[0] for number in best]

    def _best(self, scores: Floats, place: Place, limit: int) -> list[Entry]:
        return [self._entry(number, place) for number in self._leaders(scores, place, limit)]

    def _entry(self, number: int, place: Place) -> Entry:
        lemmas = self.lemmas
        database = self._database
        label = lemmas.labels[number]
        hypotheses = database.hypotheses(label, floating=False)
        others = [form for form in lemmas.forms(number, place.allowed) if form != number]
        return Entry(
            label=label,
            kind=kind_of(database, label),
            hypotheses=tuple(database.formula(each).partition(" ")[2] for each in hypotheses),
            formula=database.formula(label).partition(" ")[2],
            statement=lemmas.statement(label),
            description=lemmas.descriptions[number],
            section=" ".join(lemmas.sections[number][-1:]),
            uses=int(lemmas.uses[number]),
            forms=tuple(lemmas.labels[form] for form in others),
            is_discouraged=bool(lemmas.is_discouraged[number]),
            is_in_mathbox=bool(lemmas.is_in_mathbox[number]),
        )

    def _pieces(self, candidates: list[int], place: Place) -> list[Entry]:
        """Notation counts as allowed if some lemma about it is."""
        mentioning = self.lemmas.core.mentioning
        allowed = [syntax for syntax in candidates if place.allowed[mentioning(syntax)].any()]
        return [self._piece(syntax, place) for syntax in allowed[:MAX_NOTATION]]

    def _piece(self, syntax: int, place: Place) -> Entry:
        lemmas, label = self.lemmas, self.lemmas.labels[syntax]
        mentioning = lemmas.core.mentioning(syntax)
        definition = self._symbols.definitions[syntax]
        scores = self._spread(mentioning[mentioning != definition], np.zeros(1, np.float32))
        formula = self._database.formula(label).partition(" ")[2]
        return Entry(
            label=label,
            kind="notation",
            hypotheses=(),
            formula=formula,
            statement=formula,
            description=description_of(self._database, label),
            section=" ".join(lemmas.sections[syntax][-1:]),
            uses=len(mentioning),
            definition=None if definition is None else lemmas.labels[definition],
            lemmas=tuple(lemmas.labels[it] for it in self._leaders(scores, place, MAX_LEMMAS)),
            is_in_mathbox=bool(lemmas.is_in_mathbox[syntax]),
        )


def kind_of(database: _core.Database, label: str) -> Kind:
    """What kind of assertion has this label."""
    site = database.site(label)
    if site.proof_start < site.proof_end:
        return "theorem"
    if not database.formula(label).startswith("|- "):
        return "notation"
    return "definition" if label.startswith("df-") else "axiom"


def _formula(text: str) -> str:
    """A query on one line, without the typecode that it may have been copied with."""
    return " ".join(text.split()).removeprefix("|- ")
