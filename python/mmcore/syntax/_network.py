"""The sequence-to-sequence network, for a stack of seeds at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mmcore.syntax._attention import ATTENTIONS
from mmcore.syntax._backend import Array
from mmcore.syntax._dataset import START
from mmcore.syntax._layers import Embedding, Linear, Reader, Stack, Tape, Weights, log_softmax
from mmcore.syntax._units import UNITS, State


class Design(NamedTuple):
    unit: str
    attention: str | None
    size: int
    words: int
    longest_input: int


class Batch(NamedTuple):
    """One batch for each seed. A seed's rows share their lengths; seeds are padded to agree."""

    sources: NDArray[np.int64]  # (steps, seeds, rows)
    source_lengths: NDArray[np.int64]  # (seeds,)
    targets: NDArray[np.int64]  # (steps, seeds, rows)
    target_lengths: NDArray[np.int64]  # (seeds,)
    dropout: NDArray[Any]  # (steps, seeds, rows, size): factors for the decoder's embeddings
    forced: NDArray[np.bool_]  # (seeds,): feed the decoder the target, not its own output


def initial_weights(design: Design, rng: np.random.Generator) -> Weights:
    """Draw weights as PyTorch's embeddings, linear layers and recurrent units do."""
    size = design.size
    shapes = {"output": (1, size, design.words)}
    for name in ("encoder.input", "encoder.hidden", "decoder.input", "decoder.hidden"):
        shapes[name] = (UNITS[design.unit].gates, size, size)
    if design.attention is not None:
        shapes["attention.merge"] = (1, 2 * size, size)
    if design.attention == "position":
        shapes["attention.query"] = (1, 2 * size, design.longest_input)
    if design.attention == "content":
        shapes["attention.query"] = (1, 2 * size, size)
        shapes["attention.key"] = (1, size, size)
        shapes["attention.judge"] = (1, size, 1)

    weights = {
        f"{name}.embedding.weight": rng.standard_normal((design.words, size))
        for name in ("encoder", "decoder")
    }
    for name, (gates, inputs, outputs) in shapes.items():
        bound = inputs**-0.5
        weights[f"{name}.weight"] = rng.uniform(-bound, bound, (gates, inputs, outputs))
        weights[f"{name}.bias"] = rng.uniform(-bound, bound, (gates, 1, outputs))
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def dropout_factors(
    rng: np.random.Generator, shape: tuple[int, ...], dropout: float
) -> NDArray[np.float32]:
    return (rng.random(shape, np.float32) >= dropout) * np.float32(1 / (1 - dropout))


class Network:
    def __init__(self, design: Design, stack: Stack) -> None:
        self._stack = stack
        self._xp, self._put, self._get = stack.xp, stack.backend.put, stack.backend.get
        self._reader = Reader(stack, "encoder")
        self._encoder = UNITS[design.unit](stack, "encoder")
        self._embedding = Embedding(stack, "decoder.embedding")
        self._attention = ATTENTIONS[design.attention](stack) if design.attention else None
        self._decoder_input = Linear(stack, "decoder.input")
        self._decoder = UNITS[design.unit](stack, "decoder")
        self._output = Linear(stack, "output")
        self._tape: Tape[tuple[Array, Array]] = Tape(stack)

    def learn(self, batch: Batch, rate: float) -> NDArray[Any]:
        """Take one step of SGD on the log loss, summed over words and rows. Return each seed's."""
        xp = self._xp
        targets, dropout = self._put(batch.targets), self._put(batch.dropout)
        forced = self._put(batch.forced[:, None])

        state = self._encode(batch.sources, batch.source_lengths)
        words = xp.full_like(targets[0], START)
        scores = []
        for target, factors in zip(targets, dropout, strict=True):
            score, state = self._step(words, factors, state)
            scores.append(score)
            words = xp.where(forced, target, score.argmax(2))

        real = np.arange(len(targets))[:, None] < batch.target_lengths
        counted = self._put(real[:, :, None, None])
        wanted = self._embedding.one_hot(targets)  # (steps, seeds, rows, words)
        logs = log_softmax(xp, xp.stack(scores))
        d_scores = (xp.exp(logs) - wanted) * counted * rate

        d_state = tuple(xp.zeros_like(part) for part in state)
        for step in reversed(range(len(targets))):
            d_state = self._step_backward(d_scores[step], d_state)
        self._encode_backward(d_state, batch.source_lengths)
        self._stack.descend()
        return self._get(-(logs * wanted * counted).sum((0, 2, 3)))

    def answer(
        self, sources: NDArray[np.int64], dropout: NDArray[Any]
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Decode unpadded `sources` greedily, for as many steps as `dropout` has.

        Return the words (seeds, rows, steps) and the encodings (seeds, rows, size).
        """
        steps, seeds, _ = sources.shape
        state = self._encode(sources, np.full(seeds, steps))
        encodings = state[0]
        words = [self._put(np.full_like(sources[0], START))]
        for factors in self._put(dropout):
            score, state = self._step(words[-1], factors, state)
            words.append(score.argmax(2))
        return self._get(self._xp.stack(words[1:], axis=2)), self._get(encodings)

    def _encode(self, sources: NDArray[np.int64], lengths: NDArray[np.int64]) -> State:
        xp = self._xp
        reads = self._reader.forward(sources)
        states = [(xp.zeros_like(reads[0][:, 0]),) * self._encoder.parts]
        for read in reads:
            states.append(self._encoder.forward(read, states[-1]))
        # Each part is (seeds, rows, places, size).
        parts = [xp.stack(part, axis=2) for part in zip(*states[1:], strict=True)]
        if self._attention:
            present = np.arange(len(sources)) < lengths[:, None, None]
            self._attention.open(parts[0], self._put(present))
        last = self._put(lengths - 1)
        return tuple(part[self._stack.seeds, :, last] for part in parts)

    def _encode_backward(self, d_final: State, lengths: NDArray[np.int64]) -> None:
        d_attended = self._attention.close() if self._attention else None
        d_state = tuple(self._xp.zeros_like(part) for part in d_final)
        ends, d_reads = set(lengths.tolist()), []
        for length in range(max(ends), 0, -1):
            if length in ends:
                ending = self._put((lengths == length)[:, None, None])
                d_state = tuple(d + ending * end for d, end in zip(d_state, d_final, strict=True))
            if d_attended is not None:
                d_state = _add_hidden(d_state, d_attended[:, :, length - 1])
            d_read, d_state = self._encoder.backward(d_state)
            d_reads.append(d_read)
        self._reader.backward(d_reads[::-1])

    def _step(self, words: Array, factors: Array, state: State) -> tuple[Array, State]:
        vector = self._embedding.forward(words) * factors
        if self._attention:
            vector = self._attention.forward(vector, state[0])
        active = vector > 0
        self._tape.note((factors, active))
        state = self._decoder.forward(self._decoder_input.forward(vector * active), state)
        return self._output.forward(state[0])[:, 0], state

    def _step_backward(self, d_score: Array, d_state: State) -> State:
        factors, active = self._tape.pop()
        d_state = _add_hidden(d_state, self._output.backward(d_score[:, None]))
        d_read, d_state = self._decoder.backward(d_state)
        d_vector = self._decoder_input.backward(d_read) * active
        if self._attention:
            d_vector, d_hidden = self._attention.backward(d_vector)
            d_state = _add_hidden(d_state, d_hidden)
        self._embedding.backward(d_vector * factors)
        return d_state


def _add_hidden(state: State, hidden: Array) -> State:
    return (state[0] + hidden, *state[1:])
