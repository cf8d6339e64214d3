"""The list of architectures. Training, checkpoints, `--architecture` and reports all follow it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from torch import nn

from mmcore.syntax._cells import GruCell, LstmCell, SrnCell
from mmcore.syntax._network import NetworkConfig, Seq2Seq


class Architecture(NamedTuple):
    build: Callable[[NetworkConfig], nn.Module]
    """Makes a module whose forward pass takes a `Batch` and returns an `Output`."""
    rate: float
    """The learning rate, unless the settings give one."""


ARCHITECTURES = {
    "srn": Architecture(partial(Seq2Seq, cell=SrnCell), rate=0.001),
    "srn-attention": Architecture(partial(Seq2Seq, cell=SrnCell, attends=True), rate=0.001),
    "gru": Architecture(partial(Seq2Seq, cell=GruCell), rate=0.01),
    "gru-attention": Architecture(partial(Seq2Seq, cell=GruCell, attends=True), rate=0.01),
    "lstm": Architecture(partial(Seq2Seq, cell=LstmCell), rate=0.01),
    "lstm-attention": Architecture(partial(Seq2Seq, cell=LstmCell, attends=True), rate=0.01),
}
