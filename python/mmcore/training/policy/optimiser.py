"""Adagrad with one accumulator for each row, so that a step costs only the rows that it touches."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn


class RowAdagrad:
    """`settings` gives each parameter's rate and the first value of its accumulators."""

    def __init__(self, model: nn.Module, settings: Mapping[str, tuple[float, float]]) -> None:
        self.parameters = dict(model.named_parameters())
        self.rates = {name: rate for name, (rate, _) in settings.items()}
        self.accumulators: dict[str, Tensor] = {
            name: parameter.new_full((*parameter.shape[:-1], 1), settings[name][1])
            for name, parameter in self.parameters.items()
        }

    def tensors(self) -> dict[str, Tensor]:
        """The parameters and their accumulators, by the names that a checkpoint gives them."""
        return {**self.parameters, **{f"{name}.sum": it for name, it in self.accumulators.items()}}

    @torch.no_grad()
    def step(self, scale: float) -> None:
        """Apply and clear the gradients, at `scale` times the rates."""
        for name, parameter in self.parameters.items():
            gradient, parameter.grad = parameter.grad, None
            if gradient is None:
                continue
            accumulator, rate = self.accumulators[name], scale * self.rates[name]
            values = gradient._values() if gradient.is_sparse else gradient
            square = torch.linalg.vector_norm(values, dim=-1, keepdim=True).square_()
            square /= values.shape[-1]
            if gradient.is_sparse:
                rows = gradient._indices()[0]
                total = accumulator.index_add_(0, rows, square).index_select(0, rows)
                parameter.index_add_(0, rows, values.mul_(total.rsqrt_().mul_(-rate)))
            else:
                parameter.addcmul_(values, accumulator.add_(square).rsqrt(), value=-rate)
