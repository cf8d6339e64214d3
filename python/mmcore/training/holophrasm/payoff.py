"""The payoff network's loss, and its examples as the author's code draws them."""

import math

import numpy as np
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits

from mmcore.models.guide import Goals
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.layers import beside
from mmcore.models.holophrasm.model import Holophrasm
from mmcore.models.holophrasm.tokens import Inputs, joined
from mmcore.support.arrays import Integers
from mmcore.training.holophrasm.negatives import wrong_subgoals
from mmcore.training.holophrasm.objectives import Loss, Objective, PreparedBatch, seed_from
from mmcore.training.holophrasm.presets import Preset
from mmcore.training.holophrasm.steps import TrainingSteps

# A step's wrong subgoals cost beam searches. So every epoch has the same steps, in pieces of this
# many, and each piece's wrong subgoals are kept.
PIECE = 16
BATCH = 128
# Long proofs hold most steps, and the payoff network is judged on all, so it draws more from each.
PROOF_TOKENS = 1200


def payoff_batch(
    model: Holophrasm, goals: Inputs, are_positive: NDArray[np.bool_]
) -> PreparedBatch:
    def run() -> Loss:
        log_odds = model.payoff(goals)
        answers = beside(log_odds, are_positive)
        costs = binary_cross_entropy_with_logits(log_odds, answers.float(), reduction="none")
        return Loss(costs, lambda: (log_odds > 0) == answers)

    return run


class PayoffObjective(Objective):
    """To tell the premises in stored proofs from the wrong subgoals that `guide` leads to.

    As in the author's code, a premise may be a hypothesis of the theorem.
    """

    name = "payoff"

    def __init__(self, model: Holophrasm, guide: NetworkGuide, preset: Preset) -> None:
        super().__init__(model, guide.tokenizer, preset)
        self._guide = guide
        self._wrong: dict[tuple[TrainingSteps, bytes], Goals] = {}
        self.batch_size = min(preset.batch, BATCH)

    def epoch(self, steps: TrainingSteps, random: np.random.Generator) -> Integers:
        every = np.full(len(steps), True)
        same_in_each_epoch = np.random.default_rng(0)
        drawn = steps.drawn_by_proof(every, steps.goal_sizes, same_in_each_epoch, PROOF_TOKENS, 1.0)
        # The last piece is filled up with steps from the first.
        pieces = np.resize(drawn, (math.ceil(len(drawn) / PIECE), PIECE))
        return random.permutation(pieces).ravel()

    def batch(
        self, steps: TrainingSteps, chosen: Integers, random: np.random.Generator
    ) -> PreparedBatch:
        right = steps.premises(chosen)
        pieces = np.split(chosen, range(PIECE, len(chosen), PIECE))
        parts = [right, *(self._wrong_subgoals(steps, piece) for piece in pieces)]
        contexts = np.concatenate([part.contexts for part in parts])
        goals = Goals(contexts, joined([part.terms for part in parts]))
        if not len(goals):
            goals = right = steps.goals(chosen)
        inputs = self.tokenizer.goals(goals, seed_from(random))
        return payoff_batch(self.model, inputs, np.arange(len(goals)) < len(right))

    def _wrong_subgoals(self, steps: TrainingSteps, piece: Integers) -> Goals:
        key = steps, piece.tobytes()
        if key not in self._wrong:
            self._wrong[key] = wrong_subgoals(self._guide, steps, piece)
        return self._wrong[key]
