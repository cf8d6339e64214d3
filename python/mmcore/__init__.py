"""A neural theorem prover for Metamath. The names in `__all__` are the public interface."""

from mmcore import _core
from mmcore._arrays import Ragged
from mmcore._database import Database, Steps, Verification, Viable
from mmcore._demo import demo
from mmcore._evaluation import Evaluation, evaluate
from mmcore._fetch import fetch
from mmcore._guide import Goals, Guide, Proposals
from mmcore._prover import FilledWorksheet, Prover
from mmcore._results import Result
from mmcore._train import Epoch, train
from mmcore.errors import DatabaseError, Error, GuideError, ModelError

__version__ = _core.VERSION

__all__ = [
    "Database",
    "DatabaseError",
    "Epoch",
    "Error",
    "Evaluation",
    "FilledWorksheet",
    "Goals",
    "Guide",
    "GuideError",
    "ModelError",
    "Proposals",
    "Prover",
    "Ragged",
    "Result",
    "Steps",
    "Verification",
    "Viable",
    "demo",
    "evaluate",
    "fetch",
    "train",
]
