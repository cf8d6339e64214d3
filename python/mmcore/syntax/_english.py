"""The paper's two fragments of English.

The authors' grammar files make all alternatives equally likely, but their released data do not.
The weights here are the shares counted in those data.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

from mmcore.syntax._corpus import ASK, DECLARE, Corpus, Example, Words
from mmcore.syntax._settings import Settings

DETERMINERS = ("the", "some", "my", "your", "our", "her")
SINGULARS = (
    *("newt", "orangutan", "peacock", "quail", "raven", "salamander", "tyrannosaurus"),
    *("unicorn", "vulture", "walrus", "xylophone", "yak", "zebra"),
)
PLURALS = tuple(noun + ("es" if noun.endswith("s") else "s") for noun in SINGULARS)
NOUNS = SINGULARS + PLURALS
INTRANSITIVES = ("giggle", "smile", "sleep", "swim", "wait", "move", "change", "read", "eat")
TRANSITIVES = (
    *("entertain", "amuse", "high_five", "applaud", "confuse"),
    *("admire", "accept", "remember", "comfort"),
)
PREPOSITIONS = ("around", "near", "with", "upon", "by", "behind", "above", "below")
RELATIVISERS = ("who", "that")
MODALS = ("can", "could", "will", "would")
SINGULAR_AUXILIARIES = ("does", "doesn't")
PLURAL_AUXILIARIES = ("do", "don't")
AUXILIARIES = MODALS + SINGULAR_AUXILIARIES + PLURAL_AUXILIARIES

PARTS_OF_SPEECH = {
    word: part
    for part, words in {
        "Det": DETERMINERS,
        "N": NOUNS,
        "Vi": INTRANSITIVES,
        "Vt": TRANSITIVES,
        "Prep": PREPOSITIONS,
        "Rel": RELATIVISERS,
        "Aux": AUXILIARIES,
    }.items()
    for word in words
}

_MODIFIERS = ("bare", "preposition", "clause")
_CLAUSES = ("intransitive", "transitive", "gap")


class _Grammar(NamedTuple):
    agreement: bool
    subjects: Sequence[int]  # by _MODIFIERS
    objects: Sequence[int]  # no object, then by _MODIFIERS
    subject_clauses: Sequence[int]  # by _CLAUSES
    object_clauses: Sequence[int]


_GRAMMARS = {
    "no-agreement": _Grammar(False, (50, 20, 30), (25, 25, 25, 25), (34, 33, 33), (50, 26, 24)),
    "agreement": _Grammar(True, (51, 21, 28), (22, 24, 23, 30), (25, 25, 50), (49, 26, 25)),
}


def generate(language: str, settings: Settings) -> Corpus:
    """Draw the three sets. No sentence occurs twice among them, whatever its task."""
    rng = random.Random(f"{language} {settings.data_seed}")
    sampler = _SentenceSampler(_GRAMMARS[language], rng)
    seen: set[Words] = set()

    familiar: list[Example] = []
    while len(familiar) < settings.train_size + settings.test_size:
        sentence = sampler.sentence()
        if sentence in seen:
            continue
        seen.add(sentence)
        if rng.random() < 0.5:
            familiar.append(identity(sentence))
        elif not has_subject_clause(sentence):
            familiar.append(question(sentence))
    # Short sentences run out early, so the last ones drawn would make an unfair test set.
    rng.shuffle(familiar)

    withheld: list[Example] = []
    while len(withheld) < settings.generalisation_size:
        sentence = sampler.sentence()
        if has_subject_clause(sentence) and sentence not in seen:
            seen.add(sentence)
            withheld.append(question(sentence))
    return Corpus(familiar[: settings.train_size], familiar[settings.train_size :], withheld)


def identity(sentence: Words) -> Example:
    return Example((*sentence, ".", DECLARE), (*sentence, ".", DECLARE))


def question(sentence: Words) -> Example:
    main = auxiliary_places(sentence)[has_subject_clause(sentence)]
    inverted = (sentence[main], *sentence[:main], *sentence[main + 1 :])
    return Example((*sentence, ".", ASK), (*inverted, "?", ASK))


def has_subject_clause(sentence: Words) -> bool:
    return len(sentence) > 2 and sentence[2] in RELATIVISERS


def auxiliary_places(sentence: Words) -> list[int]:
    return [place for place, word in enumerate(sentence) if word in AUXILIARIES]


class _SentenceSampler:
    def __init__(self, grammar: _Grammar, rng: random.Random) -> None:
        self._grammar = grammar
        self._rng = rng

    def sentence(self) -> Words:
        grammar = self._grammar
        rng = self._rng
        subject = self._phrase(
            rng.choices(_MODIFIERS, grammar.subjects)[0], grammar.subject_clauses
        )
        auxiliary = self._auxiliary(subject)
        modifier = rng.choices((None, *_MODIFIERS), grammar.objects)[0]
        if modifier is None:
            return (*subject, auxiliary, rng.choice(INTRANSITIVES))
        verb = rng.choice(TRANSITIVES)
        return (*subject, auxiliary, verb, *self._phrase(modifier, grammar.object_clauses))

    def _phrase(self, modifier: str, clauses: Sequence[int]) -> Words:
        head = self._noun()
        if modifier == "bare":
            return head
        if modifier == "preposition":
            return (*head, self._rng.choice(PREPOSITIONS), *self._noun())
        return (*head, self._rng.choice(RELATIVISERS), *self._clause(head, clauses))

    def _clause(self, head: Words, weights: Sequence[int]) -> Words:
        kind = self._rng.choices(_CLAUSES, weights)[0]
        if kind == "intransitive":
            return (self._auxiliary(head), self._rng.choice(INTRANSITIVES))
        other = self._noun()
        verb = self._rng.choice(TRANSITIVES)
        if kind == "transitive":
            return (self._auxiliary(head), verb, *other)
        return (*other, self._auxiliary(other), verb)

    def _noun(self) -> Words:
        return (self._rng.choice(DETERMINERS), self._rng.choice(NOUNS))

    def _auxiliary(self, subject: Words) -> str:
        if not self._grammar.agreement:
            return self._rng.choice(MODALS)
        plural = subject[1] in PLURALS
        return self._rng.choice(PLURAL_AUXILIARIES if plural else SINGULAR_AUXILIARIES)
