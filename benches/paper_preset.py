"""Trains Holophrasm's `paper` preset on a budget, where `train` would run its whole schedule.

Usage: paper_preset.py DB FOLDER SECONDS EVERY PAYOFF_SECONDS. Relevance and generative train side
by side for SECONDS. The payoff's data then comes from every EVERY-th proof, and payoff trains for
PAYOFF_SECONDS. FOLDER must be new, and ends with a model for `--model`.
"""

import sys
from contextlib import suppress
from pathlib import Path
from time import monotonic

import mmcore
from mmcore.support.devices import single_threaded
from mmcore.training.holophrasm.objectives import Objective
from mmcore.training.holophrasm.steps import TrainingSteps
from mmcore.training.holophrasm.trainer import HolophrasmTrainer
from mmcore.training.protocol import OnEpoch, OnProgress, TrainingOptions


class OutOfTime(Exception):
    pass


class TrainerOnBudget(HolophrasmTrainer):
    """A network that runs out of time keeps its latest weights."""

    def __init__(self, path: str, folder: Path, seconds: list[float], every: int) -> None:
        super().__init__(mmcore.Database(path), folder, TrainingOptions(None, 0, "paper", "auto"))
        self.seconds, self.every = seconds, every

    def _train(self, objectives: list[Objective], progress: OnProgress, on_epoch: OnEpoch) -> None:
        end = monotonic() + self.seconds.pop(0)

        def check_time(*_: int) -> None:
            if monotonic() > end:
                raise OutOfTime

        with suppress(OutOfTime):
            super()._train(objectives, check_time, on_epoch)
        for trainer in self.trainers[-len(objectives) :]:
            name, batches = trainer.objective.name, trainer.state.batches
            print(f"{name}: {trainer.progress:.2f} epochs, with {batches:,} batches in the last")

    def _payoff_objective(self, progress: OnProgress) -> Objective:
        self.training = TrainingSteps(self.database, "train", self.every)
        self.validation = TrainingSteps(self.database, "valid", self.every)
        objective = super()._payoff_objective(progress)
        examples = objective.examples[self.training]
        print(f"payoff: {len(examples):,} examples, {examples.are_positive.sum():,} positive")
        return objective


@single_threaded()
def main(path: str, folder: str, seconds: str, every: str, payoff_seconds: str) -> None:
    if Path(folder).exists():
        sys.exit(f"{folder} exists already: give a new folder")
    budgets = [float(seconds), float(payoff_seconds)]
    TrainerOnBudget(path, Path(folder), budgets, int(every)).run(lambda *_: None, print)


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
