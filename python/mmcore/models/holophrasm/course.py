"""Trains the three networks: relevance and generative side by side, then payoff."""

from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import asdict
from pathlib import Path
from queue import SimpleQueue
from time import monotonic

import numpy as np
import torch

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.holophrasm.curves import draw_curves
from mmcore.models.holophrasm.guide import Advisor
from mmcore.models.holophrasm.lessons import GenerativeLesson, Lesson, PayoffLesson, RelevanceLesson
from mmcore.models.holophrasm.model import Holophrasm, Reader
from mmcore.models.holophrasm.presets import NETWORKS, Preset
from mmcore.models.holophrasm.steps import Steps
from mmcore.models.holophrasm.trainer import Trainer
from mmcore.models.policy import HOLOPHRASM_FILE, claim_folder
from mmcore.support.interrupts import deferred_interrupt
from mmcore.training.train import Epoch

CURVES = "curves.png"
DRAWING_SECONDS = 300
# A theorem needs this many uses in training to get a vector of its own.
LEAST_USES = 3


class Course:
    def __init__(
        self, database: Database, folder: Path, preset: Preset, seed: int, device: str
    ) -> None:
        self.database, self.folder, self.preset, self.seed = database, folder, preset, seed
        self.steps = Steps(database, "train"), Steps(database, "valid")
        if not self.steps[0]:
            raise Error(f"{database.path} has no complete proof in the training split")
        claim_folder(folder, HOLOPHRASM_FILE, map(_checkpoint, NETWORKS))
        self.model = self._new_model().to(device)
        self.trainers: list[Trainer] = []
        self._drawn = monotonic()

    def run(
        self, progress: Callable[[int, int], object], on_epoch: Callable[[Epoch], object]
    ) -> list[Epoch]:
        """`progress` counts thousandths of an epoch."""
        model, preset, reader = self.model, self.preset, Reader(self.model, self.database)
        relevance = RelevanceLesson(model, reader, preset, self.steps[0])
        self._teach([relevance, GenerativeLesson(model, reader, preset)], progress, on_epoch)
        advisor = Advisor(model, self.database)
        advisor.prepare(len(self.database.labels))
        self._teach([PayoffLesson(advisor, preset)], progress, on_epoch)
        model.save(self.folder / HOLOPHRASM_FILE)
        self._draw()
        return [epoch for trainer in self.trainers for epoch in trainer.state.epochs]

    def _new_model(self) -> Holophrasm:
        core, architecture = self.database._core, self.preset.architecture
        token_keys = _core.Vocabulary.keys(core)
        rules = _core.Vocabulary(core, token_keys).rules()
        uses = np.bincount(self.steps[0].rules, minlength=len(self.database.labels))[rules]
        most_used = np.argsort(-uses, kind="stable")[: architecture.own_vectors]
        rule_keys = _core.Terms(core).rule_keys()[most_used[uses[most_used] >= LEAST_USES]]
        model = Holophrasm(architecture, token_keys, np.unique(rule_keys))
        generator = torch.Generator().manual_seed(self.seed)
        for network in model.relevance, model.generative, model.payoff:
            network.initialise(generator)
        return model

    def _teach(
        self,
        lessons: list[Lesson],
        progress: Callable[[int, int], object],
        on_epoch: Callable[[Epoch], object],
    ) -> None:
        """Train on a thread for each lesson. The callbacks run on this one."""
        settings = {"database": self.database._digest(), "seed": self.seed, **asdict(self.preset)}
        trainers = [
            Trainer(lesson, self.steps, self.folder / _checkpoint(lesson.name), settings, self.seed)
            for lesson in lessons
        ]
        self.trainers += trainers
        threads, ended = self.database.threads, SimpleQueue[Epoch]()
        helpers = max(1, threads // len(trainers))
        pool = ThreadPoolExecutor(min(threads, len(trainers)), initializer=_flush_denormals)
        with deferred_interrupt() as stop, pool:
            runs = [pool.submit(trainer.run, helpers, stop, ended.put) for trainer in trainers]
            try:
                is_running = True
                while is_running:
                    done, running = wait(runs, 0.2, FIRST_EXCEPTION)
                    is_running = bool(running)
                    for run in done:
                        run.result()
                    epochs = sum(trainer.progress for trainer in self.trainers)
                    progress(round(1000 * epochs), 1000 * sum(self.preset.epochs))
                    while not ended.empty():
                        on_epoch(ended.get())
                    if monotonic() - self._drawn > DRAWING_SECONDS:
                        self._draw()
            except BaseException:
                stop.set()
                raise

    def _draw(self) -> None:
        draw_curves(self.folder / CURVES, {each.lesson.name: each.state for each in self.trainers})
        self._drawn = monotonic()


def _checkpoint(network: str) -> str:
    return f"{network}.checkpoint.safetensors"


def _flush_denormals() -> None:
    """Gradients that fade along a sequence would otherwise slow this thread several times."""
    torch.set_flush_denormal(True)
