"""Annealed importance sampling against exact sums."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boltzmann import pretrained
from boltzmann.ais import DegenerateWeights, estimate_log_partition, reverse_log_partition
from boltzmann.blockgibbs import transition_matrix
from boltzmann.datasets import mnist
from boltzmann.enumeration import states
from boltzmann.likelihood import log_partition, visible_distribution
from boltzmann.rbm import RBM, GaussianRBM
from test_fast import DEVICES

DATA = np.array([[1, 0, 0, 1], [1, 1, 0, 0], [1, 0, 0, 0]])
MODEL = RBM.random(4, 3, 0, scale=1.5)


@pytest.mark.parametrize("device", DEVICES)
@settings(max_examples=10, deadline=None, derandomize=True)
@given(N=st.integers(1, 6), seed=st.integers(0, 99), temperatures=st.sampled_from([3, 10, 50]))
def test_z_is_unbiased_however_few_the_temperatures(device, N, seed, temperatures):
    model = RBM.random(4, N, seed, scale=0.7)
    found = estimate_log_partition(
        model, DATA, temperatures=temperatures, chains=5000, rng=seed, device=device
    )
    assert abs(found.log_z - log_partition(model)) < 4 * found.stderr < 0.2


def test_the_error_bar_is_the_spread_between_runs():
    runs = [estimate_log_partition(MODEL, DATA, temperatures=20, rng=seed) for seed in range(150)]
    z = [(run.log_z - log_partition(MODEL)) / run.stderr for run in runs]
    assert 0.8 < np.std(z) < 1.25


@pytest.mark.parametrize("device", DEVICES)
def test_reverse_weights_are_unbiased_for_the_annealed_sampler(device):
    base, row = RBM.from_base_rates(DATA, 3, scale=0), 9
    p = visible_distribution(base)
    for beta in (0.5, 1):
        a = (1 - beta) * base.a + beta * MODEL.a
        p = p @ transition_matrix(RBM(beta * MODEL.W, a, beta * MODEL.b))
    x = np.tile(states(4)[row], (100_000, 1))
    found = reverse_log_partition(MODEL, DATA, x, temperatures=3, rng=0, device=device)
    w = np.exp(-MODEL.free_energy(x) - found.log_weights)
    error = 4 * w.std() / np.sqrt(len(w))
    assert abs(w.mean() - p[row]) < error < abs(p[row] - visible_distribution(MODEL)[row])
    assert -MODEL.free_energy(x[0]) - found.log_z < np.log(p[row])


@pytest.mark.slow
def test_ais_is_within_a_fifth_of_a_nat_at_784_by_20():
    stored = pretrained.results("audit")
    model, x = RBM(stored["W"], stored["a"], stored["b"]), mnist("test")[0]
    exact = log_partition(model)
    assert model.W.shape == (784, 20) and exact == pytest.approx(stored["log_z"], abs=1e-8)
    assert abs(estimate_log_partition(model, x, chains=200, rng=0).log_z - exact) < 0.2
    assert -0.15 < reverse_log_partition(model, x, x[:100], rng=0).log_z - exact < 0.65


def test_degenerate_weights_give_a_warning():
    with pytest.warns(DegenerateWeights, match="more temperatures"):
        found = estimate_log_partition(RBM.random(60, 12, 0, 2), np.eye(60), temperatures=3, rng=0)
    assert found.degenerate and found.effective_chains < 3 and found.stderr == np.inf


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("chains", [3, 100])
def test_independent_units_are_exact_and_give_no_warning(chains):
    model = RBM.from_base_rates(DATA, 3, scale=0)
    found = estimate_log_partition(model, DATA, temperatures=5, chains=chains)
    assert found.log_z == pytest.approx(log_partition(model), abs=1e-6)
    assert found.effective_chains == pytest.approx(chains)


def test_weights_of_several_hundred_are_handled():
    model = RBM(np.full((4, 2), 300.0), np.zeros(4), np.zeros(2))
    found = estimate_log_partition(model, DATA, rng=0)
    assert abs(found.log_z - log_partition(model)) < 4 * found.stderr < 0.5


def test_the_seed_decides_the_estimate():
    runs = [estimate_log_partition(MODEL, DATA, temperatures=30, rng=s).log_z for s in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"data": DATA.T}, "4 columns"),
        ({"temperatures": 1}, "temperatures"),
        ({"temperatures": [0, 0.5, 1]}, "temperatures"),
        ({"chains": 1}, "chains"),
        ({"model": RBM.stack([MODEL, MODEL])}, "one binary RBM"),
        ({"model": GaussianRBM(MODEL.W, MODEL.a, MODEL.b, 1)}, "one binary RBM"),
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        estimate_log_partition(**{"model": MODEL, "data": DATA} | options)
