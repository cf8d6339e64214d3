"""The folder in which a sweep keeps its settings, data, checkpoints and results.

    sweep.json                                   the settings, and the version of this layout
    data/TASK.{train,test,gen}                   the examples
    data/TASK.json                               their digest
    networks/TASK/ARCHITECTURE/SEED.safetensors  a checkpoint
    networks/TASK/ARCHITECTURE/SEED.json         a finished network's measures

Only the process that drives the sweep writes here, and always a whole file at a time, so a kill
loses no more than the windows in progress.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open

from mmcore.errors import Error
from mmcore.support.files import make_folder, write_atomically
from mmcore.syntax._corpus import Corpus, as_text, read_corpus, write_corpus
from mmcore.syntax._measures import Scores
from mmcore.syntax._settings import ARCHITECTURES, Cell, Settings
from mmcore.syntax._training import Checkpoint

_VERSION = 1


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._settings = path / "sweep.json"
        self._data = path / "data"

    @contextmanager
    def claim(self, settings: Settings) -> Iterator[None]:
        """Hold the folder, new or with the same settings, against other sweeps."""
        make_folder(self.path)
        try:
            held = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout as error:
            raise Error(f"another sweep is running in {self.path}") from error
        except OSError as error:
            raise Error(f"cannot write in {self.path}: {error.strerror}") from error
        with held:
            self.check(settings)
            if not self._settings.exists():
                _write_json(self._settings, {"settings": asdict(settings)})
            yield

    def check(self, settings: Settings) -> None:
        """Refuse settings other than those that the folder was started with."""
        if not self._settings.exists():
            return
        wanted = asdict(settings)
        for name, value in asdict(self.settings()).items():
            if value != wanted[name]:
                raise Error(
                    f"{self.path} holds a sweep whose {name.replace('_', ' ')} is {value}, not "
                    f"{wanted[name]}: repeat its settings to resume it, or use another folder"
                )

    def settings(self) -> Settings:
        if not self._settings.is_file():
            raise self._no_results()
        content = _read_json(self._settings)
        try:
            return Settings(**content["settings"])
        except (KeyError, TypeError, Error) as error:
            raise Error(f"{self._settings} is damaged: {error}") from error

    def corpus(self, task: str) -> Corpus | None:
        seal = self._data / f"{task}.json"
        if not seal.exists():
            return None
        corpus = read_corpus(self._data, task)
        if _read_json(seal).get("sha256") != _digest(corpus):
            raise Error(
                f"the files of {task} in {self._data} have changed since the sweep began: "
                "give edited files to a new sweep with --data"
            )
        return corpus

    def keep_corpus(self, task: str, corpus: Corpus) -> None:
        seal = self._data / f"{task}.json"
        if not seal.exists():
            make_folder(self._data)
            write_corpus(self._data, task, corpus)
            _write_json(seal, {"sha256": _digest(corpus)})

    def windows_done(self, cell: Cell, seed: int) -> int:
        path = self._network(cell, seed, "safetensors")
        if not path.exists():
            return 0
        with _open_checkpoint(path) as file:
            return len(file.get_tensor("losses"))

    def checkpoint(self, cell: Cell, seed: int) -> Checkpoint:
        with _open_checkpoint(self._network(cell, seed, "safetensors")) as file:
            names = file.keys()
            best, latest = (
                {
                    name.removeprefix(at): file.get_tensor(name)
                    for name in names
                    if name.startswith(at)
                }
                for at in ("best.", "latest.")
            )
            return Checkpoint(seed, tuple(file.get_tensor("losses").tolist()), best, latest)

    def save_checkpoint(self, cell: Cell, checkpoint: Checkpoint) -> None:
        tensors = {"losses": np.array(checkpoint.losses)}
        tensors |= {f"best.{name}": weight for name, weight in checkpoint.best.items()}
        tensors |= {f"latest.{name}": weight for name, weight in checkpoint.latest.items()}
        path = self._network(cell, checkpoint.seed, "safetensors")
        make_folder(path.parent)
        write_atomically(path, safetensors.numpy.save(tensors, {"version": str(_VERSION)}))

    def has_scores(self, cell: Cell, seed: int) -> bool:
        return self._network(cell, seed, "json").exists()

    def save_scores(self, cell: Cell, seed: int, scores: Scores) -> None:
        _write_json(self._network(cell, seed, "json"), {"scores": scores})

    def scores(self) -> dict[Cell, dict[int, Scores]]:
        found: dict[Cell, dict[int, Scores]] = {}
        for path in self.path.glob("networks/*/*/*.json"):
            cell = Cell(*path.parts[-3:-1])
            if cell.architecture in ARCHITECTURES and re.fullmatch("[0-9]+", path.stem):
                found.setdefault(cell, {})[int(path.stem)] = _read_scores(path)
        if not found:
            raise self._no_results()
        return found

    def _no_results(self) -> Error:
        return Error(
            f"{self.path} has no results: 'mmcore syntax run' has finished no network there"
        )

    def _network(self, cell: Cell, seed: int, suffix: str) -> Path:
        return self.path / "networks" / cell.task / cell.architecture / f"{seed}.{suffix}"


@contextmanager
def _open_checkpoint(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, "numpy") as file:
            _check_version(path, (file.metadata() or {}).get("version"))
            yield file
    except (OSError, SafetensorError) as error:
        raise Error(f"cannot read {path} ({error}): delete it to train that seed again") from error


def _digest(corpus: Corpus) -> str:
    return hashlib.sha256("\n".join(map(as_text, corpus)).encode()).hexdigest()


def _read_scores(path: Path) -> Scores:
    scores = _read_json(path).get("scores")
    if not isinstance(scores, dict) or not all(
        value is None or (isinstance(value, int | float) and 0 <= value <= 1)
        for value in scores.values()
    ):
        raise Error(f"{path} is damaged: delete it to measure that seed again")
    return scores


def _write_json(path: Path, content: dict[str, Any]) -> None:
    text = json.dumps({"version": _VERSION, **content}, indent=1, allow_nan=False)
    write_atomically(path, f"{text}\n".encode())


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise Error(f"{path} is damaged: {error}") from error
    if not isinstance(content, dict):
        raise Error(f"{path} is damaged: it should hold a JSON object")
    _check_version(path, content.pop("version", None))
    return content


def _check_version(path: Path, version: object) -> None:
    if str(version) != str(_VERSION):
        raise Error(f"{path} has format version {version}, but this release reads {_VERSION}")
