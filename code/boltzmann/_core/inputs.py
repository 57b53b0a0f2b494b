"""Check samples, labels and probabilities, or say what is wrong with them."""

import numpy as np
from numpy.typing import ArrayLike

from .blocks import row_blocks
from .conversion import as_finite, as_integers, as_reals
from .types import Array, Values

TOLERANCE = 1e-6  # how far from one a sum of probabilities may be: room for float32
MAX_CLASSES = 100


def as_rows(
    x: ArrayLike, width: int | None, name: str = "x", values: Values = "unit", floats: bool = True
) -> Array:
    """Check samples of shape (..., width). A `width` of None accepts any.

    floats: False leaves booleans and integers as they are, for a caller that converts a block
        at a time: as floats, a large table of them takes eight times the room.
    """
    x = as_reals(x, name)
    check_width(x, width, name)
    low, high = float(np.minimum.reduce(x, None)), float(np.maximum.reduce(x, None))
    if not -np.inf < low <= high < np.inf:
        as_finite(x, name)
    if values != "real" and (low < 0 or high > 1):
        fix = "divide 0-255 pixels by 255, and other counts by their largest value"
        if low < 0:
            spins = low == -1 and high <= 1
            real = "rescale, or use a GaussianRBM, which learning.train fits to any real numbers"
            fix = "convert ±1 spins with (s + 1) / 2" if spins else real
        raise ValueError(f"{name} must lie in [0, 1], but runs from {low:g} to {high:g}: {fix}")
    if values == "binary" and has_grey(x):
        raise ValueError(f"{name} must hold only 0 and 1: threshold or sample grey values first")
    return x.astype(float) if floats and x.dtype.kind != "f" else x


def has_grey(x: Array) -> bool:
    """Whether any entry of x, (..., M), lies strictly between 0 and 1."""
    blocks = row_blocks(np.atleast_2d(x)) if x.dtype.kind == "f" else []
    return any(((block > 0) & (block < 1)).any() for block in blocks)


def check_width(x: Array, width: int | None, name: str = "x") -> None:
    """Refuse samples that are not of shape (..., width), with the likeliest reason."""
    if x.ndim == 0 or x.size == 0:
        raise ValueError(f"{name} is empty or a single number: give one row for each sample")
    if width is not None and x.shape[-1] != width:
        hint = "give one column for each unit"
        if x.ndim > 1 and width in (x[0].size, x.shape[-2] * x.shape[-1]):
            hint = f"flatten each image with {name}.reshape(-1, {width})"
        elif x.ndim == 2 and len(x) == width:
            hint = "rows are samples, so it may need transposing"
        elif x.shape[-1] == width + 1:
            hint = "drop any column of labels or row numbers"
        raise ValueError(f"{name} must have {width} columns, but has shape {x.shape}: {hint}")


def as_table(
    x: ArrayLike, width: int | None, name: str = "x", values: Values = "unit", floats: bool = True
) -> Array:
    """Check a data set of shape (n, width). A single row counts as n = 1."""
    x = np.atleast_2d(as_rows(x, width, name, values, floats))
    if x.ndim > 2:
        raise ValueError(
            f"{name} must have one row for each sample, but has shape {x.shape}; "
            f"flatten each image with {name}.reshape(len({name}), -1)"
        )
    return x


def as_pairs(x: Array, h: Array) -> tuple[Array, Array]:
    """Check that the rows of x and h pair up. A single row pairs with every other."""
    if min(x.ndim, h.ndim) > 1 and len({x.shape[-2], h.shape[-2]} - {1}) > 1:
        raise ValueError(f"x and h must have as many rows, but have shapes {x.shape}, {h.shape}")
    return x, h


def as_labels(
    labels: ArrayLike | None, classes: int | None = None, rows: int | None = None
) -> Array:
    """Check class labels, (n,): whole numbers from 0 to `classes` − 1, one for each of `rows`."""
    if labels is None:
        raise ValueError("this net has label units, so it needs labels")
    y = as_integers(labels, "labels")
    y = np.atleast_1d(y[:, 0] if y.shape[1:] == (1,) else y)
    if y.ndim > 1 or not y.size or rows not in (None, len(y)):
        hint = "; undo a one-hot code with labels.argmax(axis=1)" * (y.ndim == 2)
        raise ValueError(f"labels must be one number for each row, but have shape {y.shape}{hint}")
    limit = classes or MAX_CLASSES
    if (wrong := y[(y < 0) | (y >= limit)]).size:
        raise ValueError(f"labels must be whole numbers from 0 to {limit - 1}, not {wrong[0]}")
    return y


def as_probabilities(p: ArrayLike, name: str = "p", states: int | None = None) -> Array:
    """Check that `p`, of shape (..., states), is a distribution along its last axis."""
    p = np.asarray(as_rows(p, states, name, "real"), dtype=float)
    if p.min() < 0:
        raise ValueError(f"{name} holds a negative probability, {p.min():g}")
    sums = p.sum(axis=-1, keepdims=True)
    worst = int(np.abs(sums - 1).argmax())
    if abs(sums.flat[worst] - 1) > TOLERANCE:
        where = name if p.ndim == 1 else f"row {worst} of {name}"
        raise ValueError(f"{where} must sum to one, but sums to {sums.flat[worst]:.8g}")
    return p / sums


def row_weights(p: ArrayLike | None, n: int) -> Array:
    """The weights of n rows in a sum: those given, which need not add up to one, or 1/n each."""
    p = np.full(n, 1 / n) if p is None else as_finite(p, "p")
    if p.shape[-1:] != (n,):
        raise ValueError(f"p must give a weight to each of {n} rows, but has shape {p.shape}")
    return p
