"""A quick log-likelihood for a machine of any size, good enough to tell a failed run.

Where a sum is too long, the mean-field bound stands in for it: for independent units with any
means m, log Σ exp(−E) ≥ −E(m) + H(m). The bound is tight for weak couplings, and for a machine
that has sunk into one mode. Between the two it is too low, so report `ais`, never this.
"""

import numpy as np

from .._core.types import Array
from ..freeenergies import Model, smaller_layer
from ..general import BoltzmannMachine
from ..likelihood import log_partition
from ..logistic import sigmoid
from ..rbm import RBM, GaussianRBM

EXACT = 2**22  # the most terms in a sum that is taken in full
STARTS = 8  # of each kind: rows of the data, and noise
SWEEPS = 30


def rough_log_likelihood(model: Model, x: Array) -> float:
    """The mean of −F(x) − log Z over the rows of x, (n, M): exact if the machine is small."""
    if isinstance(model, BoltzmannMachine) and not _is_small(model):
        s = np.c_[x, np.full((len(x), model.N), 0.5)]
        minus_F = _general_bounds(model, s, first=model.M)
    else:
        minus_F = -model.free_energy(x)
    return float(minus_F.mean()) - _log_partition(model, x)


def _log_partition(model: Model, x: Array) -> float:
    """log Z, or else the best bound on it that is reached from rows of x, (n, M), or noise."""
    if _is_small(model):
        return float(log_partition(model))
    rng, shares = np.random.default_rng(0), np.linspace(0, 1, STARTS)[:, None]
    x, h = x[:STARTS], 1.0 * (rng.random((STARTS, model.N)) < shares)
    noise = 1.0 * (rng.random((STARTS, model.M)) < shares)
    if isinstance(model, BoltzmannMachine):
        s = np.r_[np.c_[x, np.full((len(x), model.N), 0.5)], np.c_[noise, h]]
        return float(_general_bounds(model, s, first=0).max())
    down = model.p_x_given_h if isinstance(model, RBM) else model.mean_x_given_h
    x = np.r_[x, down(h), noise]
    for _ in range(SWEEPS):
        x = down(model.p_h_given_x(x))
    if isinstance(model, GaussianRBM):
        return float(np.log(np.sqrt(2 * np.pi) * model.sigma).sum() - model.free_energy(x).min())
    return float((unit_entropy(x) - model.free_energy(x)).max())


def unit_entropy(m: Array) -> Array:
    """H(m), for independent binary units with the means m: (..., units) → (...)."""
    p = np.concatenate([m, 1 - m], axis=-1)
    return -(p * np.log(np.where(p > 0, p, 1))).sum(axis=-1)


def _general_bounds(model: BoltzmannMachine, s: Array, first: int) -> Array:
    """The bound that each row of means s, (n, K), settles at. Units before `first` are held."""
    for _ in range(SWEEPS):
        for i in range(first, len(model.c)):
            s[:, i] = sigmoid(model.c[i] + s @ model.J[i])
    return unit_entropy(s[:, first:]) - model.energy(s)


def _is_small(model: Model) -> bool:
    return 2 ** smaller_layer(model).units * (model.M + model.N) <= EXACT
