"""Check what a call asks for: its settings, and the memory that they would take."""

import math
from collections.abc import Sequence
from numbers import Integral, Real

MAX_NUMBERS = 10**8  # in one array that a call makes on request: 800 MB
MAX_ENTRIES = 2**24  # in the tables of an exact sum, which takes several copies: 134 MB each


def check_room(shape: Sequence[int], what: str, fix: str, limit: int = MAX_NUMBERS) -> None:
    """Refuse an array of this shape if it is too large, before its memory is taken."""
    if math.prod(shape) > limit:
        size = " × ".join(f"{length:,}" for length in shape)
        raise ValueError(f"{what} would take {size} numbers, over {limit:,}: {fix}")


def as_number(value: float, name: str, below: float = math.inf) -> float:
    """Check a setting: at least 0 and under `below`. The rate itself may not be 0."""
    if not isinstance(value, Real) or not 0 <= value < below or (name, value) == ("rate", 0):
        low = "above 0" if name == "rate" else "at least 0"
        raise ValueError(f"{name} must be a number {low} and below {below}, not {value!r}")
    return float(value)


def as_count(value: int, name: str, least: int = 1) -> int:
    """Check a whole number of at least `least`."""
    if not isinstance(value, (int, Integral)) or value < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}")
    return int(value)
