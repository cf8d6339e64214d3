"""What an architecture is, and those that come with mmcore."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from torch import nn

from mmcore.syntax._cells import GruCell, LstmCell, SrnCell
from mmcore.syntax._network import NetworkConfig, Seq2Seq
from mmcore.syntax._tree_gru import TreeGru


class Architecture(NamedTuple):
    name: str
    """What the sweep's folder and its report call it."""
    build: Callable[[NetworkConfig], nn.Module]
    """Makes a module whose forward pass takes a `Batch` and returns an `Output`."""
    rate: float = 0.01
    """The learning rate under SGD, unless the settings give one."""


PAPER = (
    Architecture("srn", partial(Seq2Seq, cell=SrnCell), rate=0.001),
    Architecture("srn-attention", partial(Seq2Seq, cell=SrnCell, attends=True), rate=0.001),
    Architecture("gru", partial(Seq2Seq, cell=GruCell)),
    Architecture("gru-attention", partial(Seq2Seq, cell=GruCell, attends=True)),
    Architecture("lstm", partial(Seq2Seq, cell=LstmCell)),
    Architecture("lstm-attention", partial(Seq2Seq, cell=LstmCell, attends=True)),
)
ARCHITECTURES = {each.name: each for each in (*PAPER, Architecture("tree-gru", TreeGru, 0.003))}
