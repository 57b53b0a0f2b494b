"""Samples that count unequally in an average."""

import numpy as np
from numpy.typing import ArrayLike

from .conversion import as_finite
from .types import Array


def row_weights(p: ArrayLike | None, n: int) -> Array:
    """The weights of n rows in a sum: those given, which need not add up to one, or 1/n each."""
    p = np.full(n, 1 / n) if p is None else as_finite(p, "p")
    if p.shape[-1:] != (n,):
        raise ValueError(f"p must give a weight to each of {n} rows, but has shape {p.shape}")
    return p


def scale_rows(h: Array, p: Array) -> Array:
    """Each row of h, (n, N), times its weight in p, (n,). A stack has p of shape (S, 1, n)."""
    return (h.mT * p).mT


def effective_size(w: Array) -> float:
    """(Σw)² / Σw²: the number of samples if their weights are equal, and 1 if one dominates."""
    return float(w.sum() ** 2 / (w @ w))
