"""What one theorem may cost."""

import math
from dataclasses import dataclass

from mmcore.errors import Error

DEFAULT_TIME = 10.0
# About how many bytes one thread of a search may hold.
MEMORY = 2 << 30


@dataclass(frozen=True)
class Budget:
    time: float | None
    passes: int | None

    @classmethod
    def of(cls, time: float | None, passes: int | None) -> "Budget":
        if time is not None and not 0 < time < math.inf:
            raise Error(f"time must be a positive number of seconds, not {time}")
        if passes is not None and not 0 < passes < 2**63:
            raise Error(f"passes must be a positive whole number, not {passes}")
        return cls(DEFAULT_TIME if time is None and passes is None else time, passes)

    def split(self, share: float) -> tuple["Budget", "Budget"]:
        """`share` of this budget, and the rest."""

        def part(share: float) -> Budget:
            return Budget(
                self.time and self.time * share, self.passes and math.ceil(self.passes * share)
            )

        return part(share), part(1 - share)
