"""Look for the modes of an RBM, and weigh them, so that AIS can tell what it has missed.

A search climbs the mean-field bound: it is block Gibbs sampling with each draw replaced by its
mean. It ends at the hidden input z of a mode, whose hidden units are nearly independent, each on
with the probability q = σ(z). No search is sure to find every mode.
"""

import numpy as np
import torch
from torch import Tensor

from .._core import Array
from ..fast.tensors import Tensors, as_tensor
from ..logistic import bernoulli, log_sum_exp, sigmoid, softplus
from ..rbm import RBM

STARTS = 32  # of each kind
STEPS = 15
FLIPS = 256  # hidden units to try at a time
APART = 0.3  # searches whose q end closer than this have found the same mode
DRAWS = 16  # hidden states with which to weigh each mode


def find_modes(model: Tensors, x: Tensor, most: int, rng: np.random.Generator) -> Array:
    """The hidden inputs z of the best modes found, (modes, N), given some data x, (n, M).

    Searches start from the data and from random states of every density. More then start beside
    the best mode so far, with one hidden unit flipped.
    """
    (M, N), density = model.W.shape, np.linspace(0, 1, STARTS)[:, None]
    any_x, any_h = (as_tensor(rng.random((STARTS, n)) < density, x.device) for n in (M, N))
    z = _climb(model, torch.cat([x, any_x, model.visible_input(any_h).sigmoid_()]))
    z = torch.cat([z, _climb(model, _flipped(model, z[_bound(model, z).argmax()]))])
    z = z[_bound(model, z).argsort(descending=True, stable=True)]
    repeated = (torch.cdist(z.sigmoid(), z.sigmoid()) < APART).tril(-1).any(1)
    return z[~repeated][:most].cpu().numpy().astype(float)


def log_masses(model: RBM, z: Array, rng: np.random.Generator) -> Array:
    """The logarithm of the part of Z that lies around each mode: (modes, N) → (modes,).

    This is importance sampling from the mixture of the modes, so modes that overlap share their
    mass. States that are never drawn go uncounted: the total is likely to be below Z.
    """
    h = bernoulli(np.repeat(sigmoid(z)[:, None], DRAWS, axis=1), rng)  # (modes, DRAWS, N)
    log_f = h @ model.b + softplus(model.a + h @ model.W.T).sum(axis=-1)
    log_q = log_sum_exp(h @ z.T - softplus(z).sum(axis=1))
    return log_sum_exp(log_f - log_q) - np.log(DRAWS)


def _flipped(model: Tensors, z: Tensor) -> Tensor:
    """Visible means, (n, M), that follow from flipping one hidden unit of the mode z, (N,).

    Every unit is tried, gently and hard. The best of those that then stay flipped are kept.
    """
    q, starts, scores = z.sigmoid(), [], []
    for units in torch.arange(len(z), device=z.device).split(FLIPS):
        away = 1 - 2 * q[units]
        for push in away, 8 * away:
            x = (model.visible_input(q[None]) + (model.W[:, units] * push).T).sigmoid_()
            after = torch.addmm(model.b, x, model.W)
            back = after[:, units].diagonal() * away < 0
            starts.append(x)
            scores.append(_bound(model, after).masked_fill(back, -torch.inf))
    return torch.cat(starts)[torch.cat(scores).argsort(descending=True, stable=True)[: 2 * STARTS]]


def _climb(model: Tensors, x: Tensor) -> Tensor:
    """From visible means x, (n, M), to hidden inputs near a maximum of the bound, (n, N)."""
    for _ in range(STEPS):
        x = model.visible_input(torch.addmm(model.b, x, model.W).sigmoid_()).sigmoid_()
    return torch.addmm(model.b, x, model.W)


def _bound(model: Tensors, z: Tensor) -> Tensor:
    """The mean-field bound on log Z, the entropy of q minus the free energy at q: (n, N) → (n,)."""
    q, soft = z.sigmoid(), torch.nn.functional.softplus
    return (soft(z) - q * z).sum(1) + q @ model.b + soft(model.visible_input(q)).sum(1)
