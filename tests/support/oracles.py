"""Independent answers: slow loops over every state, sharing no code with the package."""

import itertools
from decimal import Decimal

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from boltzmann.rbm import RBM

seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32 - 1)


def machines(scales=(0.1, 1.0, 3.0)):
    sizes = st.integers(1, 4)
    return st.builds(RBM.random, sizes, sizes, seeds, st.sampled_from(scales))


def all_states(units):
    return np.array(list(itertools.product([0, 1], repeat=units)))


def energies(model):
    """E[m, k] for visible state m and hidden state k, term by term."""
    M, N = model.W.shape

    def energy(x, h):
        pairs = sum(x[i] * model.W[i, j] * h[j] for i in range(M) for j in range(N))
        return -sum(model.a * x) - sum(model.b * h) - pairs

    return np.array([[energy(x, h) for h in all_states(N)] for x in all_states(M)])


def weights(energy):
    """exp(−E) as Decimals, which do not overflow."""
    return np.vectorize(lambda e: Decimal(-e).exp())(energy)


def log(decimals):
    return np.vectorize(lambda d: float(d.ln()))(decimals)


def normalised(decimals, axis=None):
    return (decimals / decimals.sum(axis=axis, keepdims=True)).astype(float)


def central_differences(f, array, delta=1e-5):
    steps = delta * np.eye(array.size).reshape(-1, *array.shape)
    slopes = [(f(array + step) - f(array - step)) / (2 * delta) for step in steps]
    return np.reshape(slopes, array.shape)


def assert_drawn_from(samples, p):
    """Each state's count among independent binary rows is within 5 error bars of n p."""
    counts = np.array([(samples == s).all(axis=1).sum() for s in all_states(samples.shape[1])])
    n = len(samples)
    assert counts.sum() == n
    assert (np.abs(counts - n * p) <= 5 * np.sqrt(n * p * (1 - p)) + 3).all(), (counts / n, p)
