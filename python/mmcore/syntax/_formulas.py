"""The formula task: copy `( A op B )`, or swap its operands.

Training shows the swap only where the main connective is also the first one in the text. A tree
rule (split at the main connective) and a linear rule (split at the first) both fit that.
"""

import random
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

import mmcore
from mmcore.errors import Error
from mmcore.syntax._corpus import COPY, SWAP, Corpus, Example, Words
from mmcore.syntax._settings import Settings

# With its task token, the longest formula is as long as the longest English input.
_MAX_TOKENS = 17
# A symbol that training barely shows cannot be copied, which says nothing about structure.
_MAX_SYMBOLS = 128


def from_database(path: Path, settings: Settings) -> Corpus:
    swaps = mmcore.Database(path)._core.formula_swaps(_MAX_TOKENS)
    corpus = split(swaps, settings)
    if not all(corpus):
        raise Error(
            f"{path} has too few formulas ( A op B ) of at most {_MAX_TOKENS} symbols: the task "
            "needs about a dozen, two of them with another connective before the main one"
        )
    return corpus


def split(swaps: Iterable[tuple[str, str, bool]], settings: Settings) -> Corpus:
    """Share out (formula, swapped, main connective is first). No formula is used twice.

    The sizes in `settings` are upper limits. Generalisation takes at most half of the formulas
    whose main connective is not first, to leave the rest for copying, and the test at most a tenth
    of what remains.
    """
    first_of = {
        Example((*formula.split(), SWAP), (*swapped.split(), SWAP)): first
        for formula, swapped, first in sorted(swaps)
    }
    counts = Counter(symbol for swap in first_of for symbol in swap.source[:-1])
    common = {symbol for symbol, _ in counts.most_common(_MAX_SYMBOLS)}
    # The core sees no binary connective in ( A /\ B /\ C ), but a network reading the text does.
    connectives = main_connectives(first_of)
    formulas = [
        (swap, first and linear_swap(swap.source, connectives) == swap.target)
        for swap, first in first_of.items()
        if common.issuperset(swap.source[:-1])
    ]
    rng = random.Random(f"formulas {settings.data_seed}")
    rng.shuffle(formulas)

    wanted = min(settings.generalisation_size, sum(not first for _, first in formulas) // 2)
    familiar: list[Example] = []
    withheld: list[Example] = []
    for swap, first in formulas:
        if not first and len(withheld) < wanted:
            withheld.append(swap)
        elif first and rng.random() < 0.5:
            familiar.append(swap)
        else:
            copy = (*swap.source[:-1], COPY)
            familiar.append(Example(copy, copy))
    # The withheld formulas came off the front, which would leave the test set without their like.
    rng.shuffle(familiar)
    tests = min(settings.test_size, len(familiar) // 10)
    return Corpus(familiar[tests:][: settings.train_size], familiar[:tests], withheld)


def main_connectives(examples: Iterable[Example]) -> set[str]:
    """The symbols around which the targets of `examples` swap their inputs."""
    return {
        source[place]
        for source, target in examples
        if source[-1] == SWAP
        for place in range(2, len(source) - 3)
        if _swap_at(source, place) == target
    }


def linear_swap(source: Words, connectives: Collection[str]) -> Words | None:
    """What the linear rule makes of `source`, if it has a connective."""
    places = (place for place, symbol in enumerate(source) if symbol in connectives)
    return next((_swap_at(source, place) for place in places), None)


def _swap_at(source: Words, place: int) -> Words:
    return (source[0], *source[place + 1 : -2], source[place], *source[1:place], *source[-2:])
