"""Compare an answer with the right one, and guess at the cause of a difference."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array

# The likely cause of an error, as a sentence, and the answer that it would lead to.
Mistakes = Mapping[str, Any]
OVERFLOW = "Likely cause: overflow or underflow in exp, or the log of 0. Work with logarithms."


class Wrong(Exception):
    """An answer is wrong. The message is for the student."""


def require(condition: Any, message: str) -> None:
    """The answer is wrong, for the reason given, unless all of `condition` holds."""
    if not np.all(condition):
        raise Wrong(message)


def numbers(answer: Any, what: str) -> Array:
    """A number, list, array or tensor as an array of floats."""
    try:
        return np.asarray(answer.tolist() if hasattr(answer, "tolist") else answer, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Wrong(
            f"{what} should be a number or an array of numbers, of a size that a float can hold,"
            f" but yours is a {type(answer).__name__} that is neither."
        ) from None


def same(
    answer: Any,
    right: Any,
    what: str,
    mistakes: Mistakes | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 1e-6,
) -> None:
    """The answer must be `right`: a number, an array, or a dictionary or tuple of those.

    The first of `mistakes` whose value the answer has is given as the cause. Failing that, a
    lost sign, a transpose, a constant factor or offset and overflow are recognised. For a tuple,
    a `what` such as "(mean, variance)" names the pieces.
    """
    mistakes = mistakes or {}
    if isinstance(right, dict | tuple):
        names = what[1:-1].split(", ")
        named = isinstance(right, tuple) and what.startswith("(") and len(names) == len(right)
        for key, item in items(answer, right, what).items():
            theirs = {cause: value[key] for cause, value in mistakes.items()}
            name = f"In {what}, {names[key]}" if named else f"{what}[{key!r}]"
            same(item, right[key], name, theirs, rtol=rtol, atol=atol)
        return
    got, right = numbers(answer, what), np.asarray(right, dtype=float)

    def equals(value: ArrayLike) -> bool:
        return got.shape == np.shape(value) and np.allclose(got, value, rtol=rtol, atol=atol)

    if equals(right):
        return
    known = (f"Likely cause: {cause}" for cause, value in mistakes.items() if equals(value))
    if got.shape != right.shape:
        difference = f"{what} should have shape {right.shape}, but yours has shape {got.shape}."
        raise Wrong(f"{difference} {next(known, shape_cause(got, right))}")
    excess = np.where(np.isclose(got, right, rtol=rtol, atol=atol), -1, np.abs(got - right))
    worst = np.unravel_index(np.argmax(excess), got.shape)
    where = f" at index {list(map(int, worst))}" if worst else ""
    difference = f"{what}{where} should be {right[worst]:.7g}, but yours is {got[worst]:.7g}."
    raise Wrong(f"{difference} {next(known, value_cause(got, right))}".strip())


def items(answer: Any, right: dict | tuple, what: str) -> dict[Any, Any]:
    """The pieces of an answer that should be a dictionary or a tuple, by key or position."""
    if isinstance(right, dict):
        complete = isinstance(answer, Mapping) and right.keys() <= answer.keys()
        require(complete, f"{what} should be a dictionary with the keys {list(right)}.")
        return {key: answer[key] for key in right}
    listed = isinstance(answer, tuple | list) or np.ndim(answer) > 0
    require(listed and len(answer) == len(right), f"{what} should be {len(right)} values.")
    return dict(enumerate(answer))


def shape_cause(got: Array, right: Array) -> str:
    """The likeliest reason for an answer of the wrong shape."""
    if got.shape == right.shape[::-1]:
        return "Likely cause: it is transposed."
    if got.squeeze().shape == right.squeeze().shape:
        return "They differ only by an axis of length 1."
    if got.ndim > right.ndim:
        return "Likely cause: a sum or mean is missing, or two arrays broadcast into a table."
    return "Likely cause: a sum or mean over the wrong axis, or over all of them."


def value_cause(got: Array, right: Array) -> str:
    """The likeliest reason for wrong values in the right shape."""
    if not np.isfinite(got[np.isfinite(right)]).all():
        return OVERFLOW
    if np.allclose(got, -right):
        return "Likely cause: a lost sign."
    if got.ndim == 2 and got.shape == right.T.shape and np.allclose(got, right.T):
        return "Likely cause: it is transposed."
    if np.allclose(got, right, rtol=1e-3, atol=0):
        return "That is close: look for rounding, an approximation or a small added constant."
    if np.unique(right).size < 2 or not got.any():
        return ""  # One number is any other times a factor, and plus an offset.
    factor, offset = np.vdot(got, right) / np.vdot(right, right), np.mean(got - right)
    if np.allclose(got, factor * right):
        return (
            f"Every value is {factor:.4g} times the right one. Likely cause: a sum for a mean,"
            " a mean for a sum, or a missing normalisation."
        )
    if np.allclose(got, right + offset):
        return f"Every value is off by {offset:.4g}. Likely cause: a constant term, such as log Z."
    return ""
