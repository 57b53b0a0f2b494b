"""Every trainer gives a model that is no worse than its start, or raises `Diverged`."""

import pickle
from contextlib import nullcontext
from functools import cache
from itertools import product

import numpy as np
import pytest

from boltzmann import dbn, deep, fast, phases, pretrained
from boltzmann._core import meanfield
from boltzmann.beliefnet import SigmoidBeliefNet
from boltzmann.datasets import bars_and_stripes, mnist
from boltzmann.dbn import DBN
from boltzmann.general import BoltzmannMachine
from boltzmann.learning import Adam, Diverged, train
from boltzmann.learning.divergence import check_machine
from boltzmann.likelihood import log_likelihood
from boltzmann.phases import CD, PCD, Clamped, Exact, Free, Tempered
from boltzmann.rbm import RBM, GaussianRBM
from boltzmann.wakesleep import HelmholtzMachine, train_exactly, wake_sleep

pytestmark = pytest.mark.filterwarnings("error")
BARS, SMALL = bars_and_stripes(3), bars_and_stripes(2)
NARROW = 0.05 * np.random.default_rng(0).normal(size=(100, 2))
QUIET = {"progress": False, "device": "cpu"}


def gaussian(M, N, seed):
    W = np.random.default_rng(seed).normal(0, 0.01, (M, N))
    return GaussianRBM(W, np.zeros(M), np.zeros(N), 1.0)


def stack(seed):
    return DBN.stack([RBM.random(9, 6, seed, scale=1), RBM.random(6, 5, seed)])


@cache
def good():
    return train(RBM.random(9, 8, 0), BARS, Exact(), updates=500, rate=0.1, optimiser=Adam()).model


def by_train(negative, **fixed):
    return lambda start, x, rate, seed, **more: (
        train(start, x, negative, updates=60, rate=rate, rng=seed, **fixed, **more).model
    )


def by(trainer):
    return lambda start, x, rate, seed, **more: (
        trainer(start, x, updates=60, rate=rate, rng=seed, **more).model
    )


def by_fit(start, x, rate, seed, **more):
    return fast.fit(x, start.N, start=start, epochs=60, rate=rate, seed=seed, **QUIET, **more)


def by_up_down(start, x, rate, seed, **more):
    return deep.up_down(start, x, epochs=60, rate=rate, lower_rate=rate, seed=seed, **QUIET, **more)


def belief_net(seed):
    return SigmoidBeliefNet.random([9, 4, 2], seed)


# For each: the start, the data, the trainer, and the exact score.
TRAINERS = {
    "binary": (lambda s: RBM.random(9, 8, s), BARS, by_train(CD()), log_likelihood),
    "Gaussian": (lambda s: gaussian(2, 4, s), NARROW, by_train(CD()), log_likelihood),
    "general": (
        lambda s: BoltzmannMachine.random(4, 2, s),
        SMALL,
        by_train(Free(1), positive=Clamped(1)),
        log_likelihood,
    ),
    "belief net": (belief_net, BARS, by(train_exactly), log_likelihood),
    "wake-sleep": (
        lambda s: HelmholtzMachine.around(belief_net(s), s),
        BARS,
        by(wake_sleep),
        log_likelihood,
    ),
    "top": (stack, BARS, by_train(Exact()), dbn.bound),
    "fit": (lambda s: RBM.random(9, 8, s), BARS, by_fit, log_likelihood),
    "up-down": (stack, BARS, by_up_down, log_likelihood),
}


@pytest.mark.parametrize("name", TRAINERS)
def test_a_run_at_any_rate_is_no_worse_than_its_start_or_is_refused(name):
    (make, x, run, score), refused = TRAINERS[name], set()
    for rate, seed in product([0.002, 0.1, 3, 50, 1e4, 1e30], range(2)):
        start = make(seed)
        try:
            end = run(start, x, rate, seed)
        except Diverged as error:
            assert "Lower" in str(error)
            refused.add(rate)
        else:
            assert score(end, x).mean() > score(start, x).mean() - 0.3
    assert {1e4, 1e30} <= refused and 0.002 not in refused


@pytest.mark.parametrize("name", ["binary", "general", "belief net", "wake-sleep", "top"])
def test_the_worse_model_can_be_had_as_the_error_says(name):
    make, x, run, score = TRAINERS[name]
    with pytest.raises(fast.Diverged, match="check=False") as refusal:
        run(make(0), x, 50, 0)
    worse = score(run(make(0), x, 50, 0, check=False), x)
    assert np.array_equal(worse, score(refusal.value.run.model, x))
    assert worse.mean() < score(make(0), x).mean()


@pytest.mark.parametrize("hidden", [12, 40])
def test_a_gaussian_machine_on_grey_digits_is_refused_until_the_rate_is_lowered(hidden):
    x, y = mnist("test", "grey")
    x, start = x[y == 0], gaussian(784, hidden, 0)
    settings = {"updates": 300, "batch_size": 64, "rng": 0}
    with pytest.raises(Diverged, match="Lower the rate"):
        train(start, x, CD(), rate=0.1, **settings)
    end = train(start, x, CD(), rate=0.001, **settings).model
    assert end.sigma.max() < 1
    assert hidden > 12 or log_likelihood(end, x).mean() > log_likelihood(start, x).mean() + 100


def test_so_is_one_that_starts_at_the_mean_and_goes_wrong_only_late():
    x, y = mnist("train", "grey")
    x, W = x[y == 0], gaussian(784, 12, 0).W
    start = GaussianRBM(W, x.mean(axis=0), np.zeros(12), 1.0)
    settings = {"updates": 1000, "batch_size": 64, "rng": 0}
    with pytest.raises(Diverged, match="Lower the rate"):
        train(start, x, CD(), rate=0.01, **settings)
    end = train(start, x, CD(), rate=0.001, **settings).model
    assert log_likelihood(end, x[:500]).mean() > log_likelihood(start, x[:500]).mean() + 100


@pytest.mark.parametrize("seed", range(5))
def test_a_run_that_gains_and_then_loses_it_all_is_refused(seed):
    """The widths shrink until the step is too long for them, and then blow up, again and again."""
    run = train(gaussian(2, 4, seed), NARROW, CD(), updates=500, rate=0.1, check=False, rng=seed)
    L = [log_likelihood(model, NARROW).mean() for model in run.models]
    kept = (L[-1] - L[0]) / (max(L) - L[0])
    with pytest.raises(Diverged) if kept < 0.5 else nullcontext():
        train(gaussian(2, 4, seed), NARROW, CD(), updates=500, rate=0.1, rng=seed)
    end = train(gaussian(2, 4, seed), NARROW, CD(), updates=2500, rate=0.002, rng=seed).model
    assert log_likelihood(end, NARROW).mean() > 3


def test_a_loss_of_the_whole_gain_is_seen_though_the_end_is_as_good_as_the_start():
    start = RBM.random(9, 8, 0)
    check_machine([start, start, start], BARS, "")
    with pytest.raises(Diverged):
        check_machine([start, good(), start], BARS, "")


def test_a_net_that_learns_its_labels_is_not_refused_for_the_shares_of_its_clusters():
    rng, labels = np.random.default_rng(2), np.arange(200) < 10
    x = (rng.random((2, 100)) < 0.5)[1 * labels] ^ (rng.random((200, 100)) < 0.01)
    assert np.array_equal(deep.greedy(x, [16, 32], labels, epochs=500, **QUIET).classify(x), labels)


def test_an_overflow_is_divergence_and_keeps_the_last_finite_machine():
    with pytest.raises(Diverged, match="overflowed") as refusal:
        train(gaussian(2, 4, 0), 30 * NARROW, CD(), updates=50, rate=1e4, rng=0, check=False)
    assert refusal.value.run.updates[-1] < 50


@pytest.mark.parametrize(
    ("start", "negative", "positive"),
    [
        (RBM.random(30, 30, 0), CD(), phases.data_statistics),
        (BoltzmannMachine.random(30, 25, 0), Free(1), Clamped(1)),
    ],
)
def test_a_machine_too_large_to_sum_over_is_judged_too(start, negative, positive):
    x, settings = np.tile(BARS[:, :6], 5), {"updates": 50, "positive": positive, "rng": 0}
    train(start, x, negative, rate=0.02, **settings)
    with pytest.raises(Diverged):
        train(start, x, negative, rate=20, **settings)


def test_wide_nets_are_judged_by_their_bound():
    machine = HelmholtzMachine.around(SigmoidBeliefNet.random([9, 30, 20], 0), 0)
    wake_sleep(machine, BARS, updates=50, rate=0.1, rng=0)
    with pytest.raises(Diverged):
        wake_sleep(machine, BARS, updates=50, rate=50, rng=0)


def test_one_failure_in_a_stack_is_named():
    def long_for_one(gradient):
        return {name: np.reshape([1, 500, 1], (3, 1, 1)) * g for name, g in gradient.items()}

    start = RBM.stack([RBM.random(9, 8, seed) for seed in range(3)])
    with pytest.raises(Diverged, match="machine 1 of the stack"):
        train(start, BARS, CD(), updates=50, rate=0.1, optimiser=long_for_one, rng=0)


@pytest.mark.parametrize("seed", range(5))
def test_a_healthy_run_from_a_good_machine_is_not_refused(seed):
    ends = [
        train(good(), BARS, CD(k), updates=200, rate=rate, rng=seed).model
        for k, rate in product([1, 10], [0.05, 0.5])
    ]
    ends.append(fast.fit(BARS, 8, start=good(), epochs=200, rate=0.02, seed=seed, **QUIET))
    assert min(log_likelihood(m, BARS).mean() for m in ends) < log_likelihood(good(), BARS).mean()


def test_a_collapse_from_a_good_machine_is_refused():
    with pytest.raises(Diverged):
        train(RBM.stack([good()] * 5), BARS, PCD(), updates=500, rate=1, rng=0)


def test_the_books_trained_models_can_be_trained_on():
    x, y = (part[:500] for part in mnist("train", "sampled"))
    train(pretrained.rbm(), x, CD(), updates=5, rate=0.01, batch_size=100, rng=0)
    fast.fit(x, 500, start=pretrained.rbm(), epochs=2, rate=0.01, **QUIET)
    deep.up_down(pretrained.dbn(), x[y < 2], y[y < 2], epochs=1, rate=0.01, **QUIET)


def test_what_weight_decay_costs_is_not_divergence():
    settings = {"epochs": 300, "rate": 0.03, "weight_decay": 0.2, "persistent": False}
    end = fast.fit(BARS, 8, start=good(), **settings, **QUIET)
    assert log_likelihood(end, BARS).mean() < log_likelihood(good(), BARS).mean() - 1


@pytest.mark.parametrize("which", ["positive", "negative"])
def test_a_phase_of_ones_own_is_checked_only_on_request(which):
    def nothing(model, batch, rng):
        return dict.fromkeys("Wab", 0)

    settings = {"negative": Exact(), which: nothing, "updates": 50, "rate": 1}
    end = train(good(), BARS, **settings).model
    assert log_likelihood(end, BARS).mean() < log_likelihood(good(), BARS).mean() - 2
    with pytest.raises(Diverged):
        train(good(), BARS, check=True, **settings)


def test_fit_refuses_a_machine_whose_chains_lost_a_cluster():
    """Its conditionals are good, so the pseudo-likelihood cannot tell."""
    rng = np.random.default_rng(2)
    x = (rng.random((2, 100)) < 0.5)[rng.choice(2, 1000, p=[0.95, 0.05])]
    x = x ^ (rng.random(x.shape) < 0.01)
    with pytest.raises(Diverged, match="Tempered") as refusal:
        fast.fit(x, 12, persistent=False, epochs=100, **QUIET)
    independent = log_likelihood(RBM.from_base_rates(x, 1, scale=0), x).mean()
    assert log_likelihood(refusal.value.model, x).mean() < independent - 1
    start = RBM.from_base_rates(x, 12, 0)
    settings = {"updates": 1000, "rate": 0.05, "falling": True, "batch_size": 50, "rng": 0}
    mended = train(start, x, Tempered(), **settings).model
    assert log_likelihood(mended, x).mean() > independent


@pytest.mark.parametrize(
    ("labels", "sign"), [(np.arange(14) % 2, "of the labels fell"), (None, "of the data fell")]
)
def test_a_deep_net_that_ends_worse_is_refused_though_its_weights_are_modest(labels, sign):
    net = deep.greedy(BARS, [10, 24], labels, epochs=5, **QUIET)
    with pytest.raises(Diverged, match=sign):
        deep.up_down(net, BARS, labels, rate=30, lower_rate=0, epochs=5, **QUIET)


@pytest.mark.parametrize("scale", [0.02, 0.5, 5])
@pytest.mark.parametrize("seed", range(3))
def test_the_mean_field_score_is_close_to_the_exact_one(monkeypatch, scale, seed):
    rbm = RBM.random(9, 7, seed, scale)
    machines = (
        rbm,
        GaussianRBM(rbm.W, rbm.a, rbm.b, 0.8),
        BoltzmannMachine.random(9, 0, seed, scale),
    )
    monkeypatch.setattr(meanfield, "EXACT", 0)
    for machine in machines:
        gap = machine.rough_log_likelihood(BARS) - log_likelihood(machine, BARS).mean()
        assert -1e-9 < gap < (0.01 if scale < 0.1 else 1.5)


def test_the_error_crosses_between_processes():
    with pytest.raises(Diverged) as refusal:
        train(good(), BARS, CD(), updates=20, rate=50, rng=0)
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert str(copy) == str(refusal.value) and copy.run.updates[-1] == 20
