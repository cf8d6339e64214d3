"""A neural theorem prover for Metamath. The names in `__all__` are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from mmcore import _core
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

if TYPE_CHECKING:
    from mmcore._arrays import Ragged
    from mmcore._database import Database, Steps, Verification, Viable
    from mmcore._demo import demo
    from mmcore._evaluation import Evaluation, evaluate
    from mmcore._fetch import fetch
    from mmcore._guide import Goals, Guide, Proposals
    from mmcore._prover import FilledWorksheet, Prover
    from mmcore._results import Result
    from mmcore._train import Epoch, train
else:
    # Each is imported at its first use, so that a command pays only for what it needs.
    _MODULES = {
        "_arrays": ["Ragged"],
        "_database": ["Database", "Steps", "Verification", "Viable"],
        "_demo": ["demo"],
        "_evaluation": ["Evaluation", "evaluate"],
        "_fetch": ["fetch"],
        "_guide": ["Goals", "Guide", "Proposals"],
        "_prover": ["FilledWorksheet", "Prover"],
        "_results": ["Result"],
        "_train": ["Epoch", "train"],
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
