"""Transition matrices, the samplers built as matrices, and error bars."""

import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from boltzmann import kernels, markov
from boltzmann.autocorrelation import autocorrelation, autocorrelation_time, estimate_mean
from boltzmann.distributions import entropy, kl_divergence, total_variation
from oracles import all_states, normalised, seeded, seeds, weights

pytestmark = pytest.mark.filterwarnings("error")
scales = st.sampled_from([1.0, 20.0, 400.0])


def two_states(up, down):
    return np.array([[1 - up, up], [down, 1 - down]])


@pytest.mark.parametrize(("up", "down"), [(0.1, 0.3), (0.9, 0.7), (1e-4, 3e-4)])
def test_two_state_formulas(up, down):
    T, mu, pi = two_states(up, down), 1 - up - down, np.array([down, up]) / (up + down)
    assert_allclose(markov.stationary_distribution(T), pi)
    assert_allclose(markov.spectral_gap(T), 1 - abs(mu))
    assert_allclose(markov.exact_autocorrelation_time(T, [3, 5]), (1 + mu) / (1 - mu))
    assert_allclose(total_variation(markov.evolve(T, 0, 5), pi), pi[1] * abs(mu) ** np.arange(6))


def test_a_chain_that_almost_never_moves():
    T = two_states(1e-30, 3e-30)
    assert_allclose(markov.stationary_distribution(T), [0.75, 0.25])
    assert markov.is_stationary(T, [0.75, 0.25])
    assert not markov.is_stationary(T, [0.5, 0.5])
    with pytest.raises(ValueError, match="frozen"):
        markov.exact_autocorrelation_time(T, [0, 1])


def test_steps_near_the_smallest_float():
    assert_allclose(markov.stationary_distribution(two_states(0.5, 1e-320)), [0, 1], atol=1e-300)
    far_apart = np.array(
        [[1, 0, 1e-200, 0], [0, 1, 0, 1e-200], [1, 0, 0, 1e-200], [0, 1, 1e-200, 0]]
    )
    with pytest.raises(ValueError, match="frozen"):
        markov.stationary_distribution(far_apart)


@seeded
@given(seeds, st.integers(2, 7))
def test_sparse_chains_against_long_powers(seed, n):
    rng = np.random.default_rng(seed)
    T = np.eye(n)[rng.integers(n, size=n)] + (rng.random((n, n)) < 0.15)
    T /= T.sum(axis=1, keepdims=True)
    limit, lazy = (np.linalg.matrix_power(P, 2**16) for P in (T, (T + np.eye(n)) / 2))
    assert markov.converges(T) == np.allclose(limit, limit[0])
    assert markov.is_irreducible(T) == (lazy > 1e-9).all()
    if np.allclose(lazy, lazy[0]):
        assert_allclose(markov.stationary_distribution(T), lazy[0], atol=1e-9)
    else:
        with pytest.raises(ValueError, match="reducible"):
            markov.stationary_distribution(T)


@seeded
@given(seeds, scales)
def test_metropolis_hastings_is_reversible_for_any_proposal(seed, scale):
    rng = np.random.default_rng(seed)
    energy, Q = rng.normal(0, scale, 5), rng.random((5, 5)) * (rng.random((5, 5)) < 0.8) + np.eye(5)
    Q /= Q.sum(axis=1, keepdims=True)
    pi, T = normalised(weights(energy)), kernels.metropolis_hastings(energy, Q)
    offered, moves = pi[:, None] * Q, ~np.eye(5, dtype=bool)
    assert_allclose(markov.flows(T, pi)[moves], np.minimum(offered, offered.T)[moves], atol=1e-300)
    assert markov.is_reversible(T, pi)


@seeded
@given(seeds, scales)
def test_gibbs_kernels(seed, scale):
    energy, s = np.random.default_rng(seed).normal(0, scale, 8), all_states(3)
    updates = []
    for unit in range(3):
        rest_agree = np.delete(s[:, None] == s, unit, axis=2).all(axis=2)
        updates.append(normalised(weights(energy) * rest_agree.astype(int), axis=1))
        assert_allclose(kernels.gibbs_update(energy, unit), updates[-1], atol=1e-300)
    assert_allclose(kernels.random_scan(energy), np.mean(updates, axis=0), atol=1e-300)
    assert_allclose(kernels.fixed_order(energy), functools.reduce(np.dot, updates), atol=1e-300)
    assert markov.is_stationary(kernels.fixed_order(energy), normalised(weights(energy)))


def test_verdicts_survive_single_precision():
    energy = np.random.default_rng(0).normal(size=8)
    T, pi = kernels.random_scan(energy), normalised(weights(energy))
    assert markov.is_stationary(T.astype(np.float32), pi.astype(np.float32))
    assert markov.is_reversible(T.astype(np.float32), pi.astype(np.float32))


def test_a_sweep_is_not_reversible():
    pi = np.array([1, 1, 1, 3]) / 6
    T = kernels.fixed_order(-np.log(pi))
    assert_allclose(markov.flows(T, pi)[[0, 1], [1, 0]], [1 / 24, 1 / 48])
    assert not markov.is_reversible(T, pi)


def test_impossible_states_are_left_and_never_entered():
    energy = [0, 1, np.inf, np.inf]
    metropolis = kernels.metropolis_hastings(energy, kernels.flip_proposal(2))
    for T in (kernels.random_scan(energy), kernels.fixed_order(energy), metropolis):
        assert_allclose(markov.stationary_distribution(T), np.array([np.e, 1, 0, 0]) / (np.e + 1))


def test_simulated_steps_follow_the_matrix():
    T = np.array([[0.2, 0.8, 0], [0, 0.5, 0.5], [0.6, 0.1, 0.3]])
    path, counts = markov.simulate(T, 2, 30000, rng=0), np.zeros((3, 3))
    np.add.at(counts, (path[:-1], path[1:]), 1)
    visits = counts.sum(axis=1, keepdims=True)
    assert path[0] == 2
    assert (np.abs(counts - visits * T) <= 5 * np.sqrt(visits * T * (1 - T))).all()


def test_autocorrelation_is_the_direct_sum():
    f = np.random.default_rng(0).normal(size=(50, 3)).cumsum(axis=0)
    d = f - f.mean()
    direct = [(d[t:] * d[: 50 - t]).sum() / (d * d).sum() for t in range(50)]
    assert_allclose(autocorrelation(f, axis=0), direct, atol=1e-12)
    assert_allclose(autocorrelation(f.T, axis=1), direct, atol=1e-12)
    with pytest.raises(ValueError, match="which way time runs"):
        estimate_mean(f)


@pytest.mark.parametrize("flip", [0.05, 0.5, 0.8])
def test_error_bars_cover_at_their_stated_rate(flip):
    runs = np.cumsum(np.random.default_rng(0).random((400, 5000)) < flip, axis=1) % 2
    mean, stderr, tau = np.array([estimate_mean(run) for run in runs]).T
    assert abs(np.mean(np.abs(mean - 0.5) < 1.96 * stderr) - 0.95) < 4 * np.sqrt(0.95 * 0.05 / 400)
    assert_allclose(tau.mean(), (1 - flip) / flip, rtol=0.1)


def test_the_estimator_says_when_it_cannot_answer():
    noise = np.random.default_rng(0).normal(size=(2000, 2))
    for series, cause in [
        (np.ones(100), "frozen"),
        (noise.cumsum(axis=0), "too few"),
        (noise + np.array([0, 5]), "too few"),  # two chains, stuck in different modes
    ]:
        with pytest.raises(ValueError, match=cause):
            autocorrelation_time(series, axis=0)


def test_distances_with_zeros():
    p, q = [0.5, 0.5, 0], [0.25, 0.25, 0.5]
    assert_allclose(
        [entropy(p), kl_divergence(p, q), total_variation(p, q)], [*np.log([2, 2]), 0.5]
    )
    assert kl_divergence(q, p) == np.inf
