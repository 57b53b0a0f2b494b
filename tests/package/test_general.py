"""The general Boltzmann machine against brute force."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from boltzmann.general import BoltzmannMachine
from boltzmann.learning import exact_gradient
from boltzmann.likelihood import log_likelihood, log_partition, visible_distribution
from boltzmann.phases import Clamped, Free, model_statistics
from oracles import all_states, assert_drawn_from, log, normalised, seeded, seeds, weights


def energies(J, c, s):
    pairs = itertools.combinations(range(len(c)), 2)
    return -s @ c - sum(J[i, j] * s[:, i] * s[:, j] for i, j in pairs)


@pytest.mark.filterwarnings("error")
@seeded
@given(st.integers(1, 4), st.integers(0, 3), seeds, st.sampled_from([1.0, 400.0]))
def test_likelihood_and_gradient(M, N, seed, scale):
    model, s, x = BoltzmannMachine.random(M, N, seed, scale), all_states(M + N), all_states(M)
    w = weights(energies(model.J, model.c, s)).reshape(2**M, 2**N)
    assert_allclose(log_partition(model), log(w.sum()), atol=1e-10)
    assert_allclose(log_likelihood(model, x), log(w.sum(axis=1) / w.sum()), atol=1e-10)
    change = (normalised(w, axis=1) / 2**M - normalised(w)).ravel()
    gradient = exact_gradient(model, x)
    assert_allclose(gradient["c"], change @ s, atol=1e-10)
    assert_allclose(gradient["J"], (s.T * change) @ s * (1 - np.eye(M + N)), atol=1e-10)


@seeded
@given(seeds)
def test_ising_conversion_keeps_the_distribution(seed):
    ising = BoltzmannMachine.random(4, 0, seed, scale=1.0)
    p = normalised(weights(energies(ising.J, ising.c, 2 * all_states(4) - 1)))
    assert_allclose(visible_distribution(BoltzmannMachine.from_ising(ising.J, ising.c)), p)


@pytest.mark.parametrize("clamped", [False, True])
def test_sweeps_reach_the_joint_or_the_conditional(clamped):
    model, rng = BoltzmannMachine.random(2, 2, 0, scale=1.0), np.random.default_rng(0)
    s = np.tile([1, 0, 0, 0], (20000, 1))
    for _ in range(20):
        s = model.sweep(s, rng, clamped)
    p = np.exp(-energies(model.J, model.c, all_states(4)))
    p *= (all_states(4)[:, :2] == [1, 0]).all(axis=1) | (not clamped)
    assert_drawn_from(s, p / p.sum())


def test_sampled_phases_agree_with_the_exact_ones():
    model, rng = BoltzmannMachine.random(3, 2, 1, scale=1.0), np.random.default_rng(0)
    batch = np.tile([[1.0, 0, 1], [0, 0, 1]], (10000, 1))
    error_bar = 0.5 / np.sqrt(len(batch))  # the most that a mean of 0s and 1s can have
    for phase, exact in [
        (Clamped(20), model.statistics(batch)),
        (Free(20), model_statistics(model)),
    ]:
        for name, value in phase(model, batch, rng).items():
            assert_allclose(value, exact[name], atol=5 * error_bar, rtol=0)
