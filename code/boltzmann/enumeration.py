"""List the states of binary units, where there are few enough.

States come in the order of the binary numbers that they spell, first unit most significant.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, as_count
from ._core.blocks import ROWS
from ._core.inputs import as_rows, as_table

MAX_SUM_UNITS = 25  # for a sum taken block by block, which costs time but little memory
MAX_TABLE_UNITS = 20  # for a table with a row for each state: 168 MB
MAX_MATRIX_UNITS = 12  # for a matrix with an entry for each pair of states: 134 MB
SAMPLE = "sample states by Gibbs sampling"


def check_size(units: int, limit: int, instead: str, base: int = 2) -> None:
    """Refuse to list over 2^`limit` states of units with `base` values; say what to do instead."""
    if (bits := as_count(units, "the number of units", least=0) * math.log2(base)) > limit:
        power, fraction = divmod(bits * math.log10(2), 1)
        count = f"{base ** int(units):,}" if bits <= 50 else f"about {10**fraction:.1f}e{power:.0f}"
        raise ValueError(
            f"enumerating {units} units would take {base}^{units} ({count}) states, and the limit "
            f"here is {int(limit / math.log2(base))} units. Instead, {instead}."
        )


def check_sum_size(units: int, instead: str = SAMPLE, base: int = 2) -> None:
    """Refuse a sum over the states of too many units."""
    check_size(units, MAX_SUM_UNITS, instead, base)


def states(units: int) -> Array:
    """Every state, one a row: shape (2^units, units)."""
    blocks = ", or sum over state_blocks" if units in range(MAX_SUM_UNITS + 1) else ""
    check_size(units, MAX_TABLE_UNITS, SAMPLE + blocks)
    return _spell(np.arange(2**units), units)


def state_blocks(units: int, rows: int = ROWS, values: Sequence[float] = (0, 1)) -> Iterator[Array]:
    """The same states, in blocks of up to (rows, units). Units may take other `values`."""
    check_sum_size(units, base=len(values))
    total = len(values) ** units
    numbers = (np.arange(i, min(i + rows, total)) for i in range(0, total, rows))
    return (_spell(block, units, values) for block in numbers)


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


def _spell(numbers: Array, units: int, values: Sequence[float] = (0, 1)) -> Array:
    places, base = np.arange(units - 1, -1, -1), len(values)
    if tuple(values) == (0, 1):  # shifts are quicker than division
        return (numbers[:, None] >> places & 1).astype(float)
    return np.asarray(values, float)[numbers[:, None] // base**places % base]
