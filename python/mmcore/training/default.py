"""Trains the default model: a policy for each view."""

from pathlib import Path

from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.models.policy import claim_folder
from mmcore.models.weights import LEMMAS
from mmcore.support.defaults import DEFAULT_CLAUSE_EPOCHS, DEFAULT_EPOCHS
from mmcore.support.devices import local_device
from mmcore.training.clauses.trainer import ClauseRecipe, ClauseTrainer
from mmcore.training.lemmas.trainer import LemmaRecipe, LemmaTrainer
from mmcore.training.protocol import Epoch, OnEpoch, OnProgress, TrainingOptions


class DefaultTrainer:
    """A `Trainer` that runs one trainer after another, and adds up their progress."""

    def __init__(self, database: Database, folder: Path, options: TrainingOptions) -> None:
        if options.epochs is not None and options.epochs < 1:
            raise Error(f"epochs must be at least 1, not {options.epochs}")
        if options.preset is not None:
            raise Error("the default model has no presets")
        if set(database.theorems("train")) <= set(database.open_theorems()):
            raise Error(f"{database.path} has no complete proof in the training split")
        device = local_device(options.device)
        epochs = options.epochs or DEFAULT_EPOCHS
        claim_folder(folder, LEMMAS.name, [LemmaTrainer.checkpoint_name])
        self.stages: list[LemmaTrainer | ClauseTrainer] = [
            LemmaTrainer(database, folder, LemmaRecipe(epochs, options.seed))
        ]
        recipe = ClauseRecipe(options.epochs or DEFAULT_CLAUSE_EPOCHS, options.seed)
        clauses = ClauseTrainer(database, folder, recipe, device, options.rounds)
        # A database without the connectives has no clauses.
        if len(clauses.batches.keys):
            self.stages.append(clauses)
        elif options.rounds:
            raise Error(f"{database.path} has no clauses, and rounds train only their policy")

    def run(self, progress: OnProgress, on_epoch: OnEpoch) -> list[Epoch]:
        epochs: list[Epoch] = []
        before = 0
        total = sum(stage.total for stage in self.stages)

        def report(done: int, _: int) -> None:
            progress(before + done, total)

        for stage in self.stages:
            epochs += stage.run(report, on_epoch)
            before += stage.total
        return epochs
