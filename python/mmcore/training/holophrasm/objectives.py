"""What an objective is, and those of the relevance and generative networks."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from mmcore.models.holophrasm.layers import beside
from mmcore.models.holophrasm.model import Holophrasm, Tokenizer
from mmcore.models.holophrasm.networks import Network
from mmcore.models.holophrasm.tokens import Inputs, Sequences, distinct
from mmcore.support.arrays import Integers, Ragged
from mmcore.training.holophrasm.presets import Preset
from mmcore.training.holophrasm.steps import TrainingSteps

# The paper's number of wrong lemmas for each goal.
NEGATIVES = 4
# In the softmax loss the goals of a batch share their wrong lemmas: this many for each goal.
SHARED_NEGATIVES = 1.25
# How often a lemma trains without its own vector, since one that was never used has none.
OWN_DROPOUT = 0.15


@dataclass(frozen=True)
class Loss:
    """It has an entry for each decision: a goal, or for the generative network a token."""

    costs: Tensor
    are_right: Callable[[], Tensor]
    """Only validation asks, so training does not pay for it."""
    examples: int | None = None
    """If it is given, each example's decisions are summed, and only the examples are averaged."""

    def value(self) -> Tensor:
        """What an update lowers."""
        return self.costs.mean() if self.examples is None else self.costs.sum() / self.examples


PreparedBatch = Callable[[], Loss]
"""Runs the network on inputs that are ready."""


class Objective(ABC):
    """The examples and the loss of the network `name`."""

    name: str
    network: Network

    def __init__(self, model: Holophrasm, tokenizer: Tokenizer, preset: Preset) -> None:
        self.model = model
        self.tokenizer = tokenizer
        self.preset = preset
        self.network = getattr(model, self.name)
        self.batch_size = preset.batch

    @abstractmethod
    def epoch(self, steps: TrainingSteps, random: np.random.Generator) -> Integers:
        """The steps to learn from, in order."""

    @abstractmethod
    def batch(
        self, steps: TrainingSteps, chosen: Integers, random: np.random.Generator
    ) -> PreparedBatch:
        """Prepare the chosen steps. This reads no weight in training, so any thread may do it."""


class RelevanceObjective(Objective):
    """To rank the lemma that a step applies above the others that fit its goal."""

    name = "relevance"

    def __init__(
        self, model: Holophrasm, tokenizer: Tokenizer, preset: Preset, training: TrainingSteps
    ) -> None:
        super().__init__(model, tokenizer, preset)
        self._training = training
        uses = np.bincount(training.lemmas, minlength=len(tokenizer.places))
        self._popularity = np.sqrt(1 + uses)

    def epoch(self, steps: TrainingSteps, random: np.random.Generator) -> Integers:
        if self.preset.as_published:
            return steps.drawn_by_weight(steps.repeats, random)
        return steps.drawn_by_proof(np.full(len(steps), True), steps.goal_sizes, random)

    def batch(
        self, steps: TrainingSteps, chosen: Integers, random: np.random.Generator
    ) -> PreparedBatch:
        goals = self.tokenizer.goals(steps.goals(chosen), seed_from(random))
        sample = self._sigmoid_loss if self.preset.as_published else self._softmax_loss
        lemmas, loss = sample(Ragged(*steps.corpus.viable(chosen)), steps.lemmas[chosen], random)
        statements = self.tokenizer.statements(lemmas, seed_from(random))
        is_dropped = random.random(len(lemmas)) < (OWN_DROPOUT if steps is self._training else 0)
        own_rows = np.where(is_dropped, -1, self.tokenizer.own_rows(lemmas))
        network = self.model.relevance
        return lambda: loss(network.goals(goals) @ network.lemmas(statements, own_rows).T)

    def _sigmoid_loss(
        self, viable: Ragged, answers: Integers, random: np.random.Generator
    ) -> tuple[Integers, Callable[[Tensor], Loss]]:
        """The lemmas to score, and the paper's loss on the logits [goals, lemmas].

        Each goal draws its own negatives, and gets fewer if it has few viable lemmas.
        """
        chosen = np.repeat(answers[:, None], 1 + NEGATIVES, 1)
        for row, candidates in zip(chosen, viable, strict=True):
            wrong = random.permutation(candidates[candidates != row[0]])[:NEGATIVES]
            row[1 : 1 + len(wrong)] = wrong
        lemmas, columns = distinct(chosen.ravel())

        def loss(logits: Tensor) -> Loss:
            logits = logits.gather(1, beside(logits, columns.reshape(chosen.shape)))
            wrong = logits.masked_fill(beside(logits, chosen == chosen[:, :1]), -torch.inf)
            costs = softplus(-logits[:, 0]) + softplus(wrong).sum(1)
            return Loss(costs, lambda: logits[:, 0] > wrong.amax(1))

        return lemmas, loss

    def _softmax_loss(
        self, viable: Ragged, answers: Integers, random: np.random.Generator
    ) -> tuple[Integers, Callable[[Tensor], Loss]]:
        """The same for a softmax over the batch's answers and a sample of other viable lemmas.

        A lemma that is drawn with chance p counts 1/p times, so the sum estimates that over all.
        """
        lemmas, columns = distinct(np.concatenate([answers, viable.values]))
        answers, columns = columns[: len(answers)], columns[len(answers) :]
        weights = self._popularity[lemmas]
        chances = np.minimum(1, weights * SHARED_NEGATIVES * len(answers) / weights.sum())
        chances[answers] = 1
        is_drawn = random.random(len(lemmas)) < chances
        drawn = np.cumsum(is_drawn) - 1
        is_kept = is_drawn[columns]
        offsets = np.full((len(answers), drawn[-1] + 1), -np.inf, np.float32)
        owners = viable.owners()[is_kept]
        columns = columns[is_kept]
        offsets[owners, drawn[columns]] = -np.log(chances[columns])
        offsets[np.arange(len(answers)), drawn[answers]] = 0

        def loss(logits: Tensor) -> Loss:
            shifts, right = beside(logits, offsets), beside(logits, drawn[answers])
            costs = cross_entropy(logits + shifts, right, reduction="none")
            return Loss(costs, lambda: (logits + shifts.clamp(max=0)).argmax(1) == right)

        return lemmas[is_drawn], loss


class GenerativeObjective(Objective):
    """To write, token by token, the value that a step gives to an unconstrained variable."""

    name = "generative"

    def epoch(self, steps: TrainingSteps, random: np.random.Generator) -> Integers:
        if self.preset.as_published:
            return steps.drawn_by_weight(steps.repeats * steps.have_values, random)
        return steps.drawn_by_proof(steps.have_values, steps.prompt_sizes, random)

    def batch(
        self, steps: TrainingSteps, chosen: Integers, random: np.random.Generator
    ) -> PreparedBatch:
        lemmas = steps.lemmas[chosen]
        network = self.model.generative
        applications = steps.theorems[chosen], lemmas, steps.corpus.constrained(chosen, lemmas)
        prompts, previous, tokens = self.tokenizer.vocabulary.targets(
            applications, steps.corpus.values(chosen), seed_from(random), self.tokenizer.renames
        )

        def run() -> Loss:
            memory, state = network.start(Inputs.of(prompts))
            examples = np.arange(len(chosen))
            answers = beside(state, tokens)
            prediction, _ = network.decode(memory, examples, Sequences.of(previous), state)
            return Loss(
                prediction.costs(answers),
                lambda: prediction.mixed().argmax(1) == answers,
                len(chosen) if self.preset.as_published else None,
            )

        return run


def seed_from(random: np.random.Generator) -> int:
    return int(random.integers(2**63))
