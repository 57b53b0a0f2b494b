"""The matrix-product route to exact sums, against the formulas, at ordinary and wild weights."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from boltzmann import likelihood
from boltzmann._core.softplus_sums import softplus_sums
from boltzmann.enumeration import states
from boltzmann.likelihood import log_partition
from boltzmann.phases import model_statistics
from boltzmann.pseudolikelihood import rise_on_flipping
from boltzmann.rbm import RBM

pytestmark = pytest.mark.filterwarnings("error")  # an overflow is a failure
seeded = settings(max_examples=40, deadline=None, derandomize=True)
SCALES = st.sampled_from([1e-9, 0.1, 3, 30, 1000, 1e12])
CLOSE = {"rtol": 1e-12, "atol": 1e-12}


def formula(A, B):
    return np.logaddexp(0, A[:, None] + B).sum(-1)


@seeded
@given(st.integers(1, 230), st.integers(1, 230), st.integers(1, 150), SCALES, st.booleans())
def test_it_is_the_plain_sum(S, T, K, scale, mixed):
    rng = np.random.default_rng(S)
    sizes = scale ** rng.random(K) if mixed else scale
    A, B = rng.normal(size=(S, K)) * sizes, rng.normal(size=(T, K)) * sizes
    assert_allclose(softplus_sums(A, B), formula(A, B), **CLOSE)


@pytest.mark.parametrize("a", [-2000, -740, -240, 0, 1, 49, 99.3, 99.4, 240, 2000])
@pytest.mark.parametrize("b", [-2000, -99, 0, 50, 99, 750])
def test_every_factor_may_be_as_large_or_small_as_the_guard_allows(a, b):
    A, B = np.full((40, 800), float(a)), np.full((40, 800), float(b))
    assert_allclose(softplus_sums(A, B), 800 * np.logaddexp(0, a + b), **CLOSE)


@seeded
@given(st.integers(10, 13), st.integers(10, 30), SCALES, st.booleans())
def test_log_z_is_the_sum_over_either_layer(small, other, scale, swap):
    model = RBM.random(small, other, small, scale)
    expected = np.logaddexp.reduce(-model.free_energy(states(small)))
    found = log_partition(RBM(model.W.T, model.b, model.a) if swap else model)
    assert_allclose(found, expected, **CLOSE)


def test_a_sum_of_several_blocks_against_a_machine_of_separate_pairs():
    w, a, b = np.random.default_rng(0).normal(size=(3, 22))
    expected = np.log(1 + np.exp(a) + np.exp(b) + np.exp(a + b + w)).sum()
    assert_allclose(log_partition(RBM(np.diag(w), a, b)), expected, **CLOSE)


@pytest.mark.parametrize("kept", [True, False])
def test_the_model_averages_of_a_stack_whether_or_not_f_is_kept(kept, monkeypatch):
    if not kept:
        monkeypatch.setattr(likelihood, "MAX_TABLE_UNITS", 4)
        monkeypatch.setattr("boltzmann._core.softplus_sums.HALF", 5)
    machines, x = [RBM.random(13, 12, seed, 1) for seed in range(2)], states(13)
    found = model_statistics(RBM.stack(machines))
    for i, model in enumerate(machines):
        weight = np.exp(-model.free_energy(x))
        for name, expected in model.statistics(x, weight / weight.sum()).items():
            assert_allclose(found[name][i].squeeze(), expected, **CLOSE)


@pytest.mark.parametrize("scale", [0.1, 3, 40, 1000])
def test_the_rise_is_that_of_flipping_each_unit(scale):
    model = RBM.random(50, 70, 0, scale)
    x = np.random.default_rng(0).random((60, 50)) < 0.3
    flipped = model.free_energy(x[:, None] ^ np.eye(50, dtype=bool))
    expected = flipped - model.free_energy(x)[:, None]
    assert_allclose(rise_on_flipping(model, x.astype(float)), expected, atol=1e-10 * scale)
