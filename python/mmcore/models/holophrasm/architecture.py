"""The sizes and options of Holophrasm's networks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NetworkShapes:
    """What a model file must say about its networks. The defaults are the paper's."""

    layers: int = 2
    width: int = 128
    """The size of embeddings, of each direction's state, and of goals' and lemmas' vectors."""
    hidden: int = 128
    """The size of the fully connected layers."""
    shares_contexts: bool = False
    """Whether a theorem's hypotheses are read once for all its goals. Then variables are named in
    order of appearance and not at random, and both directions read the hypotheses first."""
    copies: bool = False
    """Whether the generative network can also copy the token that it attends to."""
    own_vectors: int = 0
    """How many of the most used lemmas add a learned vector to the one read from their text."""
    payoff_attends: bool = False
    """Whether the payoff network reads a goal a second time, while it attends to the hypotheses."""

    def __post_init__(self) -> None:
        if min(self.layers, self.width, self.hidden) < 1:
            raise ValueError("layers, width and hidden must be positive")
