"""How fast this machine does the work of a search, through the public interface alone."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from statistics import median
from time import perf_counter

import numpy as np

from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.evaluation.numpy_stand_ins import NumpyStandIns
from mmcore.models.guided import StandIns
from mmcore.models.kinds import ModelChoice
from mmcore.proving.environment import Environment, State
from mmcore.proving.prover import Prover
from mmcore.support.arrays import Ragged

# The theorems of set.mm on which Holophrasm's own code was timed, and the end of their range.
THEOREMS = "qdass anabs5 mpanl1 r19.43 con2bid eqsstr3d con1b 3bitr4rd sbcex2 bibi12d"
LAST = "dfima2"
PASSES = 1000
# How many passes of a thread wait for their answers at once. Python needs larger batches.
_BATCH, _NUMPY_BATCH = 16, 256
_ROUNDS = 5

Work = Callable[[], int]
"""Does a piece of work, and returns how much it was."""


@dataclass(frozen=True)
class Rate:
    work: str
    one_thread: float
    all_threads: float | None


def rates(database: Database, seconds: float) -> Iterator[Rate]:
    """Time each kind of work for about `seconds` on one thread, and as long on the database's."""
    labels = [each for each in database.theorems() if not database._core.why_left_out(each)]
    if not labels:
        raise Error(f"{database.path} has no theorem to search for")
    databases = [database]
    if database.threads > 1:
        databases.insert(0, Database(database.path, threads=1))
    is_set_mm = {LAST, *THEOREMS.split()} <= set(labels)
    early = labels[: labels.index(LAST)] if is_set_mm else labels
    few = THEOREMS.split() if is_set_mm else _spread(labels, 10)

    def rate(name: str, make: Callable[[Database], Work]) -> Rate:
        one, *others = measure([make(each) for each in databases], seconds)
        return Rate(name, one, others[0] if others else None)

    yield rate("Viability queries", partial(_queries, early[::10][:1000]))
    yield rate("Passes with stand-in networks", partial(stand_in_passes, few, PASSES))
    yield rate("Passes with stand-ins in NumPy", partial(numpy_passes, few, PASSES))
    provers = {each: Prover(each, tidy=False) for each in databases}
    yield rate("Goals under the default model", lambda it: _goals(_spread(labels, 20), provers[it]))
    [steps] = measure([_steps(_spread(labels, 40), Environment(provers[databases[0]]))], seconds)
    yield Rate("Steps of the environment", steps, None)


def _spread(labels: list[str], count: int) -> list[str]:
    return labels[:: max(1, len(labels) // count)][-count:]


def measure(works: list[Work], seconds: float) -> list[float]:
    """The median rate of each work. They take turns, which evens out the machine's drift."""

    def timed(work: Work) -> float:
        start = perf_counter()
        amount = work()
        while perf_counter() - start < seconds / _ROUNDS:
            amount += work()
        return amount / (perf_counter() - start)

    for work in works:
        work()
    rounds = [[timed(work) for work in works] for _ in range(_ROUNDS)]
    return [median(found) for found in zip(*rounds, strict=True)]


def _queries(labels: list[str], database: Database) -> Work:
    """The viable assertions at each step of some proofs, with a batch for each thread."""
    contexts, goals = [], []
    unproved = set(database.open_theorems())
    for label in labels:
        if label in unproved:
            own = [database.parse(database.formula(label), context=label)]
        else:
            steps = database.steps(label)
            given = set(database.hypotheses(label))
            pairs = zip(steps.labels, steps.goals, strict=True)
            own = [goal for cited, goal in pairs if database.labels[cited] not in given]
        contexts += [database.number(label)] * len(own)
        goals += own
    batch = np.array(contexts), Ragged.from_rows(goals)

    def work() -> int:
        with ThreadPoolExecutor(database.threads) as pool:
            found = pool.map(lambda _: database.viable(*batch), range(database.threads))
            return sum(len(each.theorems) for each in found)

    return work


def stand_in_passes(labels: list[str], passes: int, database: Database) -> Work:
    return _passes(labels, passes, database, StandIns(), _BATCH)


def numpy_passes(labels: list[str], passes: int, database: Database) -> Work:
    batch = _NUMPY_BATCH // database.threads
    return _passes(labels, passes, database, NumpyStandIns(database), batch)


def _passes(
    labels: list[str], passes: int, database: Database, model: ModelChoice, batch: int
) -> Work:
    """The paper's search on one theorem after another, with all threads in its tree."""
    prover = Prover(database, model, rules=False, batch=max(1, batch) * database.threads)
    # Threads share a tree only under a limit on time.
    return lambda: sum(prover.prove(label, time=60, passes=passes)[0].passes for label in labels)


def _goals(labels: list[str], prover: Prover) -> Work:
    """The default search, with a theorem for each thread."""
    return lambda: sum(it.expanded for it in prover.prove(labels, time=0.2, keep_steps=False))


def _steps(labels: list[str], environment: Environment) -> Work:
    """Moves by name along walks of up to twenty moves, among the three likeliest at each goal."""
    rng = np.random.default_rng(0)
    walks: list[tuple[State, list[str]]] = []
    for label, _ in zip(cycle(labels), range(200)):
        state = start = environment.theorem(label)
        walk: list[str] = []
        while len(walk) < 20 and (likeliest := list(state.moves())[:3]):
            move = likeliest[rng.integers(len(likeliest))]
            walk.append(move)
            state = state.apply(move) or state
        walks.append((start, walk))

    def work() -> int:
        for state, moves in walks:
            for move in moves:
                state = state.apply(move) or state
        return sum(len(moves) for _, moves in walks)

    return work
