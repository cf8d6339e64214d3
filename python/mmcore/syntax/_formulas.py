"""The formula task: copy `( A op B )`, or swap its operands.

Training shows the swap only where the main connective is also the first one in the text. A tree
rule (split at the main connective) and a linear rule (split at the first) both fit that.
"""

import random
from collections import Counter, defaultdict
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
# Recombined formulas have about as many symbols as the English has words.
_MAX_RECOMBINED_SYMBOLS = 64

Swap = tuple[str, str, bool]
"""A formula, its swapped form, and whether its main connective is its first."""


def from_database(path: Path, settings: Settings, recombines: bool = False) -> Corpus:
    swaps = mmcore.Database(path)._core.formula_swaps(_MAX_TOKENS)
    corpus = split(recombine(swaps, settings) if recombines else swaps, settings)
    if not all(corpus):
        raise Error(
            f"{path} has too few formulas ( A op B ) of at most {_MAX_TOKENS} symbols: the task "
            "needs about a dozen, two of them with another connective before the main one"
        )
    return corpus


def recombine(swaps: list[Swap], settings: Settings) -> list[Swap]:
    """Many more formulas: each joins the left operand of one to the right operand of another.

    The two have the same main connective, so the new formula is well formed too.
    """
    counts = Counter(symbol for formula, *_ in sorted(swaps) for symbol in formula.split())
    common = {symbol for symbol, _ in counts.most_common(_MAX_RECOMBINED_SYMBOLS)}
    lefts = []
    rights = defaultdict(list)
    for formula, swapped, is_first in sorted(swaps):
        source = (*formula.split(), SWAP)
        target = (*swapped.split(), SWAP)
        for place in _swap_places(source, target)[:1] if common.issuperset(source[:-1]) else ():
            lefts.append((source[: place + 1], is_first))
            rights[source[place]].append(source[place + 1 :])
    wanted = settings.train_size + settings.test_size + settings.generalisation_size
    rng = random.Random(f"recombined {settings.data_seed}")
    made: set[Swap] = set()
    for left, is_first in rng.choices(lefts, k=10 * wanted if lefts else 0):
        source = left + rng.choice(rights[left[-1]])
        if len(source) <= _MAX_TOKENS + 1 and len(made) < wanted:
            target = _swap_at(source, len(left) - 1)
            made.add((" ".join(source[:-1]), " ".join(target[:-1]), is_first))
    return list(made)


def split(swaps: Iterable[Swap], settings: Settings) -> Corpus:
    """Share out the formulas. No formula is used twice.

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
        for place in _swap_places(source, target)
    }


def right_operand(source: Words, target: Words) -> Words:
    """What `target` moves to the front. It is empty if `target` is no swap of `source`."""
    return next((source[place + 1 : -2] for place in _swap_places(source, target)), ())


def _swap_places(source: Words, target: Words) -> list[int]:
    places = range(2, len(source) - 3)
    return [at for at in places if source[at + 1] == target[1] and _swap_at(source, at) == target]


def linear_swap(source: Words, connectives: Collection[str]) -> Words | None:
    """What the linear rule makes of `source`, if it has a connective."""
    places = (place for place, symbol in enumerate(source) if symbol in connectives)
    return next((_swap_at(source, place) for place in places), None)


def _swap_at(source: Words, place: int) -> Words:
    return (source[0], *source[place + 1 : -2], source[place], *source[1:place], *source[-2:])
