"""The three things that can lead a search: the fast policy, Holophrasm, or a caller's guide."""

import os
from typing import TYPE_CHECKING, TypeAlias

from mmcore.database.database import Database
from mmcore.errors import Error, GuideError
from mmcore.models.guide import Guide
from mmcore.models.policy import HOLOPHRASM_FILE, Model, find_model, load_model
from mmcore.support.defaults import DEFAULT_BEAM, MAX_BEAM
from mmcore.support.extras import require
from mmcore.support.files import StrPath

if TYPE_CHECKING:
    from mmcore.models.holophrasm.search import Searcher

AnyModel: TypeAlias = "Model | Searcher | Guide"


def open_model(model: StrPath | Guide, database: Database, beams: tuple[int, ...]) -> AnyModel:
    """Only Holophrasm imports torch."""
    if not isinstance(model, str | os.PathLike | Guide):
        raise GuideError("a guide needs the methods theorems, substitutions and payoffs")
    if not isinstance(model, Guide) and (path := find_model(model)).name == HOLOPHRASM_FILE:
        for beam in beams:
            if not 1 <= beam <= MAX_BEAM:
                raise Error(f"a beam's width must be from 1 to {MAX_BEAM}, not {beam}")
        require("train", "torch")
        from mmcore.models.holophrasm.search import Searcher

        return Searcher(path, database, beams or (DEFAULT_BEAM,))
    if beams:
        raise Error("only a holophrasm model has a beam")
    return model if isinstance(model, Guide) else load_model(model)


def describe_model(model: AnyModel) -> dict[str, object]:
    """What tells its results from those of others."""
    if isinstance(model, Model):
        return {"model": model.digest}
    if isinstance(model, Guide):
        return {"model": f"{type(model).__module__}.{type(model).__qualname__}"}
    return {"model": model.digest, "beams": list(model.beams)}
