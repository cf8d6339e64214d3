"""A corpus as arrays of word numbers, grouped by length so that a batch needs no padding."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mmcore.syntax._corpus import TASK_TOKENS, Corpus, Example, Words
from mmcore.syntax._formulas import main_connectives
from mmcore.syntax._trees import parse

START = 0
"""The number of the decoder's first input."""
PADDING = START
"""The number that fills up a short sentence. No word of a sentence has it."""


class Group(NamedTuple):
    """Examples whose inputs have one length and whose targets have one length."""

    sources: NDArray[np.int32]  # (examples, words)
    targets: NDArray[np.int32]
    source_trees: NDArray[np.int32]  # (examples, words - 1, 2)
    target_trees: NDArray[np.int32]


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
        connectives = main_connectives(examples)
        groups = (_groups(split, numbers, connectives) for split in corpus)
        return cls(vocabulary, longest, *groups)

    def spell(self, numbers: Iterable[int]) -> Words:
        """The words that `numbers` stand for, up to and including the first task token."""
        words = tuple(self.vocabulary[number] for number in numbers)
        return words[: len(list(takewhile(lambda word: word not in TASK_TOKENS, words))) + 1]


def _groups(examples: list[Example], numbers: dict[str, int], connectives: set[str]) -> list[Group]:
    def table(sentences: Iterable[Words]) -> NDArray[np.int32]:
        return np.array([[numbers[word] for word in words] for words in sentences], np.int32)

    def trees(sentences: Iterable[Words]) -> NDArray[np.int32]:
        joins = [list(chain(*parse(words, connectives))) for words in sentences]
        return np.array(joins, np.int32).reshape(len(joins), -1, 2)

    def group(alike: list[Example]) -> Group:
        sources, targets = zip(*alike, strict=True)
        return Group(table(sources), table(targets), trees(sources), trees(targets))

    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.source), len(example.target)].append(example)
    return [group(alike) for _, alike in sorted(by_length.items())]
