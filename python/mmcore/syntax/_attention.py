"""Attention: how a decoder's input comes to include an average of the encoder's states."""

import math
from abc import ABC, abstractmethod

from mmcore.syntax._backend import Array
from mmcore.syntax._layers import Linear, Stack, Tape, softmax


class Attention(ABC):
    """The averaging and merging that both kinds share. They differ in how they score places."""

    def __init__(self, stack: Stack) -> None:
        self._xp = stack.xp
        self._query = Linear(stack, "attention.query")
        self._merge = Linear(stack, "attention.merge")
        self._tape: Tape[Array] = Tape(stack)
        self._uses: list[tuple[Array, Array]] = []

    def open(self, states: Array, present: Array) -> None:
        """Take `states` (seeds, rows, places, size), real where `present` (seeds, 1, places)."""
        self._memory = states * present[..., None]
        self._present = present

    def forward(self, embedded: Array, hidden: Array) -> Array:
        xp, places = self._xp, self._memory.shape[2]
        query = self._query.forward(xp.concatenate([embedded, hidden], axis=2))[:, 0]
        shares = softmax(xp, self._score(query))
        self._tape.note(shares)
        average = (shares[:, :, None, :places] @ self._memory)[:, :, 0]
        return self._merge.forward(xp.concatenate([embedded, average], axis=2))[:, 0]

    def backward(self, gradient: Array) -> tuple[Array, Array]:
        """The gradients of the embedding and of the hidden state."""
        places, size = self._memory.shape[2:]
        shares = self._tape.pop()
        d_merged = self._merge.backward(gradient[:, None])
        d_average = d_merged[..., size:]
        used = shares[..., :places]
        self._uses.append((used, d_average))
        pull = used * (self._memory @ d_average[..., None])[..., 0]
        d_scores = shares * -pull.sum(2)[..., None]
        d_scores[..., :places] += pull
        d_asked = self._query.backward(self._score_backward(d_scores)[:, None])
        return d_merged[..., :size] + d_asked[..., :size], d_asked[..., size:]

    def close(self) -> Array:
        """The gradient of the states given to `open`, once every step has gone backward."""
        shares, d_averages = (
            self._xp.stack(part, axis=2) for part in zip(*self._uses, strict=True)
        )
        self._uses.clear()
        return (shares.swapaxes(2, 3) @ d_averages) * self._present[..., None]

    @abstractmethod
    def _score(self, query: Array) -> Array: ...

    @abstractmethod
    def _score_backward(self, d_scores: Array) -> Array: ...


class PositionAttention(Attention):
    """The query is the scores, one for each place of the longest input.

    As in the authors' code, nothing is masked: a share that falls beyond the input buys zeros.
    """

    def _score(self, query: Array) -> Array:
        return query

    def _score_backward(self, d_scores: Array) -> Array:
        return d_scores


class ContentAttention(Attention):
    """Additive attention: a place scores by a linear map of tanh(query + key of its state)."""

    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self._key = Linear(stack, "attention.key")
        self._judge = Linear(stack, "attention.judge")
        self._matches: Tape[Array] = Tape(stack)

    def open(self, states: Array, present: Array) -> None:
        super().open(states, present)
        self._keys = self._key.forward(_as_rows(self._memory)).reshape(states.shape)
        self._d_keys = self._xp.zeros_like(self._keys)

    def close(self) -> Array:
        through_keys = self._key.backward(_as_rows(self._d_keys)[:, None])
        return super().close() + through_keys.reshape(self._keys.shape)

    def _score(self, query: Array) -> Array:
        match = self._xp.tanh(self._keys + query[:, :, None])  # (seeds, rows, places, size)
        self._matches.note(match)
        scores = self._judge.forward(_as_rows(match)).reshape(match.shape[:3])
        return self._xp.where(self._present, scores, -math.inf)

    def _score_backward(self, d_scores: Array) -> Array:
        match = self._matches.pop()
        d_match = self._judge.backward(d_scores.reshape(len(match), 1, -1, 1))
        d_sum = d_match.reshape(match.shape) * (1 - match * match)
        self._d_keys += d_sum
        return d_sum.sum(2)


def _as_rows(array: Array) -> Array:
    return array.reshape(array.shape[0], -1, array.shape[3])


ATTENTIONS: dict[str, type[Attention]] = {
    "position": PositionAttention,
    "content": ContentAttention,
}
