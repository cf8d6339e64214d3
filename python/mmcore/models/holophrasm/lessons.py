"""What each network learns from, and its loss."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus

from mmcore.models.guide import Goals
from mmcore.models.holophrasm.guide import Advisor
from mmcore.models.holophrasm.model import Holophrasm, Reader
from mmcore.models.holophrasm.networks import Network
from mmcore.models.holophrasm.presets import Preset
from mmcore.models.holophrasm.steps import Steps
from mmcore.models.holophrasm.strays import with_strays
from mmcore.models.holophrasm.tokens import Inputs, Sequences, distinct, pair
from mmcore.support.arrays import Integers, Ragged

# The paper's number of wrong theorems for each goal.
NEGATIVES = 4
# In the softmax loss the goals of a batch share their wrong theorems: this many for each goal.
SHARED_NEGATIVES = 1.25
# How often a theorem must do without its own vector, as one that was never used has to.
OWN_DROPOUT = 0.15
# The most steps in an epoch of payoff, outside the paper's preset. Each costs two beam searches.
PAYOFF_STEPS = 100_000


@dataclass(frozen=True)
class Loss:
    """By decision: a goal, or for the generative network a token."""

    costs: Tensor
    are_right: Callable[[], Tensor]


Batch = Callable[[], Loss]
"""Runs the network on inputs that are ready."""


class Lesson(ABC):
    name: str
    network: Network

    def __init__(self, model: Holophrasm, reader: Reader, preset: Preset) -> None:
        self.model, self.reader, self.preset = model, reader, preset
        self.network = getattr(model, self.name)

    @abstractmethod
    def epoch(self, steps: Steps, random: np.random.Generator) -> Integers:
        """The steps to learn from, in order."""

    @abstractmethod
    def batch(self, steps: Steps, chosen: Integers, random: np.random.Generator) -> Batch:
        """Prepare some of them. Any thread may, while the network changes."""

    def _naming(self, random: np.random.Generator) -> int | None:
        return self.reader.naming(int(random.integers(2**63)))

    def _inputs(self, goals: Goals, random: np.random.Generator) -> Inputs:
        vocabulary, naming = self.reader.vocabulary, self._naming(random)
        return Inputs.of(vocabulary.goals(goals.contexts, pair(goals.terms), naming))

    def _tensor(self, array: object) -> Tensor:
        return torch.as_tensor(array, device=self.network.embedding.weight.device)


class RelevanceLesson(Lesson):
    name = "relevance"

    def __init__(self, model: Holophrasm, reader: Reader, preset: Preset, training: Steps) -> None:
        super().__init__(model, reader, preset)
        self._training = training
        self._popularity = np.sqrt(1 + np.bincount(training.rules, minlength=len(reader.own_rows)))

    def epoch(self, steps: Steps, random: np.random.Generator) -> Integers:
        if self.preset.as_published:
            return steps.drawn_by_weight(steps.repeats, random)
        return steps.drawn_by_proof(np.full(len(steps), True), steps.goal_sizes, random)

    def batch(self, steps: Steps, chosen: Integers, random: np.random.Generator) -> Batch:
        goals, answers = self._inputs(steps.goals(chosen), random), steps.rules[chosen]
        viable = Ragged(*steps.corpus.viable(chosen))
        draw = self._few_each if self.preset.as_published else self._shared
        rules, judge = draw(viable, answers, random)
        theorems = Inputs.of(self.reader.vocabulary.statements(rules, self._naming(random)))
        is_dropped = random.random(len(rules)) < (OWN_DROPOUT if steps is self._training else 0)
        own_rows = np.where(is_dropped, -1, self.reader.own_rows[rules])
        network = self.model.relevance
        return lambda: judge(network.goals(goals) @ network.theorems(theorems, own_rows).T)

    def _few_each(
        self, viable: Ragged, answers: Integers, random: np.random.Generator
    ) -> tuple[Integers, Callable[[Tensor], Loss]]:
        """The paper's negative sampling. A goal with few viable theorems gets fewer negatives."""
        chosen = np.repeat(answers[:, None], 1 + NEGATIVES, 1)
        for row, candidates in zip(chosen, viable, strict=True):
            wrong = random.permutation(candidates[candidates != row[0]])[:NEGATIVES]
            row[1 : 1 + len(wrong)] = wrong
        rules, columns = distinct(chosen.ravel())

        def judge(logits: Tensor) -> Loss:
            logits = logits.gather(1, self._tensor(columns.reshape(chosen.shape)))
            wrong = logits.masked_fill(self._tensor(chosen == chosen[:, :1]), -torch.inf)
            costs = softplus(-logits[:, 0]) + softplus(wrong).sum(1)
            return Loss(costs, lambda: logits[:, 0] > wrong.amax(1))

        return rules, judge

    def _shared(
        self, viable: Ragged, answers: Integers, random: np.random.Generator
    ) -> tuple[Integers, Callable[[Tensor], Loss]]:
        """A softmax over the batch's answers and a sample of the other viable theorems.

        A sampled theorem stands for as many as its chance of being drawn makes up for.
        """
        rules, columns = distinct(np.concatenate([answers, viable.values]))
        answers, columns = columns[: len(answers)], columns[len(answers) :]
        weights = self._popularity[rules]
        chances = np.minimum(1, weights * SHARED_NEGATIVES * len(answers) / weights.sum())
        chances[answers] = 1
        is_drawn = random.random(len(rules)) < chances
        drawn, is_kept = np.cumsum(is_drawn) - 1, is_drawn[columns]
        offsets = np.full((len(answers), drawn[-1] + 1), -np.inf, np.float32)
        owners, columns = viable.owners()[is_kept], columns[is_kept]
        offsets[owners, drawn[columns]] = -np.log(chances[columns])
        offsets[np.arange(len(answers)), drawn[answers]] = 0

        def judge(logits: Tensor) -> Loss:
            shifts, right = self._tensor(offsets), self._tensor(drawn[answers])
            costs = cross_entropy(logits + shifts, right, reduction="none")
            return Loss(costs, lambda: (logits + shifts.clamp(max=0)).argmax(1) == right)

        return rules[is_drawn], judge


class GenerativeLesson(Lesson):
    name = "generative"

    def epoch(self, steps: Steps, random: np.random.Generator) -> Integers:
        if self.preset.as_published:
            return steps.drawn_by_weight(steps.repeats * steps.are_generated, random)
        return steps.drawn_by_proof(steps.are_generated, steps.prompt_sizes, random)

    def batch(self, steps: Steps, chosen: Integers, random: np.random.Generator) -> Batch:
        rules, network = steps.rules[chosen], self.model.generative
        applications = steps.theorems[chosen], rules, steps.corpus.constrained(chosen, rules)
        values, seed = steps.corpus.values(chosen), int(random.integers(2**63))
        prompts, previous, tokens = self.reader.vocabulary.targets(
            applications, values, seed, self.reader.shuffles
        )

        def run() -> Loss:
            (memory, state), answers = network.start(Inputs.of(prompts)), self._tensor(tokens)
            examples = np.arange(len(chosen))
            prediction, _ = network.decode(memory, examples, Sequences.of(previous), state)
            return Loss(prediction.costs(answers), lambda: prediction.mixed().argmax(1) == answers)

        return run


class PayoffLesson(Lesson):
    name = "payoff"

    def __init__(self, advisor: Advisor, preset: Preset) -> None:
        super().__init__(advisor.model, advisor.reader, preset)
        self._advisor = advisor

    def epoch(self, steps: Steps, random: np.random.Generator) -> Integers:
        if self.preset.as_published:
            return random.permutation(len(steps))
        drawn = steps.drawn_by_proof(np.full(len(steps), True), steps.goal_sizes, random)
        return drawn[:PAYOFF_STEPS]

    def batch(self, steps: Steps, chosen: Integers, random: np.random.Generator) -> Batch:
        goals = with_strays(self._advisor, steps, chosen)
        inputs, are_steps = self._inputs(goals, random), np.arange(len(goals)) < len(chosen)

        def run() -> Loss:
            log_odds, answers = self.model.payoff(inputs), self._tensor(are_steps)
            costs = binary_cross_entropy_with_logits(log_odds, answers.float(), reduction="none")
            return Loss(costs, lambda: (log_odds > 0) == answers)

        return run
