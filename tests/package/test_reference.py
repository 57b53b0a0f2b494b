"""The package against values worked out independently, kept in reference.json."""

import json

import numpy as np
import pytest

from boltzmann import learning, likelihood, markov
from boltzmann.blockgibbs import transition_matrix
from boltzmann.distributions import boltzmann_distribution, total_variation
from boltzmann.enumeration import histogram, states
from boltzmann.rbm import RBM, GaussianRBM
from source_tree import SUPPORT

REFERENCE = json.loads((SUPPORT / "reference.json").read_text(encoding="utf-8"))
R, G = REFERENCE["rbm"], REFERENCE["gaussian_binary"]
MODEL, DATA = RBM(R["W"], R["a"], R["b"]), R["data"]


def same(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-10)


def test_binary_machine():
    same(likelihood.log_partition(MODEL), R["log_Z"])
    same(MODEL.free_energy(DATA), R["free_energy_data"])
    same(MODEL.free_energy(states(4)), R["free_energy_all_states"])
    same(likelihood.visible_distribution(MODEL), R["p_visible_all_states"])
    same(MODEL.p_h_given_x(DATA), R["p_h_given_data"])
    same(likelihood.log_likelihood(MODEL, DATA).mean(), R["mean_log_likelihood"])
    same(markov.second_eigenvalue(transition_matrix(MODEL)), R["second_eigenvalue_visible_kernel"])


def test_gradient():
    gradient = learning.exact_gradient(MODEL, DATA)
    assert gradient.keys() == R["gradient"].keys()
    for name, value in R["gradient"].items():
        same(gradient[name], value)


@pytest.mark.parametrize("k", R["cd"])
def test_expected_cd(k):
    expected, ours = R["cd"][k], learning.expected_cd_gradient(MODEL, DATA, int(k))
    for name, value in expected["expected_gradient"].items():
        same(ours[name], value)
    error_and_cosine = learning.error_and_cosine(ours, learning.exact_gradient(MODEL, DATA))
    same(error_and_cosine, [expected["relative_error"], expected["cosine"]])
    p_k = markov.evolve(transition_matrix(MODEL), histogram(DATA), int(k))[-1]
    same(total_variation(p_k, R["p_visible_all_states"]), expected["tv_pk_to_model"])


def test_gaussian_machine():
    model = GaussianRBM(G["W"], G["a"], G["b"], G["sigma"])
    same(likelihood.log_partition(model), G["log_Z"])
    same(likelihood.log_partition(model), G["log_Z_quadrature"])
    same(model.free_energy(G["points"]), G["free_energy"])
    same(likelihood.log_likelihood(model, G["points"]).mean(), G["mean_log_likelihood"])
    same(boltzmann_distribution(model.hidden_free_energy(states(2))), G["p_hidden_all_states"])
