"""Work through a large table without making large copies of it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

BLOCK = 2**16  # numbers that fit in a core's cache, with a few temporary copies
ROWS = 256  # rows that are enough to repay reading a matrix of weights
JUDGED = 1000  # rows of the data, at most, to compare two models on


def block_rows(width: int) -> int:
    """How many rows of this width to work on at a time: few enough to stay in the cache."""
    return max(BLOCK // (width or 1), 1)


def product_rows(width: int) -> int:
    """The same for rows that come out of a matrix product, which is slow with too few."""
    return max(block_rows(width), ROWS)


def row_blocks(x: NDArray, rows: int | None = None) -> list[NDArray]:
    """Views of x, (..., n, M), with `rows` each, or else `block_rows`; the last may have fewer."""
    rows = rows or block_rows(x.shape[-1])
    return [x[..., i : i + rows, :] for i in range(0, x.shape[-2], rows)]


def in_blocks(f: Callable[[NDArray], NDArray], x: NDArray, rows: int, axis: int = -1) -> NDArray:
    """f(x), for so many rows of x at a time, to bound the memory. The results join along `axis`."""
    if x.ndim < 2 or x.shape[-2] <= rows:
        return f(x)
    whole = None
    for i, part in enumerate(map(f, row_blocks(x, rows))):
        if whole is None:
            shape = list(part.shape)
            shape[axis] = x.shape[-2]
            whole = np.empty(shape, part.dtype)
        whole.swapaxes(0, axis)[i * rows : (i + 1) * rows] = part.swapaxes(0, axis)
    return np.asarray(whole)


def column_sums(x: NDArray) -> NDArray:
    """The sum of the rows of x, (n, M), in float64. Booleans are counted, which is quicker."""
    return x.sum(axis=0, dtype=np.uint32 if x.dtype == bool else float).astype(float)


def scale_rows(h: NDArray, p: NDArray) -> NDArray:
    """Each row of h, (n, N), times its weight in p, (n,). A stack has p of shape (S, 1, n)."""
    return (h.mT * p).mT


def some_rows(data: NDArray, count: int) -> NDArray:
    """A float64 copy of at most `count` rows, scattered over the data and the same every time."""
    return data[np.random.default_rng(0).permutation(len(data))[:count]].astype(float)


def judged_rows(data: NDArray) -> NDArray:
    """About `JUDGED` rows. Few are repeated, which averages out what is sampled for each."""
    return np.tile(some_rows(data, JUDGED), (max(1, JUDGED // len(data)), 1))


def binary_rows(data: NDArray) -> NDArray:
    """The same rows, with grey values sampled: alike every time."""
    x = judged_rows(data)
    return 1.0 * (np.random.default_rng(1).random(x.shape) < x)
