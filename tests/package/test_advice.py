"""What a refusal says to do instead can be done, with the very model or data that was refused."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from boltzmann import ais, fast
from boltzmann.beliefnet import SigmoidBeliefNet
from boltzmann.completion import fill_in, fill_in_real
from boltzmann.enumeration import state_blocks, states
from boltzmann.general import BoltzmannMachine
from boltzmann.learning import train
from boltzmann.likelihood import log_likelihood, log_partition
from boltzmann.phases import CD, PCD, Clamped, Exact, Free, Tempered
from boltzmann.rbm import RBM, GaussianRBM
from boltzmann.wakesleep import HelmholtzMachine, train_exactly, wake_sleep

X = 1.0 * (np.random.default_rng(0).random((20, 32)) < 0.3)
BIG = RBM.random(32, 32, 0, scale=0.01)
GAUSSIAN, GENERAL = GaussianRBM(BIG.W, BIG.a, BIG.b, 1.0), BoltzmannMachine.random(32, 32, 0, 0.01)
FIT = {"updates": 3, "rate": 0.01, "rng": 0}


def refusal(call, *arguments, **keywords):
    with pytest.raises(ValueError) as error:
        call(*arguments, **keywords)
    return str(error.value)


def test_only_a_binary_machine_is_sent_to_ais():
    assert "ais.estimate_log_partition, " in refusal(log_partition, BIG)
    assert "each machine of model.unstack()" in refusal(log_partition, RBM.stack([BIG]))
    log_z = ais.estimate_log_partition(RBM.stack([BIG]).unstack()[0], X, temperatures=200, rng=0)
    assert log_z.log_z == pytest.approx(64 * np.log(2), abs=0.3)
    for model in GAUSSIAN, GENERAL:
        assert "annealed" not in refusal(log_likelihood, model, X)


@pytest.mark.parametrize(
    ("model", "wrong", "phases"),
    [
        (BIG, Free(), {"negative": CD()}),
        (BIG, Free(), {"negative": PCD()}),
        (GAUSSIAN, Tempered(), {"negative": CD()}),
        (GAUSSIAN, Clamped(), {"negative": PCD()}),
        (GENERAL, CD(), {"positive": Clamped(), "negative": Free()}),
    ],
)
def test_the_phases_that_a_refusal_names_train_that_machine(model, wrong, phases):
    own = {"positive": phases["positive"]} if "positive" in phases else {}
    for negative in Exact(), wrong:
        message = refusal(train, model, X, negative, **own, **FIT)
        assert all(f"{type(phase).__name__}()" in message for phase in phases.values())
    assert train(model, X, **phases, **FIT).updates[-1] == 3


def test_a_general_machine_with_many_hidden_units_is_told_to_clamp():
    assert "positive=Clamped()" in refusal(train, GENERAL, X, Free(), **FIT)


def test_blocks_are_offered_only_where_they_would_be_given():
    assert "state_blocks" in refusal(states, 25) and next(state_blocks(25)).shape[1] == 25
    assert "state_blocks" not in refusal(states, 26)


def test_real_data_are_sent_to_the_trainer_that_takes_them():
    x = X - 0.3
    assert "GaussianRBM, which learning.train" in refusal(fast.fit, x, 4)
    assert "standardise" in refusal(train, GAUSSIAN, 1000 * x, CD(), **FIT)
    assert train(GAUSSIAN, (x - x.mean(0)) / x.std(0), CD(), **FIT).updates[-1] == 3


def test_a_net_too_large_for_its_exact_gradient_trains_by_wake_sleep():
    net = SigmoidBeliefNet.random([32, 20], 0)
    assert "wake_sleep" in refusal(train_exactly, net, X, **FIT)
    assert "HelmholtzMachine.around(net)" in refusal(wake_sleep, net, X, **FIT)
    assert wake_sleep(HelmholtzMachine.around(net, 0), X, **FIT).updates[-1] == 3


def test_exact_training_does_not_turn_into_wake_sleep():
    machine = HelmholtzMachine.around(SigmoidBeliefNet.random([32, 2], 0), 0)
    assert "pass machine.p" in refusal(train_exactly, machine, X, **FIT)
    assert train_exactly(machine.p, X, **FIT).updates[-1] == 3


def test_a_gaussian_machine_fills_in_with_the_mean_of_its_conditional():
    model = GaussianRBM([[1, -0.5], [0.8, 0.6]], [-0.5, 0.2], [-0.3, 0.1], [0.7, 0.9])
    x, known = np.tile([-0.4, np.nan], (2000, 1)), [True, False]
    assert "fill_in_real for a GaussianRBM" in refusal(fill_in, model, x, known)
    assert "fill_in is for a binary RBM" in refusal(fill_in_real, BIG, X, np.ones(32))
    grid = np.linspace(-10, 10, 2001)
    weight = np.exp(-model.free_energy(np.c_[np.full(2001, -0.4), grid]))
    found = fill_in_real(model, x, known, 40, 0)[10:].mean(axis=(0, 1))
    assert_allclose(found, [-0.4, weight @ grid / weight.sum()], atol=0.015)
