"""Loads a model of any kind."""

import os
from pathlib import Path
from typing import Any

from mmcore.errors import Error, GuideError
from mmcore.models.guide import Guide
from mmcore.models.guided import GuidedModel
from mmcore.models.policy import HOLOPHRASM_FILE, PolicyModel, find_model
from mmcore.models.protocol import Model
from mmcore.support.defaults import DEFAULT_BEAM, MAX_BEAM
from mmcore.support.extras import require
from mmcore.support.files import StrPath
from mmcore.support.numbers import whole_number


def open_model(model: StrPath | Guide, beams: tuple[int, ...] = ()) -> Model:
    """`model` is the name of a shipped model, a folder that holds one, or a guide."""
    if not isinstance(model, str | os.PathLike | Guide):
        raise GuideError("a guide needs the methods theorems, substitutions and payoffs")
    if not isinstance(model, Guide) and (path := find_model(model)).name == HOLOPHRASM_FILE:
        return _open_holophrasm(path, beams or (DEFAULT_BEAM,))
    if beams:
        raise Error("only a holophrasm model has a beam")
    return GuidedModel(model) if isinstance(model, Guide) else PolicyModel(path)


def _open_holophrasm(path: Path, beams: tuple[int, ...]) -> Model:
    """It is the only kind that imports torch."""
    beams = tuple(whole_number("a beam's width", beam, most=MAX_BEAM) for beam in beams)
    require("train", "torch")
    from mmcore.models.holophrasm import search

    if hasattr(search, "HolophrasmModel"):
        return search.HolophrasmModel(path, beams)
    return _Shim(search, path, beams)


class _Shim:
    has_solver = False

    def __init__(self, search: Any, path: Path, beams: tuple[int, ...]) -> None:
        self.search, self.path, self.beams, self.old = search, path, beams, None
        self.digest = search.load_holophrasm(path)[1]

    def describe(self):
        return {"model": self.digest, "beams": list(self.beams)}

    def prepare(self, database, last, consult):
        if self.old is None or self.old.database is not database:
            self.old = self.search.Searcher(self.path, database, self.beams)
        self.old.prepare(database.number(last))

    def start(self, request):
        return self.old.start(request.labels, request.budget, request.plan, request.batch)
