"""The relevance, generative and payoff networks of section 4 of the paper."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from mmcore.models.holophrasm.encoder import Encoder, embedded, stacked
from mmcore.models.holophrasm.layers import Gru, Memory, attend, select
from mmcore.models.holophrasm.presets import Architecture
from mmcore.models.holophrasm.tokens import FEATURES, Inputs, Sequences
from mmcore.support.arrays import Integers, Ragged

LEAK = 0.01


def _dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.LeakyReLU(LEAK))


class Network(nn.Module):
    def __init__(self, architecture: Architecture, tokens: int) -> None:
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
    """A theorem's logit at a goal is the product of `goals` and `theorems`."""

    def __init__(self, architecture: Architecture, tokens: int, own_vectors: int) -> None:
        super().__init__(architecture, tokens)
        width, hidden = architecture.width, architecture.hidden
        self.theorem_encoder = Encoder(architecture)
        self.goal_head, self.theorem_head = _dense(2 * width, hidden), _dense(2 * width, hidden)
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

    def theorems(self, inputs: Inputs, own_rows: Integers) -> Tensor:
        """`own_rows` has -1 for a theorem without a vector of its own."""
        summary = self.theorem_encoder(self.embedding, inputs).summary
        vectors: Tensor = self.theorem_side(self.theorem_head(summary))
        owners = (own_rows >= 0).nonzero()[0]
        own = select(self.own_vectors, own_rows[owners])
        return vectors.index_add(0, torch.from_numpy(owners).to(own.device), own)


@dataclass(frozen=True, eq=False)
class Prediction:
    """The next token's distribution at each position: a softmax, mixed with copying."""

    logits: Tensor
    shares: Tensor
    copying: Tensor
    """The probability of copying, as a column."""

    def mixed(self) -> Tensor:
        return self.logits.softmax(1).lerp_(self.shares, self.copying)

    def probabilities(self, mask: Tensor) -> Tensor:
        """Given that the token is one that `mask` allows."""
        mixed = self.mixed().mul_(mask)
        return mixed.div_(mixed.sum(1, keepdim=True).clamp_(min=1e-30))

    def costs(self, answers: Tensor) -> Tensor:
        written = (-nn.functional.cross_entropy(self.logits, answers, reduction="none")).exp()
        copied = self.shares.gather(1, answers[:, None])[:, 0]
        return -(written.lerp(copied, self.copying[:, 0]) + 1e-12).log()


class Generative(Network):
    def __init__(self, architecture: Architecture, tokens: int) -> None:
        super().__init__(architecture, tokens)
        width, hidden, layers = architecture.width, architecture.hidden, architecture.layers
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
        return encoding.memory(), self.bridge(encoding.summary).unflatten(
            1, (len(self.decoder), -1)
        )

    def decode(
        self, memory: Memory, prompts: Integers, previous: Sequences, state: Tensor
    ) -> tuple[Prediction, Tensor]:
        """Go on from `state` through `previous`. All three have a row for each sequence."""
        feed, ends = embedded(self.embedding, previous), []
        for layer, gru in enumerate(self.decoder):
            states, end = gru(feed, state[:, layer])
            feed = stacked(states, feed.offsets)
            ends.append(end)
        examples = prompts[Ragged(previous.tokens, previous.offsets).owners()]
        averages, shares = attend(self.query(states), examples, memory, self.output.out_features)
        hidden = self.combine(torch.cat([states, averages], 1))
        copying = (
            hidden.new_zeros(len(hidden), 1) if self.gate is None else self.gate(hidden).sigmoid()
        )
        return Prediction(self.output(hidden), shares, copying), torch.stack(ends, 1)


class Payoff(Network):
    def __init__(self, architecture: Architecture, tokens: int) -> None:
        super().__init__(architecture, tokens)
        width, hidden = architecture.width, architecture.hidden
        self.head = nn.Sequential(
            _dense(2 * width, hidden), _dense(hidden, hidden), nn.Linear(hidden, 1)
        )

    def forward(self, goals: Inputs) -> Tensor:
        """The log odds that each goal can be proved."""
        log_odds: Tensor = self.head(self.encoder(self.embedding, goals).summary)[:, 0]
        return log_odds
