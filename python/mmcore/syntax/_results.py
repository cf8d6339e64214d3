"""The scores of a sweep's networks, and the statistics over them."""

import math
from dataclasses import dataclass
from statistics import pvariance

from scipy import stats

from mmcore.syntax._architectures import ARCHITECTURES
from mmcore.syntax._measures import Scores
from mmcore.syntax._settings import LANGUAGES, Condition

_MAX_PERMUTATIONS = 200_000


@dataclass
class Results:
    conditions: dict[Condition, dict[int, Scores]]
    """Scores by condition and seed, in the paper's order."""

    def __post_init__(self) -> None:
        def order(condition: Condition) -> tuple[int, str, int, str]:
            language = (
                LANGUAGES.index(condition.task) if condition.task in LANGUAGES else len(LANGUAGES)
            )
            name = condition.architecture
            return [*ARCHITECTURES, name].index(name), name, language, condition.task

        self.conditions = {
            condition: dict(sorted(self.conditions[condition].items()))
            for condition in sorted(self.conditions, key=order)
        }

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(condition.task for condition in self.conditions))

    @property
    def architectures(self) -> list[str]:
        return list(dict.fromkeys(condition.architecture for condition in self.conditions))

    def having(self, measure: str) -> "Results":
        return Results(
            {
                condition: seeds
                for condition, seeds in self.conditions.items()
                if any(measure in scores for scores in seeds.values())
            }
        )

    def values(self, condition: Condition, measure: str) -> list[float]:
        found = (scores.get(measure) for scores in self.conditions.get(condition, {}).values())
        return [value for value in found if value is not None]


def rank_test(higher: list[float], lower: list[float]) -> tuple[float, float]:
    """The one-sided Mann-Whitney p, and the least p that samples of these sizes could give.

    Each sample needs two values or more.
    """
    orders = math.comb(len(higher) + len(lower), len(lower))
    # SciPy's exact method ignores ties, and several seeds often score exactly 0.
    method = "asymptotic"
    if orders <= _MAX_PERMUTATIONS:
        method = stats.PermutationMethod(n_resamples=_MAX_PERMUTATIONS, batch=10_000)
    result = stats.mannwhitneyu(higher, lower, alternative="greater", method=method)
    return float(result.pvalue), 1 / orders


def gain_interval(higher: list[float], lower: list[float]) -> tuple[float, float]:
    """Welch's 95% confidence interval for the difference of the means."""
    if pvariance(higher) == 0 and pvariance(lower) == 0:
        return (higher[0] - lower[0],) * 2
    low, high = stats.ttest_ind(higher, lower, equal_var=False).confidence_interval()
    return float(low), float(high)
