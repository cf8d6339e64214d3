"""A corpus as arrays of word numbers, grouped by length so that a batch needs no padding."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mmcore.syntax._corpus import TASK_TOKENS, Corpus, Example, Words

START = 0
"""The number of the decoder's first input."""
PADDING = START
"""The number that fills up a short sentence. No word of a sentence has it."""


class Group(NamedTuple):
    """Examples whose inputs have one length and whose targets have one length."""

    sources: NDArray[np.int32]  # (examples, words)
    targets: NDArray[np.int32]


@dataclass(frozen=True)
class Dataset:
    vocabulary: Words
    longest_input: int
    train: list[Group]
    test: list[Group]
    generalisation: list[Group]

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        examples = list(chain(*corpus))
        words = {word for source, target in examples for word in source + target}
        vocabulary = ("<start of output>", *sorted(words))
        numbers = {word: number for number, word in enumerate(vocabulary)}
        longest = max(len(example.source) for example in examples)
        return cls(vocabulary, longest, *(_groups(split, numbers) for split in corpus))

    def spell(self, numbers: Iterable[int]) -> Words:
        """The words that `numbers` stand for, up to and including the first task token."""
        words = tuple(self.vocabulary[number] for number in numbers)
        return words[: len(list(takewhile(lambda word: word not in TASK_TOKENS, words))) + 1]


def _groups(examples: list[Example], numbers: dict[str, int]) -> list[Group]:
    def table(sentences: Iterable[Words]) -> NDArray[np.int32]:
        return np.array([[numbers[word] for word in words] for words in sentences], np.int32)

    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.source), len(example.target)].append(example)
    return [
        Group(table(each.source for each in alike), table(each.target for each in alike))
        for _, alike in sorted(by_length.items())
    ]
