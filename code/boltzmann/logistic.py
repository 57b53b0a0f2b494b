"""The logistic function and its relatives, in forms that do not overflow.

They take arrays of floats, and all but `log_sum_exp` keep their shape.
"""

import numpy as np

from ._core import Array


def sigmoid(z: Array | float) -> Array:
    """σ(z) = 1 / (1 + exp(−z))."""
    with np.errstate(over="ignore"):  # exp(−z) = ∞ gives 0, which is right
        return np.asarray(1 / (1 + np.exp(-z)))


def softplus(z: Array | float) -> Array:
    """log(1 + exp z), with the larger of the two terms taken out of the logarithm."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def log_sum_exp(z: Array) -> Array:
    """log Σ exp z along the last axis, with the largest term taken out of the logarithm."""
    top = z.max(axis=-1)
    return top + np.log(np.exp(z - top[..., None]).sum(axis=-1))


def bernoulli(p: Array, rng: np.random.Generator) -> Array:
    """Independent units, each 1 with probability `p` and otherwise 0."""
    u = rng.random(p.shape)
    return np.less(u, p, out=u)
