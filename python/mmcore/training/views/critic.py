"""Trains the critic for a finished policy, on proofs that the policy has not seen.

On its own training proofs the policy is right more often than it will be in a search, and a critic
trained there would learn that.
"""

from collections.abc import Iterable

import numpy as np
import torch
from torch.nn import functional

from mmcore.models.networks.critic import Critic
from mmcore.support.arrays import Floats

EPOCHS = 3
BATCH = 512
RATE = 3e-3
DECAY = 0.1
# The policy's activations are many and say little each, so they start at this share of the weight.
ACTIVATIONS = 0.5
# One training proof in so many is kept for the critic, if that gives it enough of them.
EVERY = 10
MINIMUM = 200


def reserve(labels: list[str]) -> tuple[list[str], list[str]]:
    """Divide the training theorems into those of the policy and those of the critic."""
    if len(labels[::EVERY]) < MINIMUM:
        return labels, []
    return [label for index, label in enumerate(labels) if index % EVERY], labels[::EVERY]


def fit_critic(critic: Critic, examples: Iterable[dict[str, Floats]], summary: int) -> None:
    """Fit a new `critic` to the moves of some proofs, by the log loss of which ones were taken.

    The last `summary` inputs describe the move, and the others are the policy's activations.
    """
    width = len(critic.hidden)
    halved = [each | {"inputs": each["inputs"].astype(np.float16)} for each in examples]
    inputs, log_odds, taken, weights = (
        torch.from_numpy(np.concatenate([each.pop(name) for each in halved]))
        for name in ("inputs", "log_odds", "taken", "weights")
    )
    if len(taken) < 2:
        return
    inputs = inputs.view(-1, width)
    spread, mean = torch.std_mean(inputs[:: 1 + len(inputs) // 20_000].float(), 0)
    scale = 1 / spread.clamp(min=0.1)
    scale[:-summary] *= ACTIVATIONS

    batches = torch.split(torch.cat([torch.randperm(len(taken)) for _ in range(EPOCHS)]), BATCH)
    optimiser = torch.optim.AdamW(critic.parameters(), RATE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        logits = critic((inputs[batch] - mean) * scale, log_odds[batch])
        loss = functional.binary_cross_entropy_with_logits(logits, taken[batch], weights[batch])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()

    # From here on it reads inputs as the core gives them.
    with torch.no_grad():
        critic.hidden.mul_(scale[:, None])
        critic.hidden_bias.sub_(mean @ critic.hidden)
