"""A caller's `Guide`, or the core's stand-ins for one, as a model."""

from dataclasses import dataclass
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import ModelError
from mmcore.models.guide import Adapter, Guide
from mmcore.models.protocol import Request, Run


class StandIns:
    """A model for `Prover` that times the paper's tree search without networks.

    It gives random scores, and random subterms of the goal as substitutions.
    """


@dataclass(frozen=True)
class GuidedModel:
    guide: Guide | StandIns
    has_solver = False

    def describe(self) -> dict[str, object]:
        kind = type(self.guide)
        return {"model": f"{kind.__module__}.{kind.__qualname__}"}

    def save(self, folder: Path) -> None:
        raise ModelError("a guide is the caller's own object, which mmcore cannot save")

    def prepare(self, database: Database, last: str, consult: str | None) -> None:
        """A guide has done its own loading."""

    def start(self, request: Request) -> Run:
        core, plan = request.database._core, request.plan(request.budget)
        guide = None if isinstance(self.guide, StandIns) else Adapter(self.guide)
        return _core.GuidedRun(core, guide, request.labels, plan, request.batch)
