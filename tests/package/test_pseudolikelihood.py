import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boltzmann.enumeration import states
from boltzmann.likelihood import log_likelihood, pseudo_log_likelihood
from boltzmann.rbm import RBM, GaussianRBM


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 9), st.integers(1, 6), st.sampled_from([0.1, 2, 500]), st.integers(0, 99))
def test_it_is_the_sum_of_the_conditionals_of_the_joint_table(M, N, scale, seed):
    model, x = RBM.random(M, N, seed, scale), states(M)
    log_f = np.logaddexp.reduce([-model.energy(x, h) for h in states(N)]).reshape((2,) * M)
    expected = sum(log_f - np.logaddexp.reduce(log_f, axis=i, keepdims=True) for i in range(M))
    assert np.allclose(pseudo_log_likelihood(model, x), expected.ravel(), rtol=1e-10, atol=1e-9)


def test_for_independent_units_it_is_the_likelihood():
    x = np.random.default_rng(0).random((20, 300)) < 0.2
    model = RBM.from_base_rates(x, 2, scale=0)
    assert np.allclose(pseudo_log_likelihood(model, x), log_likelihood(model, x))


def test_single_rows_lists_and_stacks():
    machines, x = [RBM.random(3, 2, seed, 1) for seed in range(2)], states(3)
    each = np.array([pseudo_log_likelihood(machine, x) for machine in machines])
    assert pseudo_log_likelihood(machines[0], [1, 0, 1]) == pytest.approx(each[0, 5])
    assert np.allclose(pseudo_log_likelihood(RBM.stack(machines), x), each)


def test_bad_input_is_named():
    model = RBM.random(2, 2, 0)
    with pytest.raises(ValueError, match="only 0 and 1"):
        pseudo_log_likelihood(model, [0.5, 1])
    with pytest.raises(ValueError, match="2 columns"):
        pseudo_log_likelihood(model, [0, 1, 1])
    with pytest.raises(ValueError, match="binary RBM"):
        pseudo_log_likelihood(GaussianRBM(model.W, model.a, model.b, 1), [0, 1])


def test_many_rows_give_what_each_gives_alone(monkeypatch):
    monkeypatch.setattr("boltzmann._core.blocks.BLOCK", 1000)
    machines, x = [RBM.random(10, 4, seed, 1) for seed in range(2)], states(10)[:700]
    for score in pseudo_log_likelihood, log_likelihood:
        alone = [[score(machine, row) for row in x[::77]] for machine in machines]
        assert np.allclose(score(machines[0], x)[::77], alone[0])
        assert np.allclose(score(RBM.stack(machines), x)[:, ::77], alone)
