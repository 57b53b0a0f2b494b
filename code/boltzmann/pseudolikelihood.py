"""Scores that need no partition function."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array
from ._core.blocks import block_rows, in_blocks
from ._core.inputs import as_rows
from ._core.softplus_sums import softplus_sums
from .logistic import softplus
from .rbm import RBM

ROWS = 400  # at a time: enough to repay preparing W, and so few that many pixels are dark in all


def log_conditionals(model: RBM, x: ArrayLike) -> Array:
    """log p(x_i | the other units), for every unit of every row: (n, M) → (n, M)."""
    return _in_blocks(model, x, lambda terms: terms)


def rise_on_flipping(model: RBM, x: Array) -> Array:
    """F(x with unit i flipped) − F(x), for every i: (n, M) → (n, M)."""
    z = model.b + x @ model.W  # the hidden inputs, (n, N)
    d = 1 - 2 * x  # what flipping adds to each x_i
    flipped = _shifted_softplus(z, d, model.W)  # Σ_j softplus(z_j + d_i W_ij), (n, M)
    return softplus(z).sum(-1, keepdims=True) - flipped - d * model.a


def _shifted_softplus(z: Array, d: Array, W: Array) -> Array:
    plus, off = softplus_sums(z, W), d > 0
    minus, lit = np.zeros_like(plus), ~off.all(axis=0)  # only a unit that is on can be turned off
    minus[:, lit] = softplus_sums(z, -W[lit])
    return np.where(off, plus, minus)


def pseudo_log_likelihood(model: RBM, x: ArrayLike) -> Array:
    """Σ_i log p(x_i | the other units), summed exactly over all units: (n, M) → (n,)."""
    return _in_blocks(model, x, lambda terms: terms.sum(-1))


def _in_blocks(model: RBM, x: ArrayLike, keep: Callable[[Array], Array]) -> Array:
    """What to `keep` of the log conditionals, (n, M), of each block of rows."""
    if not isinstance(model, RBM):
        raise ValueError(f"pseudo-likelihood needs a binary RBM, not a {type(model).__name__}")
    x = as_rows(x, model.M, values="binary", floats=False)
    if model.W.ndim > 2:
        machines = model.unstack()
        rows = np.broadcast_to(x, (len(machines), *np.atleast_2d(x).shape[-2:]))
        return np.stack([_in_blocks(*pair, keep) for pair in zip(machines, rows, strict=True)])
    flat, block = x.reshape(-1, model.M), block_rows(max(model.W.shape))
    size = max(block, min(ROWS, 16 * block))  # fewer for wide rows, to bound the memory

    def one_block(x: Array) -> Array:
        return keep(-softplus(-rise_on_flipping(model, x.astype(float))))

    kept = in_blocks(one_block, flat, size, axis=0)
    return kept.reshape(x.shape[:-1] + kept.shape[1:])[()]  # a single row gives a plain number
