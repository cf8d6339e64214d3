"""How far the training of a policy has come, and how that goes into a checkpoint."""

from dataclasses import asdict, dataclass, field

import torch

from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.protocol import Epoch
from mmcore.training.views.optimiser import RowAdagrad


@dataclass
class PolicyProgress:
    epochs: list[Epoch] = field(default_factory=list)
    proofs: int = 0
    """How many proofs of the epoch in progress are done. The next two are sums over them."""
    cost: float = 0.0
    decisions: int = 0
    is_finished: bool = False
    """Whether the critic has been trained too."""

    def after_epoch(
        self, cost: float | None, accuracy: float | None, network: str
    ) -> "PolicyProgress":
        """The state at the start of the next epoch, given this one's validation figures."""
        training_cost = self.cost / max(self.decisions, 1)
        epoch = Epoch(len(self.epochs) + 1, training_cost, cost, accuracy, network)
        return PolicyProgress([*self.epochs, epoch])

    def save(self, checkpoint: CheckpointFile, optimiser: RowAdagrad) -> None:
        checkpoint.save(optimiser.tensors(), asdict(self))

    @staticmethod
    @torch.no_grad()
    def resume(checkpoint: CheckpointFile, optimiser: RowAdagrad) -> "PolicyProgress":
        """Read what `save` wrote, and put the weights back into the optimiser's model."""
        with checkpoint.load() as saved:
            for name, tensor in optimiser.tensors().items():
                tensor.copy_(torch.from_numpy(saved.tensors[name]))
            epochs = [Epoch(**epoch) for epoch in saved.state["epochs"]]
            return PolicyProgress(**saved.state | {"epochs": epochs})
