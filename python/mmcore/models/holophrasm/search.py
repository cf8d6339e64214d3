"""Trained networks as a prover's model: an attempt of the paper's search for each beam width."""

from collections.abc import Generator
from functools import partial
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.models.guide import Adapter
from mmcore.models.holophrasm.guide import LemmaVectors, NetworkGuide
from mmcore.models.holophrasm.inference import FrozenNetworks
from mmcore.models.holophrasm.model import Tokenizer, load_holophrasm
from mmcore.models.policy import HOLOPHRASM_FILE
from mmcore.models.protocol import Request, Run
from mmcore.support.devices import single_threaded

# With several beams, this many theorems have all their attempts before the next ones start.
GROUP = 64

_Polls = Generator[list[_core.Outcome], None, None]


class HolophrasmModel:
    """A `Model` for the networks in the file `path`."""

    has_solver = False

    def __init__(self, path: Path, beams: tuple[int, ...]) -> None:
        self._model, self._digest = load_holophrasm(path)
        self._networks = FrozenNetworks(self._model)
        self._beams = beams
        self._lemma_vectors: LemmaVectors | None = None

    def describe(self) -> dict[str, object]:
        return {"model": self._digest, "beams": list(self._beams)}

    def save(self, folder: Path) -> None:
        self._model.save(folder / HOLOPHRASM_FILE)

    def prepare(self, database: Database, last: str, consult: str | None) -> None:
        """Encode the lemmas before `last`. The networks read no stored proof in a search."""
        if self._lemma_vectors is None:
            # An overlay keeps the numbers of the lemmas under it, so these serve every overlay.
            self._lemma_vectors = LemmaVectors(self._networks, database._loaded)
        with single_threaded():
            self._lemma_vectors.prepare(database.number(last))

    def start(self, request: Request) -> Run:
        assert self._lemma_vectors is not None
        tokenizer = self._lemma_vectors.tokenizer
        if request.database is not request.database._loaded:
            tokenizer = Tokenizer(self._model, request.database)
        guide = partial(NetworkGuide, self._networks, tokenizer, self._lemma_vectors)
        return Attempts(request, [guide(beam) for beam in self._beams])


class Attempts:
    """A `Run` in which each guide tries the theorems that those before it have left.

    The attempts at a theorem have equal shares of its budget.
    """

    def __init__(self, request: Request, guides: list[NetworkGuide]) -> None:
        self._request = request
        self._guides = guides
        share, _ = request.budget.split(1 / len(guides))
        self._plan = request.plan(share)
        self._polls = self._try_all()

    def poll(self) -> list[_core.Outcome] | None:
        with single_threaded():
            return next(self._polls, None)

    def stop(self) -> list[_core.Outcome]:
        self._polls.close()
        return []

    def _try_all(self) -> _Polls:
        labels = self._request.labels
        size = GROUP if len(self._guides) > 1 else max(1, len(labels))
        for first in range(0, len(labels), size):
            yield from self._try_group(labels[first : first + size])

    def _try_group(self, labels: list[str]) -> _Polls:
        core, batch = self._request.database._core, self._request.batch
        latest: dict[str, _core.Outcome] = {}
        for guide in self._guides:
            run = _core.GuidedRun(core, Adapter(guide), labels, self._plan, batch)
            while (outcomes := run.poll()) is not None:
                for outcome in outcomes:
                    earlier = latest.get(outcome.label)
                    latest[outcome.label] = outcome if earlier is None else outcome.after(earlier)
                is_last = guide is self._guides[-1]
                yield [latest[each.label] for each in outcomes if each.proof or is_last]
            labels = [label for label in labels if latest[label].proof is None]
