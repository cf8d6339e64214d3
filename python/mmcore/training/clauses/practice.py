"""Lets a model find its own proofs of the training theorems, to learn from them in a round."""

from collections.abc import Callable
from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.models.budget import Budget
from mmcore.proving.engine import Engine
from mmcore.proving.result import Result
from mmcore.proving.results_file import open_log
from mmcore.training.clauses.batches import Lesson

# What each theorem gets. Most proofs that a search ever finds come this early.
BUDGET = Budget(time=0.1, passes=None)


def own_proofs(
    database: Database,
    folder: Path,
    labels: list[str],
    number: int,
    on_tried: Callable[[int], object],
) -> list[Lesson]:
    """What the folder's model finds in round `number`. A results file there keeps the work.

    A long theorem keeps its stored proof, with the model's own proofs of some of its steps.
    """
    engine = Engine.for_benchmark(database, folder)
    sources = database._core.paths()
    path = folder / f"round-{number}.jsonl"
    with open_log(path, engine.settings(BUDGET), labels, sources, any_search=True) as log:

        def keep(result: Result) -> None:
            log.add(result)
            on_tried(len(log.results))

        if remaining := [label for label in labels if label not in log.results]:
            engine.results(remaining, _core.Job.practise(number), BUDGET, keep)
        return [(label, proof) for label in labels if (proof := log.results[label].proof)]
