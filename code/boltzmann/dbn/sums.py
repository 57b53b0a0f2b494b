"""Exact sums over a tiny deep belief net: the prior of its code, and its variational bound."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .._core import MAX_ENTRIES, Array, check_room
from .._core.inputs import as_rows, as_table
from ..beliefnet.sums import log_table
from ..enumeration import MAX_MATRIX_UNITS, check_size, states
from ..logistic import log_sum_exp

if TYPE_CHECKING:
    from .net import DBN


def codes(net: DBN) -> Array:
    """Every state of the code v, if all the directed layers are small enough to list."""
    instead = "judge the net by its samples or its errors, and train it with `deep`"
    check_size(max(net.p.sizes[1:]), MAX_MATRIX_UNITS, instead)
    return states(net.p.sizes[-1])


def log_prior(net: DBN) -> Array:
    """log p(v) for each state of the code, (2^units,), from the top RBM with labels summed out."""
    log_p = -net.code_free_energy(codes(net))
    return log_p - log_sum_exp(log_p)


def bound(net: DBN, x: ArrayLike) -> Array:
    """⟨log p(x, h) − log q(h | x)⟩ over q, with h the layers up to the code: (n, M) → (n,)."""
    x = as_rows(x, net.M, values="binary")
    value = log_prior(net)  # what each state of a layer gains from the layers above it
    for l, (below, above, log_q) in reversed([*enumerate(_steps(net, as_table(x, net.M)))]):
        log_p = log_table(below, net.p.input(l, above))
        value = (np.exp(log_q) * (log_p - log_q + value)).sum(axis=1)
    return value.reshape(x.shape[:-1])


def code_distribution(net: DBN, data: ArrayLike) -> Array:
    """Q(v): how often a pass up from the data, (n, M), ends in each state of the code."""
    x = as_table(data, net.M, "data", "binary")
    Q = np.full(len(x), 1 / len(x))
    for _, _, log_q in _steps(net, x):
        Q = Q @ np.exp(log_q)
    return Q


def _steps(net: DBN, x: Array) -> list[tuple[Array, Array, Array]]:
    """From the bottom up, the states of two layers and log q(above | below), (below, above)."""
    v = codes(net)
    check_room((len(x), 2 ** net.p.sizes[1]), "the posterior", "pass fewer rows", MAX_ENTRIES)
    pairs = zip(pairwise([x, *map(states, net.p.sizes[1:-1]), v]), net.upward, strict=True)
    return [(below, above, log_table(above, b + below @ W).T) for (below, above), (W, b) in pairs]
