"""Exact sums over the hidden layers of a small sigmoid belief net."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from .._core import MAX_ENTRIES, Array, check_room
from .._core.blocks import in_blocks, product_rows, row_blocks
from .._core.inputs import as_rows, as_table
from ..distributions import boltzmann_distribution
from ..enumeration import MAX_MATRIX_UNITS, check_size, states
from ..logistic import log_sum_exp, softplus

if TYPE_CHECKING:
    from .net import SigmoidBeliefNet

INSTEAD = "sample the net, and train it by wake_sleep"


def log_prior(net: SigmoidBeliefNet, top: Array | None = None) -> Array:
    """log p(h¹) for each state of the first hidden layer, (2^units,), summing out those above.

    `top` gives the log probability of each state of the top layer, in place of its biases.
    """
    check_size(max(net.sizes[1:]), MAX_MATRIX_UNITS, INSTEAD)
    above = states(net.sizes[-1])
    log_p = log_table(above, net.b[-1][None])[:, 0] if top is None else top
    for l in reversed(range(1, len(net.W))):
        layer = states(net.sizes[l])
        log_p, above = log_sum_exp(log_p + log_table(layer, net.input(l, above))), layer
    return log_p


@lru_cache(maxsize=1)  # rows come a block at a time, and the prior is the costly part
def marginal(
    net: SigmoidBeliefNet, top: Callable[[], Array] | None = None
) -> Callable[[ArrayLike], Array]:
    """The function log Σ_h p(x, h): (n, M) → (n,). `top()` is as for `log_prior`."""
    prior, z = log_prior(net, top() if top else None), net.input(0, states(net.sizes[1]))
    norm, rows = softplus(z).sum(axis=1), product_rows(len(z))
    return lambda x: in_blocks(
        lambda x: log_sum_exp(prior + (x @ z.T - norm)), as_rows(x, net.M, values="binary"), rows
    )


def first_layer_posterior(net: SigmoidBeliefNet, x: ArrayLike) -> Array:
    """p(h¹ | x), in the order of `states`: (n, M) → (n, 2^units of the first hidden layer)."""
    return _bayes(net, x, log_prior(net), net.input(0, states(net.sizes[1])))


def hidden_states(net: SigmoidBeliefNet) -> list[Array]:
    """Every joint state of the N hidden units, split into layers: (2^N, units) each."""
    check_size(sum(net.sizes[1:]), MAX_MATRIX_UNITS, INSTEAD)
    return np.split(states(sum(net.sizes[1:])), np.cumsum(net.sizes[1:-1], dtype=int), axis=1)


def posterior(net: SigmoidBeliefNet, x: ArrayLike) -> Array:
    """p(h | x) over all the hidden layers, in the order of `hidden_states`: (n, M) → (n, 2^N)."""
    h = hidden_states(net)
    return _bayes(net, x, _joint_prior(net, h), net.input(0, h[0]))


def explanations(net: SigmoidBeliefNet, x: ArrayLike) -> tuple[list[Array], Array]:
    """Each hidden state with the mean of the rows of x that it explains, and its share of them.

    The delta rule is linear in x, so this is all that it needs of the posterior.
    """
    x, h = as_table(x, net.M, values="binary"), hidden_states(net)
    weight, sum_x = np.zeros(len(h[0])), np.zeros((len(h[0]), net.M))
    prior, z = _joint_prior(net, h), net.input(0, h[0])
    for rows in row_blocks(x, product_rows(len(z))):
        p = _bayes(net, rows, prior, z)
        weight, sum_x = weight + p.sum(axis=0), sum_x + p.T @ rows
    mean_x = np.minimum(sum_x / np.where(weight > 0, weight, 1)[:, None], 1)
    return [mean_x, *h], weight / len(x)


def _joint_prior(net: SigmoidBeliefNet, h: list[Array]) -> Array:
    blank = np.zeros((len(h[0]), net.M))  # any x will do, since its factor is left out
    return net.log_factors([blank, *h])[1:].sum(axis=0)


def _bayes(net: SigmoidBeliefNet, x: ArrayLike, prior: Array, z: Array) -> Array:
    """Bayes' rule, for hidden states with these log priors, which give x the inputs z."""
    x = as_rows(x, net.M, values="binary")
    check_room((x.size // net.M, len(prior)), "the posterior", "pass fewer rows", MAX_ENTRIES)
    return boltzmann_distribution(-prior - log_table(x, z))


def log_table(s: Array, z: Array) -> Array:
    """log p(s | z) for each row of s under each row of inputs z: (n, K), (m, K) → (n, m)."""
    return s @ z.T - softplus(z).sum(axis=1)
