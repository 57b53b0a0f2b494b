"""Distributions written out in full, one probability a state, and distances between them."""

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, as_floats
from ._core.inputs import as_probabilities


def as_energies(energy: ArrayLike) -> Array:
    """Check the energies of all states. +∞ is allowed: it marks an impossible state."""
    energy = np.asarray(as_floats(energy, "energy"), dtype=float)
    if energy.ndim == 0 or energy.size == 0 or not np.isfinite(energy.min(axis=-1)).all():
        raise ValueError("energy must list one value a state, with no NaN or −∞ and not all +∞")
    return energy


def boltzmann_distribution(energy: ArrayLike) -> Array:
    """p = exp(−E) / Z from the energies of all states, along the last axis."""
    energy = as_energies(energy)
    weight = np.exp(energy.min(axis=-1, keepdims=True) - energy)  # the shift cancels in p
    return weight / weight.sum(axis=-1, keepdims=True)


def total_variation(p: ArrayLike, q: ArrayLike) -> Array:
    """TV(p, q) = ½ Σ |p − q|, along the last axis."""
    p = as_probabilities(p)
    return np.abs(p - as_probabilities(q, "q", p.shape[-1])).sum(axis=-1) / 2


def entropy(p: ArrayLike) -> Array:
    """H(p) = −Σ p log p, along the last axis, with 0 log 0 = 0."""
    p = as_probabilities(p)
    return _cross_entropy(p, p)


def kl_divergence(p: ArrayLike, q: ArrayLike) -> Array:
    """KL(p‖q) = Σ p log(p / q), along the last axis. Infinite if q rules out what p allows."""
    p = as_probabilities(p)
    return _cross_entropy(p, as_probabilities(q, "q", p.shape[-1])) - _cross_entropy(p, p)


def _cross_entropy(p: Array, q: Array) -> Array:
    with np.errstate(divide="ignore"):
        return -(p * np.log(np.where(p > 0, q, 1))).sum(axis=-1)
