"""A trained Holophrasm at work on one database: an attempt for each beam width."""

from collections.abc import Callable, Generator
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.models.budget import Budget
from mmcore.models.guide import Adapter
from mmcore.models.holophrasm.guide import Advisor, NetworkGuide
from mmcore.models.holophrasm.model import load_holophrasm
from mmcore.support.devices import single_threaded

# With several beams, this many theorems have all their attempts before the next ones start.
GROUP = 64

_Rounds = Generator[list[_core.Outcome], None, None]


class Attempts:
    """Polled like the core's runs."""

    def __init__(self, rounds: _Rounds) -> None:
        self._rounds = rounds

    def poll(self) -> list[_core.Outcome] | None:
        return next(self._rounds, None)

    def stop(self) -> list[_core.Outcome]:
        self._rounds.close()
        return []


class Searcher:
    def __init__(self, path: Path, database: Database, beams: tuple[int, ...]) -> None:
        self.path, self.database, self.beams = path, database, beams
        model, self.digest = load_holophrasm(path)
        model.freeze()
        self._advisor = Advisor(model, database)

    def on(self, database: Database) -> "Searcher":
        return Searcher(self.path, database, self.beams)

    def prepare(self, last: int) -> None:
        with single_threaded():
            self._advisor.prepare(last)

    def start(
        self, targets: list[str], budget: Budget, plan: Callable[[Budget], _core.Plan], batch: int
    ) -> Attempts:
        """The attempts at a theorem have equal shares of its budget."""
        share = budget.split(1 / len(self.beams))[0]
        return Attempts(self._rounds(targets, plan(share), batch))

    def _rounds(self, targets: list[str], plan: _core.Plan, batch: int) -> _Rounds:
        size = GROUP if len(self.beams) > 1 else max(1, len(targets))
        guides = [NetworkGuide(self._advisor, beam) for beam in self.beams]
        with single_threaded():
            for first in range(0, len(targets), size):
                yield from self._in_turn(targets[first : first + size], guides, plan, batch)

    def _in_turn(
        self, labels: list[str], guides: list[NetworkGuide], plan: _core.Plan, batch: int
    ) -> _Rounds:
        """Each guide tries the theorems that those before it have left."""
        latest: dict[str, _core.Outcome] = {}
        for guide in guides:
            run = _core.GuidedRun(self.database._core, Adapter(guide), labels, plan, batch)
            while (outcomes := run.poll()) is not None:
                for outcome in outcomes:
                    earlier = latest.get(outcome.label)
                    latest[outcome.label] = outcome if earlier is None else outcome.after(earlier)
                yield [latest[each.label] for each in outcomes if each.proof or guide is guides[-1]]
            labels = [label for label in labels if latest[label].proof is None]
