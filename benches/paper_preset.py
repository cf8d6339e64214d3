"""Trains Holophrasm's `paper` preset on a budget, where `train` would run its whole schedule.

Usage: paper_preset.py DB FOLDER SECONDS EVERY PAYOFF_SECONDS. Relevance and generative train side
by side for SECONDS of CPU time. The payoff's data then comes from every EVERY-th proof, and payoff
trains for PAYOFF_SECONDS. FOLDER ends with a model for `--model`, and its `seconds.json` holds what
each stage took. The same command goes on after an interruption.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from time import process_time

import mmcore
from mmcore.support.devices import single_threaded
from mmcore.support.files import write_atomically
from mmcore.training.holophrasm.objectives import Objective
from mmcore.training.holophrasm.steps import TrainingSteps
from mmcore.training.holophrasm.trainer import HolophrasmTrainer
from mmcore.training.protocol import OnEpoch, OnProgress, TrainingOptions


class OutOfTime(Exception):
    pass


class Stopwatch:
    """The CPU seconds of each stage, over all the runs in a folder."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "seconds.json"
        self.seconds = json.loads(self.path.read_bytes()) if self.path.exists() else {}
        self.last = process_time()

    def count(self, stage: str) -> float:
        """Add the time since the last call to `stage`, and return its total."""
        now = process_time()
        self.seconds[stage] = self.seconds.get(stage, 0) + now - self.last
        self.last = now
        write_atomically(self.path, json.dumps(self.seconds).encode())
        return self.seconds[stage]


class TrainerOnBudget(HolophrasmTrainer):
    """A network that runs out of time keeps its latest weights."""

    def __init__(self, path: str, folder: Path, budgets: list[float], every: int) -> None:
        super().__init__(mmcore.Database(path), folder, TrainingOptions(None, 0, "paper", "auto"))
        self.budgets = budgets
        self.every = every
        self.stopwatch = Stopwatch(folder)

    def _train(self, objectives: list[Objective], progress: OnProgress, on_epoch: OnEpoch) -> None:
        stage = " and ".join(objective.name for objective in objectives)
        budget = self.budgets.pop(0)

        def check_time(*_: int) -> None:
            if self.stopwatch.count(stage) > budget:
                raise OutOfTime

        if self.stopwatch.count(stage) > budget:
            self._take_up(objectives)
        else:
            with suppress(OutOfTime):
                super()._train(objectives, check_time, on_epoch)
        for trainer in self.trainers[-len(objectives) :]:
            name = trainer.objective.name
            state = trainer.state
            print(f"{name}: {len(state.epochs)} epochs and {state.batches:,} batches")

    def _payoff_objective(self, progress: OnProgress) -> Objective:
        def count_time(*_: int) -> None:
            self.stopwatch.count("the payoff's data")

        self.training = TrainingSteps(self.database, "train", self.every)
        self.validation = TrainingSteps(self.database, "valid", self.every)
        objective = super()._payoff_objective(count_time)
        examples = objective.examples[self.training]
        print(f"payoff: {len(examples):,} examples, {examples.are_positive.sum():,} positive")
        return objective


@single_threaded()
def main(path: str, folder: str, seconds: str, every: str, payoff_seconds: str) -> None:
    budgets = [float(seconds), float(payoff_seconds)]
    TrainerOnBudget(path, Path(folder), budgets, int(every)).run(lambda *_: None, print)


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
