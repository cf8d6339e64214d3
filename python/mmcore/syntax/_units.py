"""The three recurrent units, with PyTorch's equations and order of gates.

A unit is given what it reads already mapped to its gates, as (seeds, gates, rows, size), because
the encoder and the decoder do that in different ways.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

from mmcore.syntax._backend import Array
from mmcore.syntax._layers import Linear, Stack, Tape, sigmoid

State = tuple[Array, ...]
"""The hidden state, then the LSTM's cell. Each is (seeds, rows, size)."""


class Unit(ABC):
    gates: ClassVar[int]
    parts: ClassVar[int] = 1
    """The length of a state."""

    def __init__(self, stack: Stack, name: str) -> None:
        self._xp = stack.xp
        self._hidden = Linear(stack, f"{name}.hidden")
        self._tape: Tape[tuple[Array, ...]] = Tape(stack)

    @abstractmethod
    def forward(self, read: Array, state: State) -> State:
        """The state after one more word."""

    @abstractmethod
    def backward(self, gradient: State) -> tuple[Array, State]:
        """From the gradient of the new state, those of `read` and of the old state."""


class Srn(Unit):
    gates = 1

    def forward(self, read: Array, state: State) -> State:
        hidden = self._xp.tanh(read + self._hidden.forward(state[0]))
        self._tape.note((hidden,))
        return (hidden[:, 0],)

    def backward(self, gradient: State) -> tuple[Array, State]:
        (hidden,) = self._tape.pop()
        d_gate = gradient[0][:, None] * (1 - hidden * hidden)
        return d_gate, (self._hidden.backward(d_gate),)


class Gru(Unit):
    gates = 3

    def forward(self, read: Array, state: State) -> State:
        recalled = self._hidden.forward(state[0])
        gates = sigmoid(self._xp, read[:, :2] + recalled[:, :2])
        reset, keep = gates[:, 0], gates[:, 1]
        admitted = reset * recalled[:, 2]
        candidate = self._xp.tanh(read[:, 2] + admitted)
        kept = keep * (state[0] - candidate)
        self._tape.note((reset, keep, admitted, candidate, kept))
        return (candidate + kept,)

    def backward(self, gradient: State) -> tuple[Array, State]:
        reset, keep, admitted, candidate, kept = self._tape.pop()
        d_old = gradient[0] * keep
        d_new = gradient[0] - d_old
        d_candidate = d_new * (1 - candidate * candidate)
        d_admitted = d_candidate * reset
        d_gates = [(d_candidate - d_admitted) * admitted, d_new * kept]
        d_old += self._hidden.backward(self._xp.stack([*d_gates, d_admitted], axis=1))
        return self._xp.stack([*d_gates, d_candidate], axis=1), (d_old,)


class Lstm(Unit):
    gates = 4
    parts = 2

    def forward(self, read: Array, state: State) -> State:
        total = read + self._hidden.forward(state[0])
        gates, candidate = sigmoid(self._xp, total), self._xp.tanh(total[:, 2])
        cell = gates[:, 1] * state[1] + gates[:, 0] * candidate
        squashed = self._xp.tanh(cell)
        self._tape.note((gates, candidate, state[1], squashed))
        return (gates[:, 3] * squashed, cell)

    def backward(self, gradient: State) -> tuple[Array, State]:
        gates, candidate, old_cell, squashed = self._tape.pop()
        d_cell = gradient[1] + gradient[0] * gates[:, 3] * (1 - squashed * squashed)
        slopes = gates * (1 - gates)
        slopes[:, 2] = 1 - candidate * candidate
        d_gates = slopes * self._xp.stack(
            [d_cell * candidate, d_cell * old_cell, d_cell * gates[:, 0], gradient[0] * squashed],
            axis=1,
        )
        d_state = (self._hidden.backward(d_gates), d_cell * gates[:, 1])
        return d_gates, d_state


UNITS: dict[str, type[Unit]] = {"srn": Srn, "gru": Gru, "lstm": Lstm}
