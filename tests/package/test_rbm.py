"""The binary RBM against brute force, with weights from tiny to several hundred."""

import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

import boltzmann
from boltzmann import markov
from boltzmann.blockgibbs import run_chains, transition_matrix
from boltzmann.learning import exact_gradient, expected_cd_gradient
from boltzmann.likelihood import log_likelihood, log_partition, visible_distribution
from boltzmann.rbm import RBM
from oracles import (
    all_states,
    assert_drawn_from,
    energies,
    log,
    machines,
    normalised,
    seeded,
    seeds,
    weights,
)

pytestmark = pytest.mark.filterwarnings("error")  # an overflow is a failure
any_scale = machines(scales=(0.1, 1.0, 3.0, 400.0))


@seeded
@given(any_scale)
def test_energies_conditionals_and_likelihood(model):
    x, h, E = all_states(model.M), all_states(model.N), energies(model)
    w, close = weights(E), {"rtol": 1e-10, "atol": 1e-10}
    assert_allclose([model.energy(row, h) for row in x], E, **close)
    assert_allclose(model.free_energy(x), -log(w.sum(axis=1)), **close)
    assert_allclose(model.hidden_free_energy(h), -log(w.sum(axis=0)), **close)
    assert_allclose(model.p_h_given_x(x), normalised(w, axis=1) @ h, rtol=1e-9, atol=1e-300)
    assert_allclose(model.p_x_given_h(h), normalised(w, axis=0).T @ x, rtol=1e-9, atol=1e-300)
    assert_allclose(log_partition(model), log(w.sum()), **close)
    assert_allclose(log_likelihood(model, x), log(w.sum(axis=1) / w.sum()), **close)
    assert_allclose(visible_distribution(model), normalised(w).sum(axis=1), **close)


@seeded
@given(any_scale, seeds)
def test_exact_and_cd_gradients(model, seed):
    x, h, w = all_states(model.M), all_states(model.N), weights(energies(model))
    rows = np.random.default_rng(seed).integers(len(x), size=7)
    p_0, up = np.bincount(rows, minlength=len(x)) / 7, normalised(w, axis=1)
    T = up @ normalised(w, axis=0).T
    assert_allclose(transition_matrix(model), T, atol=1e-10)
    for ours, p in [
        (exact_gradient(model, x[rows]), normalised(w).sum(axis=1)),
        (expected_cd_gradient(model, x[rows], 3), p_0 @ T @ T @ T),
    ]:
        joint = (p_0 - p)[:, None] * up
        assert_allclose(ours["W"], x.T @ joint @ h, atol=1e-10)
        assert_allclose(ours["a"], joint.sum(axis=1) @ x, atol=1e-10)
        assert_allclose(ours["b"], joint.sum(axis=0) @ h, atol=1e-10)


@pytest.mark.parametrize(("M", "N"), [(10, 11), (11, 10)])
def test_sums_of_many_blocks_match_autograd(M, N):
    import torch

    model = RBM.random(M, N, 0, scale=0.7)
    data = np.random.default_rng(1).integers(2, size=(9, M))
    W, a, b = (torch.tensor(v, requires_grad=True) for v in (model.W, model.a, model.b))
    x, h = (torch.tensor(all_states(n), dtype=torch.float64) for n in (M, N))
    log_w = ((x @ a)[:, None] + h @ b + x @ W @ h.T).logsumexp(1)
    (log_w[data @ 2 ** np.arange(M)[::-1]].mean() - log_w.logsumexp(0)).backward()
    assert_allclose(log_partition(model), log_w.logsumexp(0).item(), atol=1e-10)
    for ours, theirs in zip(exact_gradient(model, data).values(), (W, a, b), strict=True):
        assert_allclose(ours, theirs.grad.numpy(), atol=1e-10)


@seeded
@given(machines())
def test_visible_chain_is_reversible_with_eigenvalues_in_the_unit_interval(model):
    T = transition_matrix(model)
    assert markov.is_reversible(T, normalised(weights(energies(model))).sum(axis=1))
    eigenvalues = np.linalg.eigvals(T)
    assert_allclose(eigenvalues, np.clip(eigenvalues.real, 0, 1), atol=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_block_gibbs_has_the_right_distribution_early_and_late(seed):
    model = RBM.random(4, 3, seed, scale=1.0)
    w = weights(energies(model))
    path = run_chains(model, np.zeros((10000, 4)), 40, seed)
    assert_drawn_from(path[0], normalised(w, axis=1)[0] @ normalised(w, axis=0).T)
    assert_drawn_from(path[-1], normalised(w).sum(axis=1))
    with pytest.raises(AssertionError):  # the test can tell a wrong sampler
        assert_drawn_from(path[-1], normalised(weights(0.7 * energies(model))).sum(axis=1))


@pytest.mark.parametrize(("M", "N"), [(3, 5), (5, 3)])
def test_a_stack_answers_as_its_machines_do(M, N):
    singles = [RBM.random(M, N, seed, scale=1.0) for seed in range(4)]
    stack, x = RBM.stack(singles), all_states(M)[[1, 2, 2, 5]]  # as many rows as machines
    for f in (log_partition, visible_distribution, lambda m: log_likelihood(m, x)):
        assert_allclose(f(stack), [f(m) for m in singles])
    for f in (log_likelihood, RBM.p_h_given_x, lambda m, row: m.p_x_given_h(np.ones(N))):
        assert_allclose(f(stack, x[0])[:, 0], [f(m, x[0]) for m in singles])  # a single row
    for moved, single in zip(stack.moved(exact_gradient(stack, x)).unstack(), singles, strict=True):
        expected = single.moved(exact_gradient(single, x))
        assert_allclose(energies(moved), energies(expected), atol=1e-12)


def test_tempering_scales_the_energy():
    model = RBM.random(3, 2, 0, scale=1.0)
    assert_allclose(energies(model.tempered(0.3)), 0.3 * energies(model))
    assert_allclose(energies(model.tempered([1, 0.3]).unstack()[1]), 0.3 * energies(model))


def test_base_rates_stay_finite_on_constant_columns():
    model = RBM.from_base_rates([[0, 1, 1], [0, 1, 0]], 2, scale=0)
    assert_allclose(visible_distribution(model) @ all_states(3), [1 / 4, 3 / 4, 1 / 2])


def test_importing_the_machine_loads_no_heavy_library():
    program = "import sys, boltzmann.rbm; print({'torch', 'matplotlib'} & set(sys.modules))"
    folder = Path(boltzmann.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True)
    assert output.strip() == "set()"


def test_a_large_table_of_bytes_is_scored_without_a_copy_in_floats():
    model = RBM.random(200, 3, 0)
    x = np.random.default_rng(0).integers(2, size=(20_000, 200), dtype=np.uint8)
    tracemalloc.start()
    found = log_likelihood(model, x, log_z=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes
    assert_allclose(found, -model.free_energy(x))
