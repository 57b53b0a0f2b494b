"""List the states of binary units, where there are few enough (Section 14.1).

States come in the order of the binary numbers that they spell, first unit most significant.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._core.inputs import as_rows, as_table
from ._core.limits import as_count
from ._core.types import Array

MAX_SUM_UNITS = 25  # for a sum taken block by block, which costs time but little memory
MAX_TABLE_UNITS = 20  # for a table with a row for each state: 168 MB
MAX_MATRIX_UNITS = 12  # for a matrix with an entry for each pair of states: 134 MB
ROWS = 256  # states in a block
SAMPLE = "sample states by Gibbs sampling"


def check_size(units: int, limit: int, instead: str) -> None:
    """Refuse to enumerate more than `limit` units, and say what to do `instead`."""
    if as_count(units, "the number of units", least=0) > limit:
        power, fraction = divmod(units * math.log10(2), 1)
        count = f"{2 ** int(units):,}" if units <= 50 else f"about {10**fraction:.1f}e{power:.0f}"
        raise ValueError(
            f"enumerating {units} units would take 2^{units} ({count}) states, and the limit "
            f"here is {limit} units. Instead, {instead}."
        )


def states(units: int) -> Array:
    """Every state, one a row: shape (2^units, units)."""
    blocks = ", or sum over state_blocks" if units in range(MAX_SUM_UNITS + 1) else ""
    check_size(units, MAX_TABLE_UNITS, SAMPLE + blocks)
    return _spell(np.arange(2**units), units)


def state_blocks(units: int, rows: int = ROWS) -> Iterator[Array]:
    """The same states, in blocks of shape (rows, units); the last may be shorter."""
    check_size(units, MAX_SUM_UNITS, SAMPLE)
    total = 2**units
    return (_spell(np.arange(i, min(i + rows, total)), units) for i in range(0, total, rows))


def state_index(x: ArrayLike) -> Array:
    """Where each row of `x`, of shape (..., units), stands among `states(units)`."""
    x = as_rows(x, None, values="binary")
    check_size(x.shape[-1], 62, "compare the rows themselves")  # an index must fit in 64 bits
    return x.astype(np.int64) @ 2 ** np.arange(x.shape[-1])[::-1]


def histogram(x: ArrayLike) -> Array:
    """The share of the rows of `x` that falls on each state: (n, units) → (2^units,)."""
    x = as_table(x, None, values="binary")
    check_size(x.shape[-1], MAX_TABLE_UNITS, "count the distinct rows with numpy.unique")
    index = state_index(x)
    return np.bincount(index, minlength=2 ** x.shape[-1]) / len(index)


def _spell(numbers: Array, units: int) -> Array:
    return (numbers[:, None] >> np.arange(units)[::-1] & 1).astype(float)
