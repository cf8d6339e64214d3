"""Scores of a network's outputs. Each is a share, or None where no example qualifies."""

from collections.abc import Collection, Iterable
from itertools import product
from statistics import fmean
from typing import NamedTuple

from mmcore.syntax import _english as english
from mmcore.syntax._corpus import ASK, Words
from mmcore.syntax._formulas import linear_swap, right_operand

Scores = dict[str, float | None]

PREPOSED = ("first", "second", "other")
DELETED = ("first", "second", "none")


class Answer(NamedTuple):
    source: Words
    target: Words
    output: Words


def question_scores(test: list[Answer], generalisation: list[Answer]) -> Scores:
    diagnostic = [answer for answer in generalisation if _is_diagnostic(answer.source)]
    kinds = [_question_kind(answer) for answer in diagnostic]
    return {
        "test_exact": _exact(test),
        "test_part_of_speech": _share(_tags(each.output) == _tags(each.target) for each in test),
        "generalisation_exact": _exact(generalisation),
        "first_word": _share(each.output[0] == each.target[0] for each in diagnostic),
        "first_word_narrow": _share(
            each.output[0] == each.target[0] for each in diagnostic if _is_narrow(each.source)
        ),
        "first_word_linear": _share(
            each.output[0] == _auxiliaries(each.source)[0] for each in diagnostic
        ),
        **{
            kind_name(*wanted): _share(kind == wanted for kind in kinds)
            for wanted in product(PREPOSED, DELETED)
        },
    }


def formula_scores(
    test: list[Answer], generalisation: list[Answer], connectives: Collection[str]
) -> Scores:
    # Every output opens with a bracket, so it is the next symbol that shows the rule.
    with_linear = [(each, linear_swap(each.source, connectives)) for each in generalisation]
    diagnostic = [
        (each, linear) for each, linear in with_linear if linear and linear[1] != each.target[1]
    ]
    operands = [(each, right_operand(each.source, each.target)) for each, _ in diagnostic]
    return {
        "test_exact": _exact(test),
        "generalisation_exact": _exact(generalisation),
        "generalisation_linear": _share(each.output == linear for each, linear in with_linear),
        "first_symbol": _share(each.output[1:2] == each.target[1:2] for each, _ in diagnostic),
        "first_symbol_linear": _share(
            each.output[1:2] == linear[1:2] for each, linear in diagnostic
        ),
        "first_operand": _share(
            each.output[1 : 1 + len(operand)] == operand for each, operand in operands if operand
        ),
    }


def kind_name(preposed: str, deleted: str) -> str:
    return f"prepose_{preposed}_delete_{deleted}"


def _is_diagnostic(source: Words) -> bool:
    """Whether the subject's clause and the main clause have different auxiliaries of one number."""
    auxiliaries = _auxiliaries(source)
    if not english.has_subject_clause(source) or len(auxiliaries) < 2:
        return False
    first, main = auxiliaries[:2]
    plural = english.PLURAL_AUXILIARIES
    return first != main and (first in plural) == (main in plural)


def _is_narrow(source: Words) -> bool:
    """Whether the authors' scorer counts a telling question: modals must be forms of one verb."""
    pair = set(_auxiliaries(source)[:2])
    return pair.isdisjoint(english.MODALS) or pair in ({"can", "could"}, {"will", "would"})


def _question_kind(answer: Answer) -> tuple[str, str] | None:
    """Which auxiliary the output puts in front and which it deletes, if it changes nothing else."""
    sentence, opening = answer.source[:-2], answer.output[0]
    if opening not in english.AUXILIARIES:
        return None
    first, second = english.auxiliary_places(answer.source)[:2]
    preposed = {answer.source[first]: "first", answer.source[second]: "second"}.get(
        opening, "other"
    )
    for deleted, place in zip(DELETED, (first, second, len(sentence)), strict=True):
        if answer.output[1:] == (*sentence[:place], *sentence[place + 1 :], "?", ASK):
            return preposed, deleted
    return None


def _auxiliaries(words: Words) -> list[str]:
    return [words[place] for place in english.auxiliary_places(words)]


def _tags(words: Words) -> list[str]:
    return [english.PARTS_OF_SPEECH.get(word, word) for word in words]


def _exact(answers: list[Answer]) -> float | None:
    return _share(answer.output == answer.target for answer in answers)


def _share(outcomes: Iterable[bool]) -> float | None:
    counted = list(outcomes)
    return fmean(counted) if counted else None
