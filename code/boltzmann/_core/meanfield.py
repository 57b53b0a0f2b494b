"""A stand-in for log Z in a machine of any size, good enough to tell a failed run.

For independent units with any means m, log Σ exp(−E) ≥ −E(m) + H(m). This mean-field bound is
tight for weak couplings, and for a machine that has sunk into one mode. Between the two it is too
low, so report `ais`, never this.
"""

from typing import Any

import numpy as np

from .types import Array

EXACT = 2**22  # the most terms in a sum that is taken in full
STARTS = 8  # of each kind: rows of the data, and noise
SWEEPS = 30


def is_quick(model: Any, width: int) -> bool:
    """Whether to sum over a model of `width` units in full."""
    layer = model.listed_layer()
    return len(layer.values) ** layer.units * width <= EXACT


def unit_entropy(m: Array) -> Array:
    """H(m), for independent binary units with the means m: (..., units) → (...)."""
    p = np.concatenate([m, 1 - m], axis=-1)
    return -(p * np.log(np.where(p > 0, p, 1))).sum(axis=-1)


def starts(x: Array, N: int) -> tuple[Array, Array, Array]:
    """A few rows of the data x, then visible and hidden noise of every density."""
    rng, shares = np.random.default_rng(0), np.linspace(0, 1, STARTS)[:, None]
    h, noise = (1.0 * (rng.random((STARTS, n)) < shares) for n in (N, x.shape[1]))
    return x[:STARTS], noise, h
