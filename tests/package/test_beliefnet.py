"""Sigmoid belief nets against the same nets written as tables, and against differences."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from boltzmann import beliefnet, log_likelihood
from boltzmann.bayesnet import binary_table
from boltzmann.beliefnet import SigmoidBeliefNet
from boltzmann.blockgibbs import conditional_tables
from boltzmann.distributions import total_variation
from boltzmann.enumeration import states
from boltzmann.learning import Adam
from boltzmann.rbm import RBM
from boltzmann.wakesleep import HelmholtzMachine, train_exactly, wake_sleep
from networks import brute_force
from oracles import assert_drawn_from, seeded, seeds
from source_tree import SUPPORT

pytestmark = pytest.mark.filterwarnings("error")
sizes = st.lists(st.integers(1, 3), min_size=2, max_size=3)
NET = SigmoidBeliefNet.random([3, 2, 2], 0, scale=1.5)


def joint(net):
    """p(x, h) by multiplying the entries of full tables: (2^M, 2^N)."""
    nodes = {}
    for l, bias in enumerate(net.b):
        above = net.sizes[l + 1] if l < len(net.W) else 0
        for i, c in enumerate(bias):
            z = c + (np.tensordot(net.W[l][i], np.indices([2] * above), 1) if above else 0)
            nodes[l, i] = ([(l + 1, j) for j in range(above)], binary_table(1 / (1 + np.exp(-z))))
    return brute_force(nodes).reshape(2**net.M, -1)


def slope(score, net, name, index, size=1e-5):
    """The central difference of `score(net)` along one parameter."""
    step = {k: np.zeros_like(v) for k, v in net.delta_rule(net.sample(1, 0)).items()}
    step[name][index] = size
    return (score(net.moved(step)) - score(net.moved({k: -v for k, v in step.items()}))) / size / 2


@seeded
@given(sizes, seeds)
def test_likelihood_and_posteriors_match_brute_force(sizes, seed):
    net, x = SigmoidBeliefNet.random(sizes, seed, scale=1.5), states(sizes[0])
    p = joint(net)
    posterior = p / p.sum(axis=1, keepdims=True)
    assert_allclose(np.exp(log_likelihood(net, x)), p.sum(axis=1), rtol=1e-7)
    assert_allclose(beliefnet.posterior(net, x), posterior, rtol=1e-7)
    first = posterior.reshape(len(x), 2 ** sizes[1], -1).sum(axis=2)
    assert_allclose(beliefnet.first_layer_posterior(net, x), first, rtol=1e-7)


@seeded
@given(sizes, seeds)
def test_the_delta_rule_under_the_posterior_is_the_gradient(sizes, seed):
    net = SigmoidBeliefNet.random(sizes, seed, scale=1.5)
    x = np.random.default_rng(seed).integers(2, size=(5, net.M))
    for name, part in SigmoidBeliefNet.gradient(net, x).items():
        for index in np.ndindex(part.shape):
            expected = slope(lambda net: log_likelihood(net, x).mean(), net, name, index)
            assert part[index] == pytest.approx(expected, abs=1e-7)


def test_ancestral_samples_follow_the_joint_distribution():
    net = SigmoidBeliefNet.random([2, 2, 1], 1, scale=1)
    assert_drawn_from(np.hstack(net.sample(50_000, 0)), joint(net).ravel())


def test_drawing_a_block_of_rows_at_a_time_changes_no_sample(monkeypatch):
    net = SigmoidBeliefNet.random([5, 4, 3], 0, scale=1)
    whole = net.sample(1000, 0)
    monkeypatch.setattr("boltzmann._core.blocks.BLOCK", 1)
    assert all(map(np.array_equal, net.sample(1000, 0), whole))


def test_huge_weights_give_finite_right_answers():
    net, x = SigmoidBeliefNet.random([3, 3, 2], 0, scale=500), states(3)
    log_p = log_likelihood(net, x)
    assert np.isfinite(log_p).all() and np.exp(log_p).sum() == pytest.approx(1)
    assert all(np.isfinite(part).all() for part in SigmoidBeliefNet.gradient(net, x).values())


def test_many_rows_give_the_same_as_few():
    x, many = states(3), np.tile(states(3), (300, 1))
    assert_allclose(log_likelihood(NET, many)[-8:], log_likelihood(NET, x))
    for name, part in SigmoidBeliefNet.gradient(NET, many).items():
        assert_allclose(part, SigmoidBeliefNet.gradient(NET, x)[name])


def test_the_tied_net_tends_to_the_rbm():
    known = json.loads((SUPPORT / "reference.json").read_text("utf-8"))["rbm"]
    rbm, x = RBM(known["W"], known["a"], known["b"]), states(4)
    nets = [SigmoidBeliefNet.unrolled(rbm, pairs) for pairs in (1, 2, 5, 10, 40)]
    p = [np.exp(log_likelihood(net, x)) for net in nets]
    distance = total_variation(p, known["p_visible_all_states"])
    assert_allclose(distance, [0.060, 0.017, 0.0013, 1.7e-5, 0], rtol=0.03, atol=1e-12)
    assert_allclose(beliefnet.first_layer_posterior(nets[-1], x), conditional_tables(rbm)[0])


def test_wake_climbs_the_bound_and_sleep_the_likelihood_of_dreams():
    machine = HelmholtzMachine(NET, SigmoidBeliefNet.random([2, 2, 3], 1, scale=1))
    x, q, dreams = states(3)[5], machine.guess([1, 0, 1]), joint(NET)
    assert q.sum() == pytest.approx(1)

    def bound(p):
        return q @ np.log(joint(p)[5])

    def recognised(net):
        return (dreams * np.log([HelmholtzMachine(NET, net).guess(v) for v in states(3)])).sum()

    update = machine.wake_and_sleep(np.tile(x, (100_000, 1)), np.random.default_rng(0))
    for name in "W0", "W1", "b0", "b1":
        for index in np.ndindex(update[name].shape):
            assert update[name][index] == pytest.approx(slope(bound, NET, name, index), abs=0.008)
        for index in np.ndindex(update["q" + name].shape):
            expected = slope(recognised, machine.q, name, index)
            assert update["q" + name][index] == pytest.approx(expected, abs=0.008)


def test_both_methods_learn_two_patterns():
    data, net = np.array([[1, 1, 0, 0], [0, 0, 1, 1]] * 20), SigmoidBeliefNet.random([4, 2], 0)
    settings = {"updates": 500, "rate": 0.1, "falling": True, "rng": 0}
    exact = train_exactly(net, data, optimiser=Adam(), **settings).model
    dreamt = wake_sleep(HelmholtzMachine.around(net, 0), data, optimiser=Adam(), **settings).model
    for trained in exact, dreamt.p:
        assert log_likelihood(trained, data).mean() > -np.log(2) - 0.15


def test_any_usual_form_of_data_gives_the_same_answer():
    x = states(3)
    clean = log_likelihood(NET, x)
    for other in x.astype(bool), x.astype(np.uint8), x.astype(np.float32), x.tolist():
        assert_allclose(log_likelihood(NET, other), clean)
    assert log_likelihood(NET, x[3]) == pytest.approx(clean[3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SigmoidBeliefNet([np.ones((2, 3))], [[0, 0, 0], [0, 0]]), r"shape \(3, 2\)"),
        (lambda: SigmoidBeliefNet([np.ones((2, 3))], [[0, 0]]), "L \\+ 1 bias vectors"),
        (lambda: log_likelihood(NET, [0, 255, 0]), "divide 0-255"),
        (lambda: beliefnet.posterior(NET, [0, 1]), "3 columns"),
        (lambda: log_likelihood(SigmoidBeliefNet.random([1, 40]), [1]), r"2\^40"),
        (lambda: beliefnet.posterior(SigmoidBeliefNet.random([1, 9, 9]), [1]), r"2\^18"),
        (lambda: NET.delta_rule(NET.sample(2, 0)[:2]), "list of 3 layers"),
        (lambda: HelmholtzMachine(NET, NET), r"q must have the layers \[2, 2, 3\]"),
        (lambda: wake_sleep(NET, states(3), updates=1, rate=0.1), "HelmholtzMachine.around"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
