"""The relevance, generative and payoff networks of section 4 of the paper.

Files know the weights by their names here, and checkpoints know Adam's moments by their order.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from mmcore.models.holophrasm.architecture import NetworkShapes
from mmcore.models.holophrasm.encoder import Encoder
from mmcore.models.holophrasm.layers import Gru, GruInput, Memory, attend, beside, select
from mmcore.models.holophrasm.rereader import Rereader
from mmcore.models.holophrasm.tokens import FEATURES, Inputs, Sequences
from mmcore.support.arrays import Integers

LEAK = 0.01


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.LeakyReLU(LEAK))


class Network(nn.Module):
    """What all three have: an embedding for each token, and an encoder."""

    def __init__(self, architecture: NetworkShapes, tokens: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens, architecture.width)
        self.encoder = Encoder(architecture)

    def initialise(self, generator: torch.Generator) -> None:
        """Xavier's initialisation, in which each gate of a GRU is a layer of its own."""
        for name, weight in self.named_parameters():
            if weight.dim() == 1 or name == "own_vectors":
                nn.init.zeros_(weight)
            else:
                for part in weight.detach().chunk(3 if ".units." in name else 1):
                    nn.init.xavier_uniform_(part, generator=generator)


class Relevance(Network):
    """Ranks lemmas. A lemma's logit at a goal is the dot product of their two vectors."""

    def __init__(self, architecture: NetworkShapes, tokens: int, own_vectors: int) -> None:
        super().__init__(architecture, tokens)
        width, hidden = architecture.width, architecture.hidden
        self.theorem_encoder = Encoder(architecture)
        self.goal_head = _dense(2 * width, hidden)
        self.theorem_head = _dense(2 * width, hidden)
        # The matrix of the bilinear form is the product of these two.
        self.goal_side = nn.Linear(hidden, width, bias=False)
        self.theorem_side = (
            nn.Linear(hidden, width, bias=False) if hidden != width else nn.Identity()
        )
        self.own_vectors = nn.Parameter(torch.zeros(own_vectors, width))

    def goals(self, inputs: Inputs) -> Tensor:
        summary = self.encoder(self.embedding, inputs).summary
        vectors: Tensor = self.goal_side(self.goal_head(summary))
        return vectors

    def lemmas(self, inputs: Inputs, own_rows: Integers) -> Tensor:
        """`own_rows` has each lemma's row of `own_vectors`, or -1 if it has none."""
        summary = self.theorem_encoder(self.embedding, inputs).summary
        vectors: Tensor = self.theorem_side(self.theorem_head(summary))
        owners = (own_rows >= 0).nonzero()[0]
        own = select(self.own_vectors, own_rows[owners])
        return vectors.index_add(0, beside(own, owners), own)


@dataclass(frozen=True, eq=False)
class Prediction:
    """The next token's distribution at each position: a softmax, mixed with copying."""

    logits: Tensor  # [positions, tokens]
    shares: Tensor  # [positions, tokens] the attention that falls on each token
    copying: Tensor  # [positions, 1] the probability of copying

    def mixed(self) -> Tensor:
        return self.logits.softmax(1).lerp(self.shares, self.copying)

    def probabilities(self, mask: Tensor) -> Tensor:
        """The distribution, given that the token is one that `mask` allows."""
        allowed = self.mixed() * mask
        return allowed / allowed.sum(1, keepdim=True).clamp(min=1e-30)

    def costs(self, answers: Tensor) -> Tensor:
        """The negative logarithm of each answer's probability."""
        written = (-nn.functional.cross_entropy(self.logits, answers, reduction="none")).exp()
        copied = self.shares.gather(1, answers[:, None])[:, 0]
        return -(written.lerp(copied, self.copying[:, 0]) + 1e-12).log()


class Generative(Network):
    """Writes the value of a variable that a lemma's conclusion leaves unconstrained."""

    def __init__(self, architecture: NetworkShapes, tokens: int) -> None:
        super().__init__(architecture, tokens)
        width = architecture.width
        hidden = architecture.hidden
        layers = architecture.layers
        self.bridge = _dense(2 * width, layers * width)
        sizes = [width + FEATURES] + [width] * (layers - 1)
        self.decoder = nn.ModuleList(Gru(size, width) for size in sizes)
        self.query = nn.Linear(width, width, bias=False)
        self.combine = nn.Sequential(nn.Linear(2 * width, hidden), nn.ReLU())
        self.output = nn.Linear(hidden, tokens)
        self.gate = nn.Linear(hidden, 1) if architecture.copies else None

    def start(self, prompts: Inputs) -> tuple[Memory, Tensor]:
        """What the decoder attends to, and its first state by prompt and layer."""
        encoding = self.encoder(self.embedding, prompts)
        state = self.bridge(encoding.summary).unflatten(1, (len(self.decoder), -1))
        return encoding.memory(), state

    def decode(
        self, memory: Memory, prompts: Integers, previous: Sequences, state: Tensor
    ) -> tuple[Prediction, Tensor]:
        """Read the tokens `previous`, and predict the one after each. Also gives the new state.

        `prompts`, `previous` and `state` each have a row for every sequence.
        """
        inputs = GruInput.of_tokens(self.embedding, previous)
        ends = []
        for layer, gru in enumerate(self.decoder):
            states, end = gru(inputs, state[:, layer])
            inputs = GruInput.of_states(states, inputs.offsets)
            ends.append(end)
        averages, shares = attend(
            self.query(states), previous.offsets, prompts, memory, self.output.out_features
        )
        hidden = self.combine(torch.cat([states, averages], 1))
        copying = (
            hidden.new_zeros(len(hidden), 1) if self.gate is None else self.gate(hidden).sigmoid()
        )
        return Prediction(self.output(hidden), shares, copying), torch.stack(ends, 1)


class Payoff(Network):
    """Estimates the value of a goal."""

    def __init__(self, architecture: NetworkShapes, tokens: int) -> None:
        super().__init__(architecture, tokens)
        width, hidden = architecture.width, architecture.hidden
        self.head = nn.Sequential(
            _dense(2 * width, hidden), _dense(hidden, hidden), nn.Linear(hidden, 1)
        )
        self.rereader = Rereader(width) if architecture.payoff_attends else None

    def start_from(self, relevance: Relevance) -> None:
        """Take over what the relevance network has learned about reading a goal."""
        self.embedding.load_state_dict(relevance.embedding.state_dict())
        self.encoder.load_state_dict(relevance.encoder.state_dict())

    def forward(self, goals: Inputs) -> Tensor:
        """The log odds that each goal can be proved."""
        encoding = self.encoder(self.embedding, goals)
        summary = self.rereader(encoding) if self.rereader else encoding.summary
        log_odds: Tensor = self.head(summary)[:, 0]
        return log_odds
