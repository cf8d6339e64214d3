"""The three recurrent cells, with the equations and the order of gates of PyTorch's own.

PyTorch's cells cannot train a stack of seeds as one batch: `torch.vmap` refuses `nn.LSTMCell`, and
runs `nn.RNNCell` and `nn.GRUCell` one seed at a time. These use only operations that it batches.
"""

from typing import ClassVar

from torch import Tensor, nn

CellState = tuple[Tensor, ...]
"""The hidden state, and then whatever else the cell remembers. Each is (rows, size)."""


class Cell(nn.Module):
    """One step of a recurrent layer: `cell(cell.input(vector), state)` is the next state.

    The caller applies `input`, because an encoder can do that for a whole sentence in one product.
    """

    gates: ClassVar[int]
    """`input` and `hidden` each give this many vectors, side by side."""
    state_length: ClassVar[int] = 1

    def __init__(self, size: int) -> None:
        super().__init__()
        self.input = nn.Linear(size, self.gates * size)
        self.hidden = nn.Linear(size, self.gates * size)


class SrnCell(Cell):
    """The simple recurrent network of Elman."""

    gates = 1

    def forward(self, inputs: Tensor, state: CellState) -> CellState:
        return ((inputs + self.hidden(state[0])).tanh(),)


class GruCell(Cell):
    gates = 3

    def forward(self, inputs: Tensor, state: CellState) -> CellState:
        input_reset, input_keep, input_new = inputs.chunk(3, -1)
        hidden_reset, hidden_keep, hidden_new = self.hidden(state[0]).chunk(3, -1)
        reset = (input_reset + hidden_reset).sigmoid()
        keep = (input_keep + hidden_keep).sigmoid()
        new = (input_new + reset * hidden_new).tanh()
        return (new + keep * (state[0] - new),)


class LstmCell(Cell):
    gates = 4
    state_length = 2

    def forward(self, inputs: Tensor, state: CellState) -> CellState:
        hidden, memory = state
        admit, keep, new, show = (inputs + self.hidden(hidden)).chunk(4, -1)
        memory = keep.sigmoid() * memory + admit.sigmoid() * new.tanh()
        return show.sigmoid() * memory.tanh(), memory
