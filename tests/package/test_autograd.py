"""The autograd module against the NumPy definition."""

import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from boltzmann.autograd import TorchRBM
from boltzmann.enumeration import histogram
from boltzmann.likelihood import visible_distribution
from boltzmann.rbm import RBM


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(1, 7), st.integers(1, 5), st.sampled_from([0.1, 10, 300]), st.integers(0, 99))
def test_the_surrogate_has_minus_the_cd_update_as_its_gradient(M, N, scale, seed):
    model = RBM.random(M, N, seed, scale)
    x, y = np.random.default_rng(seed).integers(2, size=(2, 5, M)).astype(float)
    module = TorchRBM(model, torch.float64)
    free_energy = module.free_energy(torch.tensor(x)).detach()
    assert np.allclose(free_energy, model.free_energy(x), rtol=1e-12)
    module.surrogate(torch.tensor(x), torch.tensor(y)).backward()
    for name, parameter in module.named_parameters():
        update = model.statistics(x)[name] - model.statistics(y)[name]
        assert np.allclose(-parameter.grad, update, rtol=0, atol=1e-12)


def test_its_sampler_reaches_the_exact_distribution():
    torch.manual_seed(0)
    model, x = RBM.random(3, 2, 0, scale=1), torch.zeros(20_000, 3)
    for _ in range(20):
        x = TorchRBM(model).gibbs_step(x).detach()
    p = visible_distribution(model)
    assert (np.abs(histogram(x) - p) < 4 * np.sqrt(p * (1 - p) / len(x))).all()
