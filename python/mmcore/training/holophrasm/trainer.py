"""Trains the three networks: relevance and generative side by side, then payoff."""

from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path
from queue import SimpleQueue
from time import monotonic

import numpy as np
import torch

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.inference import FrozenNetworks
from mmcore.models.holophrasm.model import Holophrasm, Tokenizer
from mmcore.models.policy import HOLOPHRASM_FILE, claim_folder
from mmcore.support.devices import local_device
from mmcore.support.extras import require
from mmcore.support.interrupts import deferred_interrupt
from mmcore.support.tensors import stored_version
from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.holophrasm.curves import draw_curves
from mmcore.training.holophrasm.network_trainer import NetworkTrainer
from mmcore.training.holophrasm.objectives import (
    GenerativeObjective,
    Objective,
    RelevanceObjective,
)
from mmcore.training.holophrasm.payoff import PayoffObjective
from mmcore.training.holophrasm.payoff_data import Examples, PaperPayoffObjective, stored_shards
from mmcore.training.holophrasm.presets import NETWORKS, preset_named
from mmcore.training.holophrasm.steps import TrainingSteps
from mmcore.training.protocol import Epoch, OnEpoch, OnProgress, TrainingOptions

FORMAT = "mmcore-holophrasm-checkpoint"
VERSION = 3
CURVES = "curves.png"
PAYOFF_DATA = "payoff-data"
# The learning curves are drawn again after this many seconds.
DRAWING_SECONDS = 300
# A lemma needs this many uses in training to get a vector of its own.
LEAST_USES = 3


class HolophrasmTrainer:
    """A `Trainer` that counts its progress in thousandths of an epoch."""

    def __init__(self, database: Database, folder: Path, options: TrainingOptions) -> None:
        if options.epochs is not None and options.epochs < 0:
            raise Error(f"epochs must be at least 0, not {options.epochs}")
        if options.rounds:
            raise Error("only the default model has rounds")
        require("train", "matplotlib")
        # A run keeps the version of its checkpoints, since that tells which layers they hold.
        self.version = min(stored_version(folder / _checkpoint(name), VERSION) for name in NETWORKS)
        self.preset = preset_named(options.preset or "shipped").with_epochs(options.epochs)
        if self.version == 1:
            architecture = replace(self.preset.architecture, payoff_attends=False)
            self.preset = replace(self.preset, architecture=architecture)
        device = local_device(options.device)
        self.database = database
        self.folder = folder
        self.seed = options.seed
        self.training = TrainingSteps(database, "train")
        self.validation = TrainingSteps(database, "valid")
        if not self.training:
            raise Error(f"{database.path} has no complete proof in the training split")
        claim_folder(folder, HOLOPHRASM_FILE, map(_checkpoint, NETWORKS))
        self.model = self._new_model().to(device)
        self.trainers: list[NetworkTrainer] = []
        self._drawn = monotonic()

    def run(self, progress: OnProgress, on_epoch: OnEpoch) -> list[Epoch]:
        model = self.model
        preset = self.preset
        tokenizer = Tokenizer(self.model, self.database)
        relevance = RelevanceObjective(model, tokenizer, preset, self.training)
        self._train([relevance, GenerativeObjective(model, tokenizer, preset)], progress, on_epoch)
        # Payoff comes last, because it learns from the mistakes of the other two.
        if preset.architecture.payoff_attends:
            model.payoff.start_from(model.relevance)
        self._train([self._payoff_objective(progress)], progress, on_epoch)
        model.save(self.folder / HOLOPHRASM_FILE)
        self._draw()
        return [epoch for trainer in self.trainers for epoch in trainer.state.epochs]

    def _new_model(self) -> Holophrasm:
        core = self.database._core
        architecture = self.preset.architecture
        token_keys = _core.Vocabulary.keys(core)
        lemmas = _core.Vocabulary(core, token_keys).lemmas()
        uses = np.bincount(self.training.lemmas, minlength=len(self.database.labels))[lemmas]
        most_used = np.argsort(-uses, kind="stable")[: architecture.own_vectors]
        lemma_keys = _core.Terms(core).rule_keys()[most_used[uses[most_used] >= LEAST_USES]]
        model = Holophrasm(architecture, token_keys, np.unique(lemma_keys))
        generator = torch.Generator().manual_seed(self.seed)
        for network in model.relevance, model.generative, model.payoff:
            network.initialise(generator)
        return model

    def _payoff_objective(self, progress: OnProgress) -> Objective:
        model = self.model
        preset = self.preset
        database = self.database
        # The beams of the other two networks are searched fastest by the core, on the CPU.
        guide = NetworkGuide.of(FrozenNetworks(deepcopy(model).cpu()), database)
        if not preset.as_published:
            return PayoffObjective(model, guide, preset)

        examples = {}
        if preset.epochs[NETWORKS.index("payoff")] > 0:
            for split, steps in ("train", self.training), ("valid", self.validation):
                folder = self.folder / PAYOFF_DATA / split
                parts = []
                for part in stored_shards(guide, steps, folder, self._settings(), database.threads):
                    parts.append(part)
                    self._report(progress)
                examples[steps] = Examples.joined(parts)
        return PaperPayoffObjective(model, guide.tokenizer, preset, examples)

    def _settings(self) -> dict[str, object]:
        settings = asdict(self.preset)
        if self.version == 1:
            del settings["architecture"]["payoff_attends"]
        return {"database": self.database._digest(), "seed": self.seed, **settings}

    def _report(self, progress: OnProgress) -> None:
        epochs = sum(trainer.progress for trainer in self.trainers)
        progress(round(1000 * epochs), 1000 * sum(self.preset.epochs))

    def _take_up(self, objectives: list[Objective]) -> list[NetworkTrainer]:
        """A trainer for each objective, whose network stands where its checkpoint left it."""
        settings = self._settings()
        share = max(1, self.database.threads // len(objectives))
        trainers = []
        for objective in objectives:
            path = self.folder / _checkpoint(objective.name)
            checkpoint = CheckpointFile(path, FORMAT, self.version, settings)
            trainers.append(
                NetworkTrainer(
                    objective, self.training, self.validation, checkpoint, self.seed, share
                )
            )
        self.trainers += trainers
        return trainers

    def _train(self, objectives: list[Objective], progress: OnProgress, on_epoch: OnEpoch) -> None:
        """Train each network on a thread of its own. The callbacks run on this one."""
        trainers = self._take_up(objectives)
        threads = self.database.threads
        ended = SimpleQueue[Epoch]()
        pool = ThreadPoolExecutor(min(threads, len(trainers)), initializer=_flush_denormals)
        with deferred_interrupt() as stop, pool:
            runs = [pool.submit(trainer.run, stop, ended.put) for trainer in trainers]
            try:
                is_running = True
                while is_running:
                    done, running = wait(runs, 0.2, FIRST_EXCEPTION)
                    is_running = bool(running)
                    for run in done:
                        run.result()
                    self._report(progress)
                    while not ended.empty():
                        on_epoch(ended.get())
                    if monotonic() - self._drawn > DRAWING_SECONDS:
                        self._draw()
            except BaseException:
                stop.set()
                raise

    def _draw(self) -> None:
        states = {trainer.objective.name: trainer.state for trainer in self.trainers}
        draw_curves(self.folder / CURVES, states)
        self._drawn = monotonic()


def _checkpoint(network: str) -> str:
    return f"{network}.checkpoint.safetensors"


def _flush_denormals() -> None:
    """Gradients that fade along a sequence would otherwise slow this thread several times."""
    torch.set_flush_denormal(True)
