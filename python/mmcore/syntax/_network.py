"""The paper's sequence-to-sequence network, and what any network is given and returns."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from mmcore.syntax._attention import Attention, ContentAttention, EncodedInput, PositionAttention
from mmcore.syntax._cells import Cell, CellState
from mmcore.syntax._dataset import PADDING, START


class NetworkConfig(NamedTuple):
    """What a network is built from."""

    size: int
    words: int
    """The size of the vocabulary."""
    longest_input: int
    attention: str
    """The kind of attention, for an architecture that has any, as in `Settings`."""


class Batch(NamedTuple):
    """A network's input. Sentences are word numbers, and may end in `PADDING`."""

    sources: Tensor  # (rows, places)
    targets: Tensor  # (rows, steps)
    dropout: Tensor  # (rows, steps, size): factors for the decoder's embeddings
    is_forced: Tensor  # (): whether the decoder is fed the target, and not its own output
    source_trees: Tensor = torch.empty(0)  # (rows, places - 1, 2): joins; (0, 0) is padding
    target_trees: Tensor = torch.empty(0)  # (rows, steps - 1, 2)


class Output(NamedTuple):
    logits: Tensor  # (rows, steps, words)
    encodings: Tensor  # (rows, size): what the probes read


class Seq2Seq(nn.Module):
    """A recurrent encoder, and a recurrent decoder that starts from the encoder's final state."""

    def __init__(self, config: NetworkConfig, cell: type[Cell], *, attends: bool = False) -> None:
        super().__init__()
        self.source_embedding = nn.Embedding(config.words, config.size)
        self.target_embedding = nn.Embedding(config.words, config.size)
        self.output = nn.Linear(config.size, config.words)
        self.encoder = cell(config.size)
        self.decoder = cell(config.size)
        self.attention: Attention | None = None
        if attends and config.attention == "position":
            self.attention = PositionAttention(config.size, config.longest_input)
        elif attends:
            self.attention = ContentAttention(config.size)

    def forward(self, batch: Batch) -> Output:
        state, memory = self._encode(batch.sources)
        encodings = state[0]
        hiddens = []
        words = torch.full_like(batch.targets[:, 0], START)
        for target, factors in zip(batch.targets.unbind(1), batch.dropout.unbind(1), strict=True):
            vector = self.target_embedding(words) * factors
            if self.attention is not None:
                vector = self.attention(vector, state[0], memory)
            state = self.decoder(self.decoder.input(vector.relu()), state)
            hiddens.append(state[0])
            words = torch.where(batch.is_forced, target, self.output(state[0]).argmax(-1))
        # Computing the logits again for all steps gives autograd one product to go back through.
        return Output(self.output(torch.stack(hiddens, 1)), encodings)

    def _encode(self, sources: Tensor) -> tuple[CellState, EncodedInput]:
        """The state after each sentence's last word, and the hidden states on the way there."""
        vectors = self.source_embedding(sources)
        is_word = sources != PADDING
        state: CellState = (torch.zeros_like(vectors[:, 0]),) * self.encoder.state_length
        history = []
        for inputs in self.encoder.input(vectors).unbind(1):
            state = self.encoder(inputs, state)
            history.append(state)
        parts = [torch.stack(part, 1) for part in zip(*history, strict=True)]
        last = (is_word.sum(1) - 1)[:, None, None].expand(-1, 1, vectors.shape[-1])
        states = parts[0] * is_word[..., None]
        keys = states if self.attention is None else self.attention.keys(states)
        return tuple(part.gather(1, last)[:, 0] for part in parts), EncodedInput(
            states, keys, is_word
        )
