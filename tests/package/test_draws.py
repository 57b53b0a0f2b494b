"""The byte-at-a-time coins against the binomial distribution."""

import numpy as np
import pytest
import torch

from boltzmann.fast.draws import toss

# Around the edges of the first and last byte, where a sampler that rounds would be wrong.
AWKWARD = [0, 1e-5, 1e-3, 1 / 256, 1.5 / 256, 0.3, 0.5, 255 / 256, 0.999, 1 - 1e-5, 1]


@pytest.mark.parametrize("generator", [np.random.PCG64, np.random.MT19937])
@pytest.mark.parametrize("rows", [1000, 200_001])  # fewer than `FEW` coins in a toss, and more
def test_each_coin_has_its_probability(generator, rows):
    rng, p = np.random.Generator(generator(0)), torch.tensor(AWKWARD).expand(rows, -1)
    tosses = [toss(p, rng) for _ in range(1_000_005 // rows)]
    assert set(tosses[0].unique().tolist()) == {0, 1}
    n, p = rows * len(tosses), p[0].double().numpy()
    on = sum(toss.sum(0).double().numpy() for toss in tosses)
    assert (np.abs(on - n * p) <= 4 * np.sqrt(n * p * (1 - p))).all()


@pytest.mark.parametrize("p", [0.002, 0.5])  # settled by the second draw, and by the byte
def test_coins_are_independent(p):
    n, rng = 400_000, np.random.default_rng(0)
    x = toss(torch.full((n, 16), p), rng).numpy()
    assert np.abs(np.corrcoef(x.T) - np.eye(16)).max() < 5 / np.sqrt(n)
    assert x.reshape(-1, 4000).sum(1).var() == pytest.approx(4000 * p * (1 - p), rel=0.15)


def test_the_probabilities_keep_their_values_and_their_places():
    p = (torch.arange(300 * 211).reshape(300, 211) % 3 == 0).float().T
    before = p.clone()
    assert torch.equal(toss(p, np.random.default_rng(0)), before)
    assert torch.equal(p, before)
