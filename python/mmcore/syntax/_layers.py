"""Layers over stacked weights, each with its own backward pass.

The first axis of every array counts seeds, which never mix. Automatic differentiation would form
a whole weight gradient at each time step, and at five rows a batch that costs more than all else.
Here a layer notes its inputs on the way forward and its output gradients on the way back, and
`descend` turns them into one product. Every `forward` on a learning layer must be matched by a
`backward`, in reverse order. Gradients arrive already scaled by the learning rate.
"""

from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from mmcore.syntax._backend import Array, Backend

Weights = dict[str, NDArray[Any]]
"""One network's weights by name, without the axis of seeds."""

_Note = TypeVar("_Note")


class Stack:
    """The weights of several networks of one shape, and the layers that learn them."""

    def __init__(self, backend: Backend, members: list[Weights], *, learning: bool) -> None:
        self.backend = backend
        self.xp = backend.xp
        self.learning = learning
        self.weights = {
            name: backend.put(np.stack([member[name] for member in members])) for name in members[0]
        }
        self.seeds = backend.put(np.arange(len(members)))
        self.layers: list[Linear | Embedding] = []

    def descend(self) -> None:
        for layer in self.layers:
            layer.descend()

    def members(self) -> list[Weights]:
        stacked = {name: self.backend.get(weight) for name, weight in self.weights.items()}
        return [
            {name: weight[seed] for name, weight in stacked.items()}
            for seed in range(len(self.seeds))
        ]


class Tape(list[_Note], Generic[_Note]):
    """What a layer keeps for its backward pass. It stays empty unless the stack is learning."""

    def __init__(self, stack: Stack) -> None:
        self._recording = stack.learning

    def note(self, item: _Note) -> None:
        if self._recording:
            self.append(item)


class Linear:
    """An affine map for each gate: (seeds, rows, in) to (seeds, gates, rows, out)."""

    def __init__(self, stack: Stack, name: str) -> None:
        self._backend = stack.backend
        self._weight = stack.weights[f"{name}.weight"]  # (seeds, gates, in, out)
        self._bias = stack.weights[f"{name}.bias"]  # (seeds, gates, 1, out)
        self._inputs: Tape[Array] = Tape(stack)
        self._gradients: list[Array] = []
        stack.layers.append(self)

    def forward(self, rows: Array) -> Array:
        self._inputs.note(rows)
        result = self._backend.xp.tile(self._bias, (1, 1, rows.shape[1], 1))
        self._backend.add_product(result, rows, self._weight)
        return result

    def backward(self, gradient: Array) -> Array:
        self._gradients.append(gradient)
        return self._backend.times_transposed(gradient, self._weight)

    def descend(self) -> None:
        xp = self._backend.xp
        inputs = xp.concatenate(self._inputs, axis=1)
        gradients = xp.concatenate(self._gradients[::-1], axis=2)
        self._backend.add_product(self._weight, -inputs.swapaxes(1, 2), gradients)
        self._bias -= gradients.sum(2)[:, :, None]
        self._inputs.clear()
        self._gradients.clear()


class Embedding:
    """Word numbers (seeds, rows) to vectors (seeds, rows, size)."""

    def __init__(self, stack: Stack, name: str) -> None:
        self._xp = stack.xp
        self._weight = stack.weights[f"{name}.weight"]  # (seeds, words, size)
        self._seeds = stack.seeds[:, None]
        self._numbers = stack.backend.put(np.arange(self._weight.shape[1]))
        self._one = stack.xp.ones_like(self._weight[0, 0, :1])
        self._inputs: Tape[Array] = Tape(stack)
        self._gradients: list[Array] = []
        stack.layers.append(self)

    def one_hot(self, words: Array) -> Array:
        return (words[..., None] == self._numbers) * self._one

    def forward(self, words: Array) -> Array:
        self._inputs.note(words)
        return self._weight[self._seeds, words]

    def backward(self, gradient: Array) -> None:
        self._gradients.append(gradient)

    def descend(self) -> None:
        # A product, unlike a scatter, adds in the same order on every run of a GPU.
        words = self.one_hot(self._xp.concatenate(self._inputs, axis=1))
        self._weight -= words.swapaxes(1, 2) @ self._xp.concatenate(self._gradients[::-1], axis=1)
        self._inputs.clear()
        self._gradients.clear()


class Reader:
    """An embedding and then a linear layer, for whole sentences.

    The words of a batch repeat, so each distinct word is mapped only once.
    """

    def __init__(self, stack: Stack, name: str) -> None:
        self._stack = stack
        self._embedding = Embedding(stack, f"{name}.embedding")
        self._linear = Linear(stack, f"{name}.input")
        self._tape: Tape[tuple[int, Array]] = Tape(stack)

    def forward(self, words: NDArray[np.int64]) -> list[Array]:
        """From (steps, seeds, rows), an array (seeds, gates, rows, size) for each step."""
        put, seeds = self._stack.backend.put, self._stack.seeds[:, None]
        distinct, inverse = np.unique(words, return_inverse=True)
        places = put(inverse.reshape(words.shape))
        self._tape.note((len(distinct), places))
        vectors = self._embedding.forward(put(np.tile(distinct, (len(seeds), 1))))
        table = self._linear.forward(vectors)
        return list(table[seeds, :, places].swapaxes(2, 3))

    def backward(self, gradients: list[Array]) -> None:
        xp = self._stack.xp
        distinct, places = self._tape.pop()
        uses = self._embedding.one_hot(xp.concatenate(list(places), axis=1))[..., :distinct]
        d_table = uses.swapaxes(1, 2)[:, None] @ xp.concatenate(gradients, axis=2)
        self._embedding.backward(self._linear.backward(d_table))


def sigmoid(xp: Any, values: Array) -> Array:
    return 0.5 * xp.tanh(0.5 * values) + 0.5


def log_softmax(xp: Any, scores: Array) -> Array:
    shifted = scores - xp.amax(scores, axis=-1, keepdims=True)
    return shifted - xp.log(xp.exp(shifted).sum(-1)[..., None])


def softmax(xp: Any, scores: Array) -> Array:
    powers = xp.exp(scores - xp.amax(scores, axis=-1, keepdims=True))
    return powers / powers.sum(-1)[..., None]
