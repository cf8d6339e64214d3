"""The scores of a sweep's networks, and the statistics over them."""

import math
from dataclasses import dataclass

from scipy import stats

from mmcore.syntax._measures import Scores
from mmcore.syntax._settings import ARCHITECTURES, LANGUAGES, Cell

_MOST_PERMUTATIONS = 200_000


@dataclass
class Results:
    cells: dict[Cell, dict[int, Scores]]
    """Scores by cell and seed, in the paper's order."""

    def __post_init__(self) -> None:
        def order(cell: Cell) -> tuple[int, int, str]:
            language = LANGUAGES.index(cell.task) if cell.task in LANGUAGES else len(LANGUAGES)
            return ARCHITECTURES.index(cell.architecture), language, cell.task

        self.cells = {
            cell: dict(sorted(self.cells[cell].items())) for cell in sorted(self.cells, key=order)
        }

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(cell.task for cell in self.cells))

    @property
    def architectures(self) -> list[str]:
        return list(dict.fromkeys(cell.architecture for cell in self.cells))

    def having(self, measure: str) -> "Results":
        return Results(
            {
                cell: seeds
                for cell, seeds in self.cells.items()
                if any(measure in scores for scores in seeds.values())
            }
        )

    def values(self, cell: Cell, measure: str) -> list[float]:
        found = (scores.get(measure) for scores in self.cells.get(cell, {}).values())
        return [value for value in found if value is not None]


def rank_test(higher: list[float], lower: list[float]) -> tuple[float, float]:
    """The one-sided Mann-Whitney p, and the least p that samples of these sizes could give.

    Each sample needs two values or more.
    """
    orders = math.comb(len(higher) + len(lower), len(lower))
    # SciPy's exact method ignores ties, and several seeds often score exactly 0.
    method = "asymptotic"
    if orders <= _MOST_PERMUTATIONS:
        method = stats.PermutationMethod(n_resamples=_MOST_PERMUTATIONS, batch=10_000)
    result = stats.mannwhitneyu(higher, lower, alternative="greater", method=method)
    return float(result.pvalue), 1 / orders
