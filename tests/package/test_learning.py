"""The negative phases against their exact averages, and the training loop."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from boltzmann import learning
from boltzmann.datasets import bars_and_stripes
from boltzmann.learning import Adam, exact_gradient, flatten, train
from boltzmann.likelihood import log_likelihood
from boltzmann.phases import CD, PCD, Exact, Tempered, tempering_step
from boltzmann.rbm import RBM
from oracles import assert_drawn_from, energies, normalised, weights

MODEL = RBM.random(4, 3, 2, scale=1.5)
DATA = bars_and_stripes(2)
BATCH = np.tile(DATA, (4000, 1))
ERROR_BAR = 0.5 / np.sqrt(len(BATCH))  # the most that a mean of values in [0, 1] can have


def sampled_gradient(phase, rng):
    return flatten(learning.difference(MODEL.statistics(BATCH), phase(MODEL, BATCH, rng)))


@pytest.mark.parametrize(
    ("phase", "sweeps"), [(CD(1), [1, 1, 1]), (CD(3), [3]), (PCD(1), [1, 2, 3])]
)
def test_cd_restarts_its_chains_and_pcd_keeps_them(phase, sweeps):
    rng = np.random.default_rng(0)
    expected = [flatten(learning.expected_cd_gradient(MODEL, DATA, k)) for k in (1, 2, 3)]
    assert np.abs(expected[0] - expected[2]).max() > 10 * ERROR_BAR
    for k in sweeps:
        assert_allclose(sampled_gradient(phase, rng), expected[k - 1], atol=5 * ERROR_BAR, rtol=0)


def test_tempered_phase_reaches_the_exact_gradient():
    ours = sampled_gradient(Tempered([1, 0.5, 0], k=30), np.random.default_rng(0))
    assert_allclose(ours, flatten(exact_gradient(MODEL, DATA)), atol=5 * ERROR_BAR, rtol=0)


def test_tempering_samples_every_rung_where_gibbs_is_stuck():
    W, betas, rng = np.full((3, 3), 9.0), [1, 0.6, 0.35, 0.2, 0], np.random.default_rng(0)
    model = RBM(W, -W.sum(axis=1) / 2 + 0.3, -W.sum(axis=0) / 2)
    x = np.zeros((5, 3000, 3))
    for _ in range(200):
        x = tempering_step(model.tempered(betas), x, rng)
    for beta, samples in zip(betas, x, strict=True):
        assert_drawn_from(samples, normalised(weights(beta * energies(model))).sum(axis=1))


def test_the_loop_takes_the_stated_steps():
    expected = MODEL
    for size in (0.4, 0.3, 0.2, 0.1):
        expected = expected.moved({k: size * g for k, g in exact_gradient(expected, DATA).items()})
    run = train(MODEL, DATA, Exact(), updates=4, rate=0.4, falling=True, snapshots=2)
    assert (run.updates, len(run.models), run.models[0]) == ([0, 2, 4], 3, MODEL)
    assert_allclose(energies(run.model), energies(expected), atol=1e-12)


def test_adam_matches_pytorch():
    import torch

    theta, ours, adam = torch.zeros(5, dtype=torch.float64), np.zeros(5), Adam()
    optimiser = torch.optim.Adam([theta], lr=1, maximize=True)
    for g in np.random.default_rng(0).normal(size=(20, 5)):
        theta.grad = torch.tensor(g)
        optimiser.step()
        ours += adam({"W": g})["W"]
    assert_allclose(ours, theta.numpy())


@pytest.mark.parametrize("phase", [Exact, CD, PCD, Tempered])
def test_every_phase_learns_and_repeats_from_its_seed(phase):
    data = np.tile([[1, 1, 0, 0], [0, 0, 1, 1]], (10, 1))
    settings = {"updates": 1000, "rate": 0.1, "falling": True, "batch_size": 7, "rng": 5}
    start, used_twice = RBM.random(4, 3, 0), phase()
    first, second = (train(start, data, used_twice, **settings).model for _ in range(2))
    assert_array_equal(first.W, second.W)
    assert log_likelihood(first, data).mean() > -1.3  # independent units get −2.77


def test_a_run_can_go_on_from_where_it_ended():
    whole = train(MODEL, DATA[0], PCD(), updates=20, rate=0.1, rng=3)
    rng = np.random.default_rng(3)
    half = train(MODEL, DATA[0], PCD(), updates=10, rate=0.1, rng=rng)
    rest = train(half.model, DATA[0], half.negative, updates=10, rate=0.1, rng=rng)
    assert_array_equal(rest.model.W, whole.model.W)


def test_batches_that_do_not_divide_the_data_lose_no_row():
    batches = learning.minibatches(np.arange(10)[:, None], 4, np.random.default_rng(0))
    passes = np.concatenate([next(batches) for _ in range(5)]).reshape(2, 10)
    assert_array_equal(np.sort(passes), [range(10)] * 2)
