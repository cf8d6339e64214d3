"""Checks the numbers that callers give, and turns NumPy's into Python's own."""

import sys
from numbers import Integral, Real

from mmcore.errors import Error

_LARGEST = 2**63 - 1


def whole_number(name: str, value: object, least: int = 1, most: int = _LARGEST) -> int:
    """`value` as an `int`. A bool, a float or a string is refused."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise Error(f"{name} must be a whole number, not {value!r}")
    if int(value) < least and most == _LARGEST:
        raise Error(f"{name} must be at least {least}, not {value}")
    if not least <= int(value) <= most:
        raise Error(f"{name} must be from {least} to {most}, not {value}")
    return int(value)


def seconds(name: str, value: object) -> float:
    """`value` as a positive, finite `float`. A bool or a string is refused."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = int(value) if isinstance(value, Integral) else float(value)
        if 0 < number <= sys.float_info.max:
            return float(number)
    raise Error(f"{name} must be a positive number of seconds, not {value!r}")
