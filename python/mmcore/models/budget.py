"""What one theorem may cost."""

import math
from dataclasses import dataclass

from mmcore.support.numbers import seconds, whole_number

DEFAULT_TIME = 10.0
# About how many bytes one thread of a search may hold.
MEMORY = 2 << 30


@dataclass(frozen=True)
class Budget:
    """CPU seconds and passes. A search ends at the first limit; `None` is no limit."""

    time: float | None
    passes: int | None

    @property
    def memory(self) -> int:
        return MEMORY

    @classmethod
    def of(cls, time: float | None, passes: int | None) -> "Budget":
        """The budget for a caller's arguments, which are checked here."""
        time = None if time is None else seconds("time", time)
        passes = None if passes is None else whole_number("passes", passes)
        return cls(DEFAULT_TIME if time is None and passes is None else time, passes)

    def less(self, seconds: float, passes: int) -> "Budget":
        """What is left after this much is spent. It is always enough to start a search."""
        return Budget(
            self.time and max(self.time - seconds, self.time / 100),
            self.passes and max(self.passes - passes, 1),
        )

    def split(self, share: float) -> tuple["Budget", "Budget"]:
        """`share` of this budget, and the rest."""

        def part(share: float) -> Budget:
            return Budget(
                self.time and self.time * share, self.passes and math.ceil(self.passes * share)
            )

        return part(share), part(1 - share)
