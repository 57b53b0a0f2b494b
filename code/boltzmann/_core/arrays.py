"""Turn what callers pass into arrays, or say what is wrong with it."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .blocks import row_blocks

Array = NDArray[Any]
Seed = np.random.Generator | int | None
Statistics = dict[str, Array]  # one array for each parameter of a model, under its name
Values = Literal["real", "unit", "binary"]  # any finite number; in [0, 1]; 0 or 1

TOLERANCE = 1e-6  # how far from one a sum of probabilities may be: room for float32
MAX_CLASSES = 100
MAX_NUMBERS = 10**8  # in one array that a call makes on request: 800 MB


class NotFinite(ValueError):
    """An array holds NaN or infinity."""


def check_room(shape: Sequence[int], what: str, fix: str) -> None:
    """Refuse an array of this shape if it is too large, before its memory is taken."""
    if math.prod(shape) > MAX_NUMBERS:
        size = " × ".join(f"{length:,}" for length in shape)
        raise ValueError(f"{what} would take {size} numbers, over {MAX_NUMBERS:,}: {fix}")


def as_floats(value: ArrayLike, name: str) -> Array:
    """An array of floats, with NaN for missing entries.

    It may share memory with `value`, so never write to it.
    """
    array = _as_reals(value, name)
    return array if array.dtype.kind == "f" else array.astype(float)


def _as_reals(value: ArrayLike, name: str) -> Array:
    """Like `as_floats`, except that booleans and integers keep their type."""
    if type(value) is np.ndarray and value.dtype in (np.float32, np.float64):
        return value
    if hasattr(value, "toarray") or hasattr(value, "to_dense"):
        check_room(np.shape(value), f"a dense copy of {name}", "pass fewer rows or columns")
    try:
        array = _unwrapped(value)
        if array.dtype.kind in "cmMV":  # NumPy would convert these, to something else
            raise TypeError(f"it holds {array.dtype}")
        usable = array.dtype.kind in "biu" or array.dtype in (np.float32, np.float64)
        return array if usable else array.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from error


def _unwrapped(value: Any) -> Array:
    """The entries of another library's array. Each is known by a method, to spare importing it."""
    if hasattr(value, "detach"):  # PyTorch, whose short floats NumPy may lack
        tensor = value.detach().cpu().to_dense()
        return np.asarray(tensor if tensor.element_size() > 2 else tensor.float())
    if hasattr(value, "toarray"):  # SciPy's sparse arrays
        return value.toarray()
    if hasattr(value, "isna"):  # pandas
        return np.asarray(value.astype(float))
    if hasattr(value, "filled"):  # a masked array
        return np.where(value.mask, np.nan, value.data)
    if isinstance(value, list | tuple) and len(value) and getattr(value[0], "ndim", 0) > 0:
        return np.array([_unwrapped(row) for row in value])
    return np.asarray(value)


def as_finite(value: ArrayLike, name: str, fix: str = "drop or fill those entries") -> Array:
    """An array of floats of any shape, with no NaN or infinity."""
    array = as_floats(value, name)
    if not np.isfinite(array).all():
        raise NotFinite(f"{name} holds NaN or infinity: {fix}")
    return array


def as_integers(value: ArrayLike, name: str) -> Array:
    """An array of whole numbers of any shape, fit to index with: True and 1.0 become 1."""
    if type(value) is np.ndarray and value.dtype == np.intp:
        return value
    array = as_finite(value, name)
    if (wrong := array[(array % 1 != 0) | (np.abs(array) > 2**53)]).size:
        raise ValueError(f"{name} must be whole numbers, not {wrong[0]:g}")
    return array.astype(np.intp)


def as_parameter(value: ArrayLike, name: str, shape: tuple[int, ...] | None = None) -> Array:
    """A finite, read-only float64 copy, so that a model cannot change once it is made."""
    array = np.array(as_finite(value, name, "a parameter must be a finite number"), dtype=float)
    if shape is not None and array.shape != shape:
        raise ValueError(f"{name} must have shape {shape} to fit the weights, not {array.shape}")
    array.flags.writeable = False
    return array


def freeze_layers(model: Any) -> None:
    """Replace the W, a and b of a restricted machine by checked, read-only copies."""
    W = as_parameter(model.W, "W")
    if W.ndim < 2 or W.size == 0:
        raise ValueError(f"W must have shape (M, N), not {W.shape}")
    lead = (*W.shape[:-2], 1) if W.ndim > 2 else ()  # the axes of a stack
    object.__setattr__(model, "W", W)
    object.__setattr__(model, "a", as_parameter(model.a, "a", (*lead, model.M)))
    object.__setattr__(model, "b", as_parameter(model.b, "b", (*lead, model.N)))


def as_rows(
    x: ArrayLike, width: int | None, name: str = "x", values: Values = "unit", floats: bool = True
) -> Array:
    """Check samples of shape (..., width). A `width` of None accepts any.

    floats: False leaves booleans and integers as they are, for a caller that converts a block
        at a time: as floats, a large table of them takes eight times the room.
    """
    x = _as_reals(x, name)
    check_width(x, width, name)
    low, high = float(x.min()), float(x.max())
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
    return as_floats(x, name) if floats else x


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


def as_number(value: float, name: str, below: float = math.inf) -> float:
    """Check a setting: at least 0 and under `below`. The rate itself may not be 0."""
    if not isinstance(value, Real) or not 0 <= value < below or (name, value) == ("rate", 0):
        low = "above 0" if name == "rate" else "at least 0"
        raise ValueError(f"{name} must be a number {low} and below {below}, not {value!r}")
    return float(value)


def as_count(value: int, name: str, least: int = 1) -> int:
    """Check a whole number of at least `least`."""
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}")
    return int(value)
