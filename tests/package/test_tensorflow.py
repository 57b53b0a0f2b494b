"""The TensorFlow listing against the NumPy definition. `make test-tensorflow` runs these."""

import numpy as np
import pytest

from boltzmann import pretrained
from boltzmann.enumeration import histogram
from boltzmann.likelihood import visible_distribution
from boltzmann.rbm import RBM

tf = pytest.importorskip("tensorflow", reason="TensorFlow is optional: run `make test-tensorflow`")

from boltzmann.tensorflow_rbm import TensorFlowRBM  # noqa: E402


def tensor(x):
    return tf.constant(x, tf.float32)


@pytest.mark.parametrize(("M", "N", "scale"), [(1, 1, 1), (9, 5, 1), (6, 6, 300), (784, 16, 0.1)])
def test_free_energy_and_conditionals(M, N, scale):
    model, rng = RBM.random(M, N, 0, scale), np.random.default_rng(1)
    x, h = rng.random((8, M)).round(), rng.random((8, N)).round()
    for method, given in (("free_energy", x), ("p_h_given_x", x), ("p_x_given_h", h)):
        found = getattr(TensorFlowRBM(model), method)(tensor(given))
        assert np.allclose(found, getattr(model, method)(given), rtol=1e-5, atol=1e-5)


def test_updates_with_momentum():
    model, rng = RBM.random(9, 5, 0, scale=1), np.random.default_rng(1)
    machine, step = TensorFlowRBM(model), dict.fromkeys("Wab", 0)
    for x in rng.random((4, 8, 9)).round():
        y = model.gibbs_step(x, rng)
        machine.update(tensor(x), tensor(y), 0.3, 0.5)
        positive, negative = model.statistics(x), model.statistics(y)
        step = {name: 0.5 * step[name] + 0.3 * (positive[name] - negative[name]) for name in step}
        model = model.moved(step)
    for name in "Wab":
        assert np.allclose(getattr(machine.rbm(), name), getattr(model, name), rtol=0, atol=1e-5)


def test_the_sampler_reaches_the_exact_distribution():
    model, n = RBM.random(4, 3, 0, scale=1), 50_000
    machine, p = TensorFlowRBM(model), visible_distribution(model)
    x = machine.sweeps(tf.zeros((n, 4)), 30)
    assert (np.abs(histogram(x) - p) < 4 * np.sqrt(p * (1 - p) / n)).all()


def test_the_stored_answers_are_those_of_the_listing():
    stored = pretrained.results("tensorflow_table")
    machine = TensorFlowRBM(RBM(*(stored[f"probe_{name}"] for name in "Wab")))
    x, x_model = tensor(stored["probe_x"]), tensor(stored["probe_x_model"])
    assert np.allclose(machine.free_energy(x), stored["probe_free_energy"], atol=1e-5)
    machine.update(x, x_model, 1.0)
    assert np.allclose(machine.velocity[0], stored["probe_step_W"], atol=1e-6)
