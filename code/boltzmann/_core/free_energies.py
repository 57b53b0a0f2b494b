"""The free energy of every state of an RBM's visible layer, by meeting in the middle."""

from collections.abc import Iterator

import numpy as np

from ..enumeration import state_blocks, states
from .softplus_sums import softplus_sums
from .types import Array

HALF = 10  # a block pairs up at most 2¹⁰ states of the first units with 2¹⁰ of the last


def by_halves(W: Array, a: Array, b: Array) -> Iterator[Array]:
    """F(x) = −a·x − Σ softplus(b + xW), where xW is a sum of one part from each half of x."""
    if W.ndim > 2:
        yield from map(np.stack, zip(*map(by_halves, W, a[:, 0], b[:, 0]), strict=True))
        return
    cut = len(W) - min(len(W) // 2, HALF)
    last = states(len(W) - cut)
    for first in state_blocks(cut, 2**HALF):
        sums = softplus_sums(b + first @ W[:cut], last @ W[cut:])
        yield (-(first @ a[:cut])[:, None] - last @ a[cut:] - sums).ravel()
