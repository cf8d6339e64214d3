"""Saves a database with new proofs."""

from collections.abc import Iterable
from pathlib import Path

from mmcore import _core
from mmcore.database.rewrite import NewProof, rewritten
from mmcore.support.files import write_atomically


def save_proofs(database: _core.Database, path: Path, proofs: Iterable[NewProof]) -> None:
    write_atomically(path, rewritten(database, proofs))
