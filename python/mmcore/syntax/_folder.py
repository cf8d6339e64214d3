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
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from mmcore.errors import Error, ModelError
from mmcore.support.files import make_folder, write_atomically
from mmcore.support.tensors import stored_version
from mmcore.syntax._corpus import Corpus, as_text, read_corpus, write_corpus
from mmcore.syntax._measures import Scores
from mmcore.syntax._settings import Condition, Settings
from mmcore.syntax._training import Checkpoint, Experiment, first_checkpoint
from mmcore.syntax._weights import from_version_1, load_weights
from mmcore.training.checkpoint import CheckpointFile

_JSON_VERSION = 1
_CHECKPOINT_FORMAT, _CHECKPOINT_VERSION = "mmcore-syntax-checkpoint", 2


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
        digest_file = self._data / f"{task}.json"
        if not digest_file.exists():
            return None
        corpus = read_corpus(self._data, task)
        if _read_json(digest_file).get("sha256") != _digest(corpus):
            raise Error(
                f"the files of {task} in {self._data} have changed since the sweep began: "
                "give edited files to a new sweep with --data"
            )
        return corpus

    def keep_corpus(self, task: str, corpus: Corpus) -> None:
        digest_file = self._data / f"{task}.json"
        if not digest_file.exists():
            make_folder(self._data)
            write_corpus(self._data, task, corpus)
            _write_json(digest_file, {"sha256": _digest(corpus)})

    def windows_done(self, experiment: Experiment, seed: int) -> int:
        if not self._checkpoint_file(experiment.condition, seed).exists():
            return 0
        return len(self.checkpoint(experiment, seed).losses)

    def checkpoint(self, experiment: Experiment, seed: int) -> Checkpoint:
        """Where a seed's training stands: as it was last saved, or else at its start."""
        file = self._checkpoint_file(experiment.condition, seed)
        if not file.exists():
            return first_checkpoint(experiment, seed)
        try:
            return _read_checkpoint(file, experiment, seed)
        except ModelError as error:
            raise Error(f"{error}; delete it to train that seed again") from error

    def save_checkpoint(self, condition: Condition, checkpoint: Checkpoint) -> None:
        tensors = {"losses": np.array(checkpoint.losses)}
        tensors |= {f"best.{name}": weight for name, weight in checkpoint.best.items()}
        tensors |= {f"latest.{name}": weight for name, weight in checkpoint.latest.items()}
        file = self._checkpoint_file(condition, checkpoint.seed)
        make_folder(file.path.parent)
        file.save(tensors)

    def has_scores(self, condition: Condition, seed: int) -> bool:
        return self._network(condition, seed, "json").exists()

    def save_scores(self, condition: Condition, seed: int, scores: Scores) -> None:
        _write_json(self._network(condition, seed, "json"), {"scores": scores})

    def scores(self) -> dict[Condition, dict[int, Scores]]:
        found: dict[Condition, dict[int, Scores]] = {}
        for path in self.path.glob("networks/*/*/*.json"):
            condition = Condition(*path.parts[-3:-1])
            if re.fullmatch("[0-9]+", path.stem):
                found.setdefault(condition, {})[int(path.stem)] = _read_scores(path)
        if not found:
            raise self._no_results()
        return found

    def _no_results(self) -> Error:
        return Error(
            f"{self.path} has no results: 'mmcore syntax run' has finished no network there"
        )

    def _checkpoint_file(self, condition: Condition, seed: int) -> CheckpointFile:
        path = self._network(condition, seed, "safetensors")
        return CheckpointFile(path, _CHECKPOINT_FORMAT, _CHECKPOINT_VERSION)

    def _network(self, condition: Condition, seed: int, suffix: str) -> Path:
        return self.path / "networks" / condition.task / condition.architecture / f"{seed}.{suffix}"


def _read_checkpoint(file: CheckpointFile, experiment: Experiment, seed: int) -> Checkpoint:
    """Read either version of the format, and check that the content fits the experiment."""
    if stored_version(file.path, file.version) == 1:
        file = replace(file, version=1, accepts_bare=True)
    with file.load() as saved:
        losses = tuple(saved.tensors["losses"].tolist())
        best, latest = saved.under("best."), saved.under("latest.")
        if file.version == 1:
            best, latest = from_version_1(best), from_version_1(latest)
        windows = experiment.settings.windows
        if len(losses) > windows:
            raise ValueError(f"it has {len(losses)} windows, and this sweep only {windows}")
        network = experiment.network(seed, best)
        if len(losses) < windows:
            load_weights(network, latest)
        return Checkpoint(seed, losses, best, latest)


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
    text = json.dumps({"version": _JSON_VERSION, **content}, indent=1, allow_nan=False)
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
    if str(version := content.pop("version", None)) != str(_JSON_VERSION):
        raise Error(f"{path} has format version {version}, but this release reads {_JSON_VERSION}")
    return content
