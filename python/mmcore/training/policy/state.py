"""How far the training of a policy has come, and how that goes into a checkpoint."""

from dataclasses import asdict, dataclass, field

import torch

from mmcore.support.arrays import Floats
from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.policy.optimiser import RowAdagrad
from mmcore.training.protocol import Epoch


@dataclass
class State:
    epochs: list[Epoch] = field(default_factory=list)
    proofs: int = 0
    """How many proofs of the epoch in progress are done. The next two are sums over them."""
    cost: float = 0.0
    decisions: int = 0
    is_finished: bool = False
    """Whether the critic has been trained too."""

    def after_epoch(self, cost: float | None, accuracy: float | None, network: str) -> "State":
        """The state at the start of the next epoch, given this one's validation figures."""
        training_cost = self.cost / max(self.decisions, 1)
        epoch = Epoch(len(self.epochs) + 1, training_cost, cost, accuracy, network)
        return State([*self.epochs, epoch])

    def save(self, checkpoint: CheckpointFile, optimiser: RowAdagrad) -> None:
        checkpoint.save(optimiser.tensors(), asdict(self))

    @staticmethod
    @torch.no_grad()
    def resume(checkpoint: CheckpointFile, optimiser: RowAdagrad) -> "State":
        """Read what `save` wrote, and put the weights back into the optimiser's model."""
        with checkpoint.load() as saved:
            for name, tensor in optimiser.tensors().items():
                tensor.copy_(torch.from_numpy(saved.tensors[name]))
            epochs = [Epoch(**epoch) for epoch in saved.state["epochs"]]
            return State(**saved.state | {"epochs": epochs})


def arrays(module: torch.nn.Module, prefix: str = "") -> dict[str, Floats]:
    return {name: it.numpy(force=True) for name, it in module.state_dict(prefix=prefix).items()}
