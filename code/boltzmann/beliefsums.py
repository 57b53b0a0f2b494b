"""Exact sums over the hidden layers of a small sigmoid belief net (Section 14.11)."""

import numpy as np
from numpy.typing import ArrayLike

from ._core.blocks import in_blocks, row_blocks
from ._core.inputs import as_rows, as_table
from ._core.types import Array, Statistics
from .beliefnet import SigmoidBeliefNet
from .distributions import boltzmann_distribution
from .enumeration import MAX_MATRIX_UNITS, check_size, states
from .logistic import log_sum_exp, softplus

ROWS = 1024  # rows of x taken at a time, so that their table against the hidden states is small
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


def log_likelihood(net: SigmoidBeliefNet, x: ArrayLike, top: Array | None = None) -> Array:
    """log p(x): (n, M) → (n,). `top` is as for `log_prior`."""
    x = as_rows(x, net.M, values="binary")
    prior, z = log_prior(net, top), net.input(0, states(net.sizes[1]))
    log_p = in_blocks(lambda x: log_sum_exp(prior + log_table(x, z)), as_table(x, net.M), ROWS)
    return log_p.reshape(x.shape[:-1])


def first_layer_posterior(net: SigmoidBeliefNet, x: ArrayLike) -> Array:
    """p(h¹ | x), in the order of `states`: (n, M) → (n, 2^units of the first hidden layer)."""
    return _bayes(net, x, log_prior(net), states(net.sizes[1]))


def hidden_states(net: SigmoidBeliefNet) -> list[Array]:
    """Every joint state of the N hidden units, split into layers: (2^N, units) each."""
    check_size(sum(net.sizes[1:]), MAX_MATRIX_UNITS, INSTEAD)
    return np.split(states(sum(net.sizes[1:])), np.cumsum(net.sizes[1:-1], dtype=int), axis=1)


def posterior(net: SigmoidBeliefNet, x: ArrayLike) -> Array:
    """p(h | x) over all the hidden layers, in the order of `hidden_states`: (n, M) → (n, 2^N)."""
    h = hidden_states(net)
    blank = np.zeros((len(h[0]), net.M))  # any x will do, since its factor is left out
    return _bayes(net, x, net.log_factors([blank, *h])[1:].sum(axis=0), h[0])


def exact_gradient(net: SigmoidBeliefNet, x: ArrayLike) -> Statistics:
    """∇L for the data x, (n, M): the delta rule, averaged over the exact posterior."""
    x, h = as_table(x, net.M, values="binary"), hidden_states(net)
    weight, sum_x = np.zeros(len(h[0])), np.zeros((len(h[0]), net.M))
    for rows in row_blocks(x, ROWS):
        p = posterior(net, rows)
        weight, sum_x = weight + p.sum(axis=0), sum_x + p.T @ rows
    # The rule is linear in x, so each hidden state needs only the mean of the x that it explains.
    mean_x = np.minimum(sum_x / np.where(weight > 0, weight, 1)[:, None], 1)
    return net.delta_rule([mean_x, *h], weight / len(x))


def _bayes(net: SigmoidBeliefNet, x: ArrayLike, prior: Array, first: Array) -> Array:
    """Bayes' rule, for hidden states with these log priors and these first layers."""
    x = as_rows(x, net.M, values="binary")
    check_table(x.size // net.M, len(prior))
    return boltzmann_distribution(-prior - log_table(x, net.input(0, first)))


def check_table(rows: int, states: int) -> None:
    """Refuse a table of rows against states that would not fit in memory."""
    if rows * states > 4**MAX_MATRIX_UNITS:
        raise ValueError(f"{rows:,} rows by {states:,} states is too large: pass fewer rows")


def log_table(s: Array, z: Array) -> Array:
    """log p(s | z) for each row of s under each row of inputs z: (n, K), (m, K) → (n, m)."""
    return s @ z.T - softplus(z).sum(axis=1)
