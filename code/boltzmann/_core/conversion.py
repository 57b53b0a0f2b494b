"""Turn lists, data frames, tensors and sparse arrays into NumPy arrays of real numbers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .limits import check_room
from .types import Array

FLOATS = {np.dtype(np.float32), np.dtype(np.float64)}


class NotFinite(ValueError):
    """An array holds NaN or infinity."""


def as_floats(value: ArrayLike, name: str) -> Array:
    """An array of floats, with NaN for missing entries.

    It may share memory with `value`, so never write to it.
    """
    array = as_reals(value, name)
    return array if array.dtype.kind == "f" else array.astype(float)


def as_reals(value: ArrayLike, name: str) -> Array:
    """Like `as_floats`, except that booleans and integers keep their type."""
    if type(value) is np.ndarray and value.dtype in FLOATS:
        return value
    if hasattr(value, "toarray") or hasattr(value, "to_dense"):
        check_room(np.shape(value), f"a dense copy of {name}", "pass fewer rows or columns")
    try:
        array = _unwrapped(value)
        if array.dtype.kind in "cmMV":  # NumPy would convert these, to something else
            raise TypeError(f"it holds {array.dtype}")
        usable = array.dtype.kind in "biu" or array.dtype in FLOATS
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
    if np.count_nonzero(np.isfinite(array)) < array.size:  # quicker than all()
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
