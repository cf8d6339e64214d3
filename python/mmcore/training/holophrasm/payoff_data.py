"""The payoff network's data set in section 5.1 of the paper, and the objective that learns from it.

The positives are the goals of the steps in stored proofs. The negatives are the subgoals of the two
best applications at each step, less the positives. No example occurs twice.

The negatives cost beam searches, so the data set is built once, a shard at a time. Each shard is
stored as soon as it is done, and a run that was stopped reads it back.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mmcore.models.guide import Goals
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.model import Holophrasm, Tokenizer
from mmcore.support.arrays import Integers, Ragged
from mmcore.support.files import make_folder
from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.holophrasm.negatives import wrong_subgoals_of_best_applications
from mmcore.training.holophrasm.objectives import Objective, PreparedBatch, seed_from
from mmcore.training.holophrasm.payoff import payoff_batch
from mmcore.training.holophrasm.presets import Preset
from mmcore.training.holophrasm.steps import TrainingSteps
from mmcore.training.prefetch import prefetch

FORMAT = "mmcore-holophrasm-payoff-data"
VERSION = 1
# A shard has whole proofs, with about this many steps in all.
SHARD_STEPS = 1024
# The networks are asked about this many steps at a time.
CHUNK = 256


@dataclass(frozen=True, eq=False)
class Examples:
    """Goals with their answers. The arrays other than `terms` have an entry for each goal."""

    theorems: Integers
    are_positive: NDArray[np.bool_]
    sizes: Integers
    terms: NDArray[np.int32]
    """The goals one after another. On set.mm they fill gigabytes, hence the narrow type."""

    def __len__(self) -> int:
        return len(self.theorems)

    @classmethod
    def of(cls, guide: NetworkGuide, steps: TrainingSteps, shard: Integers) -> Self:
        """The examples from the steps `shard`, which must be those of whole proofs."""
        parts = [(steps.goals(shard), True)]
        for first in range(0, len(shard), CHUNK):
            chunk = shard[first : first + CHUNK]
            parts.append((wrong_subgoals_of_best_applications(guide, steps, chunk), False))

        seen = set()
        theorems = []
        answers = []
        terms = []
        for goals, is_positive in parts:
            for theorem, term in zip(goals.contexts.tolist(), goals.terms, strict=True):
                key = theorem, term.tobytes()
                if key not in seen:
                    seen.add(key)
                    theorems.append(theorem)
                    answers.append(is_positive)
                    terms.append(term)
        sizes = np.array([len(term) for term in terms])
        joined = np.concatenate(terms, dtype=np.int32)
        return cls(np.array(theorems), np.array(answers), sizes, joined)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(
            np.concatenate([np.empty(0, np.int64), *(part.theorems for part in parts)]),
            np.concatenate([np.empty(0, np.bool_), *(part.are_positive for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.sizes for part in parts)]),
            np.concatenate([np.empty(0, np.int32), *(part.terms for part in parts)]),
        )

    @cached_property
    def _ends(self) -> Integers:
        return np.cumsum(self.sizes)

    def goals(self, chosen: Integers) -> Goals:
        spans = zip(self._ends[chosen], self.sizes[chosen], strict=True)
        terms = Ragged.from_rows(self.terms[end - size : end] for end, size in spans)
        return Goals(self.theorems[chosen], terms)


def shards(steps: TrainingSteps) -> list[Integers]:
    """All the steps in order, cut only where a proof begins."""
    if not steps:
        return []
    starts = np.flatnonzero(np.diff(steps.theorems, prepend=-1))
    opens_shard = np.diff(starts // SHARD_STEPS) > 0
    return np.split(np.arange(len(steps)), starts[1:][opens_shard])


def stored_shards(
    guide: NetworkGuide,
    steps: TrainingSteps,
    folder: Path,
    settings: Mapping[str, object],
    threads: int,
) -> Iterator[Examples]:
    """The examples of each shard. Those that `folder` lacks are built, and stored there."""

    def read_or_build(numbered: tuple[int, Integers]) -> Examples:
        number, shard = numbered
        file = CheckpointFile(folder / f"{number}.safetensors", FORMAT, VERSION, settings)
        if file.exists():
            with file.load() as saved:
                return Examples(**saved.tensors)
        examples = Examples.of(guide, steps, shard)
        file.save(vars(examples))
        return examples

    make_folder(folder)
    # Shards differ in cost, so many must be under way for no thread to wait on a slow one.
    return prefetch(read_or_build, enumerate(shards(steps)), threads=threads, ahead=4 * threads)


class PaperPayoffObjective(Objective):
    """To classify the `examples` of each split. An epoch draws examples, and not steps."""

    name = "payoff"

    def __init__(
        self,
        model: Holophrasm,
        tokenizer: Tokenizer,
        preset: Preset,
        examples: Mapping[TrainingSteps, Examples],
    ) -> None:
        super().__init__(model, tokenizer, preset)
        self.examples = examples

    def epoch(self, steps: TrainingSteps, random: np.random.Generator) -> Integers:
        return random.permutation(len(self.examples[steps]))

    def batch(
        self, steps: TrainingSteps, chosen: Integers, random: np.random.Generator
    ) -> PreparedBatch:
        examples = self.examples[steps]
        inputs = self.tokenizer.goals(examples.goals(chosen), seed_from(random))
        return payoff_batch(self.model, inputs, examples.are_positive[chosen])
