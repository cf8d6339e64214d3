"""Loads a model of any kind. A new kind implements `Model`, and gets a line in `_OPENERS`."""

import os
from collections.abc import Callable
from pathlib import Path

from mmcore.errors import Error, GuideError
from mmcore.models.guide import Guide
from mmcore.models.guided import GuidedModel, StandIns
from mmcore.models.policy import HOLOPHRASM_FILE, PolicyModel, find_model
from mmcore.models.protocol import Model
from mmcore.models.reranking import RerankedModel, Reranking
from mmcore.models.weights import LEMMAS
from mmcore.support.defaults import DEFAULT_BEAM, MAX_BEAM
from mmcore.support.extras import require
from mmcore.support.files import StrPath
from mmcore.support.numbers import whole_number

Beams = tuple[int, ...]
ModelChoice = StrPath | Guide | Reranking | StandIns
"""The name of a shipped model, a folder that holds one, or one of the objects."""


def open_model(model: ModelChoice, beams: Beams = ()) -> Model:
    if isinstance(model, str | os.PathLike):
        path = find_model(model)
        return _OPENERS[path.name](path, beams)
    if not isinstance(model, Guide | Reranking | StandIns):
        raise GuideError("a guide needs the methods theorems, substitutions and payoffs")
    _refuse(beams)
    return RerankedModel(model) if isinstance(model, Reranking) else GuidedModel(model)


def _open_policy(path: Path, beams: Beams) -> Model:
    _refuse(beams)
    return PolicyModel(path)


def _open_holophrasm(path: Path, beams: Beams) -> Model:
    beams = tuple(whole_number("a beam's width", beam, most=MAX_BEAM) for beam in beams)
    # The other kinds work without torch, so it is imported only here.
    require("train", "torch")
    from mmcore.models.holophrasm.search import HolophrasmModel

    return HolophrasmModel(path, beams or (DEFAULT_BEAM,))


def _refuse(beams: Beams) -> None:
    if beams:
        raise Error("only a holophrasm model has a beam")


# By the name of the file that a model's folder holds.
_OPENERS: dict[str, Callable[[Path, Beams], Model]] = {
    LEMMAS.name: _open_policy,
    HOLOPHRASM_FILE: _open_holophrasm,
}
