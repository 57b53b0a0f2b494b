"""The Gaussian-binary machine against quadrature and central differences."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from boltzmann.blockgibbs import run_chains
from boltzmann.learning import exact_gradient, train
from boltzmann.likelihood import log_likelihood, log_partition
from boltzmann.phases import CD, PCD, Exact
from boltzmann.rbm import GaussianRBM
from oracles import all_states, central_differences, log, normalised, seeded, seeds, weights

LINE = np.linspace(-16, 16, 161)
GRID = np.stack(np.meshgrid(LINE, LINE), axis=-1).reshape(-1, 2)


def machine(seed, scale=1.0):
    rng = np.random.default_rng(seed)
    W, a, b = (rng.uniform(-scale, scale, shape) for shape in [(2, 3), 2, 3])
    return GaussianRBM(W, a, b, rng.uniform(0.7, 1.5, 2))


def energies(m, x):
    well = ((x - m.a) ** 2 / (2 * m.sigma**2)).sum(axis=1)
    return np.array([well - m.b @ h - x @ (m.W @ h / m.sigma**2) for h in all_states(3)]).T


@seeded
@given(seeds)
def test_partition_function_is_the_integral(seed):
    model = machine(seed)
    integral = np.exp(-energies(model, GRID)).sum() * (LINE[1] - LINE[0]) ** 2
    assert_allclose(log_partition(model), np.log(integral), atol=1e-10)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1, 400])
def test_free_energy_and_conditional(scale):
    model, x = machine(0, scale), np.random.default_rng(1).normal(0, 2, (5, 2))
    E = energies(model, x)
    assert_allclose([model.energy(row, all_states(3)) for row in x], E)
    assert_allclose(model.free_energy(x), -log(weights(E).sum(axis=1)))
    assert_allclose(model.p_h_given_x(x), normalised(weights(E), 1) @ all_states(3), atol=1e-10)
    assert np.isfinite(log_likelihood(model, x)).all()


@seeded
@given(seeds)
def test_gradient(seed):
    model, x = machine(seed), np.random.default_rng(seed).normal(0, 2, (6, 2))
    gradient = exact_gradient(model, x)
    gradient["sigma"] = gradient.pop("log_sigma") / model.sigma
    for name, ours in gradient.items():
        theirs = central_differences(
            lambda v, name=name: log_likelihood(replace(model, **{name: v}), x).mean(),
            getattr(model, name),
        )
        assert_allclose(ours, theirs, atol=1e-6)


def test_gibbs_samples_have_the_right_moments():
    model = machine(3)
    p = np.exp(-energies(model, GRID)).sum(axis=1)
    x = run_chains(model, np.zeros((20000, 2)), 40, rng=0)[-1]
    for f in (lambda x: x, lambda x: x**2, lambda x: x[:, :1] * x[:, 1:]):
        error_bar = f(x).std(axis=0) / np.sqrt(len(x))
        assert (np.abs(f(x).mean(axis=0) - p @ f(GRID) / p.sum()) < 5 * error_bar).all()


@pytest.mark.parametrize("phase", [Exact, CD, PCD])
def test_width_is_learned_and_stops_at_the_floor(phase):
    x = np.c_[np.random.default_rng(0).normal(0, 0.5, 500), np.zeros(500)]
    start = GaussianRBM(np.zeros((2, 1)), [0, 0], [0], 1.0, floor=0.2)
    run = train(start, x, phase(), updates=400, rate=0.05, falling=True, frozen=["W", "a"], rng=0)
    assert_allclose(run.model.sigma, [x[:, 0].std(), 0.2], rtol=0.04)
    assert not run.model.W.any()
