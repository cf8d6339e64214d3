"""A neural theorem prover for Metamath. The names in `__all__` are the public interface."""

from importlib import import_module

from mmcore.errors import DatabaseError, Error, GuideError, ModelError

# The command cannot catch Ctrl-C until this module has loaded, so even `typing` is not imported.
TYPE_CHECKING = False

__all__ = [
    "Cause",
    "Choices",
    "Database",
    "DatabaseError",
    "Entry",
    "Environment",
    "Epoch",
    "Error",
    "Evaluation",
    "FilledWorksheet",
    "Goals",
    "Guide",
    "GuideError",
    "ModelError",
    "Move",
    "Proposals",
    "ProvedSketch",
    "Prover",
    "Ragged",
    "Refusal",
    "Reranking",
    "Result",
    "SketchFault",
    "SketchStepReport",
    "StandIns",
    "State",
    "StepReport",
    "Steps",
    "Verification",
    "Viable",
    "WorksheetError",
    "blind",
    "demo",
    "evaluate",
    "export",
    "fetch",
    "train",
]

if TYPE_CHECKING:
    from mmcore.database.database import Database, Steps, Verification, Viable
    from mmcore.database.demo import demo
    from mmcore.database.fetch import fetch
    from mmcore.database.finding.entries import Entry
    from mmcore.evaluation.blinding import blind
    from mmcore.evaluation.evaluate import Evaluation, evaluate
    from mmcore.evaluation.export import export
    from mmcore.models.guide import Goals, Guide, Proposals
    from mmcore.models.guided import StandIns
    from mmcore.models.reranking import Choices, Reranking
    from mmcore.proving.cause import Cause
    from mmcore.proving.environment import Environment, Move, Refusal, State
    from mmcore.proving.prover import FilledWorksheet, Prover
    from mmcore.proving.result import Result, WorksheetError
    from mmcore.proving.sketch_file import SketchFault
    from mmcore.proving.sketch_proving import ProvedSketch, SketchStepReport
    from mmcore.proving.steps import StepReport
    from mmcore.support.arrays import Ragged
    from mmcore.training.train import Epoch, train

    __version__: str
else:
    # Each is imported at its first use, so that a command pays only for what it needs.
    _MODULES = {
        "support.arrays": ["Ragged"],
        "database.database": ["Database", "Steps", "Verification", "Viable"],
        "database.demo": ["demo"],
        "evaluation.evaluate": ["Evaluation", "evaluate"],
        "database.fetch": ["fetch"],
        "database.finding.entries": ["Entry"],
        "evaluation.blinding": ["blind"],
        "models.guide": ["Goals", "Guide", "Proposals"],
        "evaluation.export": ["export"],
        "models.guided": ["StandIns"],
        "models.reranking": ["Choices", "Reranking"],
        "proving.cause": ["Cause"],
        "proving.environment": ["Environment", "Move", "Refusal", "State"],
        "proving.prover": ["FilledWorksheet", "Prover"],
        "proving.result": ["Result", "WorksheetError"],
        "proving.sketch_file": ["SketchFault"],
        "proving.sketch_proving": ["ProvedSketch", "SketchStepReport"],
        "proving.steps": ["StepReport"],
        "training.train": ["Epoch", "train"],
    }

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module(f"{__name__}._core").VERSION
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__, "__version__"})
