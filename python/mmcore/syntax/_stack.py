"""Several seeds of one architecture, run as one batch.

Five sentences leave a GPU nearly idle. `torch.vmap` gives every operation of a network one more
axis, for the seeds, so a network is written for one seed and still runs a hundred at once.
"""

import torch
from torch import Tensor, nn
from torch.func import functional_call, stack_module_state

from mmcore.syntax._network import Batch, Output


class Stack:
    """Networks of one shape on one device. Train `parameters`, and then call `unstack`."""

    def __init__(self, networks: list[nn.Module]) -> None:
        self._networks = networks
        if len(networks) == 1:
            self.parameters: dict[str, Tensor] = dict(networks[0].named_parameters())
        else:
            self.parameters, self._buffers = stack_module_state(networks)

    def __len__(self) -> int:
        return len(self._networks)

    def __call__(self, batch: Batch) -> Output:
        """Run each network on a batch of its own. Every tensor, in and out, has the seeds first."""
        first = self._networks[0]
        if len(self._networks) == 1:
            # A network alone is faster without `vmap`, and may use layers that `vmap` refuses.
            return Output(*(part[None] for part in first(Batch(*(part[0] for part in batch)))))
        run = torch.vmap(lambda weights, batch: functional_call(first, weights, (batch,)))
        return Output(*run((self.parameters, self._buffers), batch))

    @torch.no_grad()
    def unstack(self) -> None:
        """Give each network its share of the trained weights."""
        if len(self._networks) == 1:
            return
        stacked = self.parameters | self._buffers
        for index, network in enumerate(self._networks):
            for name, value in (*network.named_parameters(), *network.named_buffers()):
                value.copy_(stacked[name][index])
