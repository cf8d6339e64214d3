"""The critic. `rust/core/src/policy/critic.rs` evaluates the same function natively."""

import torch
from torch import Tensor, nn

UNITS = 64


class Critic(nn.Module):
    """Corrects the policy's log odds on a move, from the first goal that the move leaves.

    A new one changes nothing.
    """

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.hidden = nn.Parameter(torch.randn(inputs, UNITS) * inputs**-0.5)
        self.hidden_bias = nn.Parameter(torch.zeros(UNITS))
        self.output = nn.Parameter(torch.zeros(UNITS + 1, 2))

    def forward(self, inputs: Tensor, log_odds: Tensor) -> Tensor:
        """From [moves, inputs] and [moves], the corrected log odds: [moves]."""
        units = torch.addmm(self.hidden_bias, inputs, self.hidden).relu()
        offset, slope = torch.addmm(self.output[-1], units, self.output[:-1]).unbind(1)
        return log_odds + offset + slope * log_odds
