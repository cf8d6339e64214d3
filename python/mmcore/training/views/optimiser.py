"""Adagrad with one accumulator for each row, so that a step costs only the rows that it touches."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class LearningRate:
    """How fast one parameter learns."""

    step: float
    first_accumulator: float


class RowAdagrad:
    def __init__(self, model: nn.Module, rates: Mapping[str, LearningRate]) -> None:
        self.parameters = dict(model.named_parameters())
        self.rates = rates
        self.accumulators: dict[str, Tensor] = {
            name: parameter.new_full((*parameter.shape[:-1], 1), rates[name].first_accumulator)
            for name, parameter in self.parameters.items()
        }

    def tensors(self) -> dict[str, Tensor]:
        """The parameters and their accumulators, by the names that a checkpoint gives them."""
        sums = {f"{name}.sum": total for name, total in self.accumulators.items()}
        return {**self.parameters, **sums}

    @torch.no_grad()
    def step(self, scale: float) -> None:
        """Apply and clear the gradients, at `scale` times the rates."""
        for name, parameter in self.parameters.items():
            gradient = parameter.grad
            parameter.grad = None
            if gradient is None:
                continue
            accumulator = self.accumulators[name]
            rate = scale * self.rates[name].step
            values = gradient._values() if gradient.is_sparse else gradient
            square = torch.linalg.vector_norm(values, dim=-1, keepdim=True).square_()
            square /= values.shape[-1]
            if gradient.is_sparse:
                rows = gradient._indices()[0]
                total = accumulator.index_add_(0, rows, square).index_select(0, rows)
                parameter.index_add_(0, rows, values.mul_(total.rsqrt_().mul_(-rate)))
            else:
                parameter.addcmul_(values, accumulator.add_(square).rsqrt(), value=-rate)
