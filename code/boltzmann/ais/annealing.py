"""Estimate log Z by annealed importance sampling, forward and in reverse (Section 14.7).

The path runs from independent units at the data's base rates (β = 0) to the machine (β = 1):
log f_β(x) = (1 − β) a₀·x + β a·x + Σ_j softplus(β (b + xW)_j).
"""

import warnings
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import softplus

from . import logistic
from .arrays import Array, Seed, as_count, as_table, check_room
from .rbm import RBM
from .tensors import Draw, Tensors, as_device, as_tensor, bernoulli_source

FEW_CHAINS = 10  # fewer effective chains, or under a tenth of a large run, are too few


class DegenerateWeights(UserWarning):
    """A few chains carry nearly all the weight, so neither log Z nor its error bar is reliable."""


class Estimate(NamedTuple):
    """log Z, its standard error, and what each chain alone says that log Z is, (chains,)."""

    log_z: float
    stderr: float
    log_weights: Array

    @property
    def effective_chains(self) -> float:
        """(Σw)² / Σw²: all the chains if their weights are equal, and 1 if one dominates."""
        w = np.exp(self.log_weights - self.log_weights.max())
        return float(w.sum() ** 2 / (w**2).sum())

    @property
    def degenerate(self) -> bool:
        """Whether too few chains count for the estimate to be trusted."""
        chains = len(self.log_weights)
        return self.effective_chains < np.clip(FEW_CHAINS, chains / 10, chains / 2)


def anneal(model: Tensors, a0: Tensor, x: Tensor, betas: list[float], draw: Draw) -> Array:
    """Carry the chains x, (n, M), along `betas`. Returns the log of their weights, (n,)."""
    log_w, tilt = x.new_zeros(len(x), dtype=torch.float64), model.a - a0
    for old, new in pairwise(betas):
        z = model.hidden_input(x)  # serves both the weight and the sweep
        log_w += (new - old) * (x @ tilt) + (softplus(new * z) - softplus(old * z)).sum(1)
        h = draw(torch.sigmoid(new * z))
        x = draw(torch.lerp(a0, model.visible_input(h), new).sigmoid_())
    return log_w.cpu().numpy()


def estimate_log_partition(
    model: RBM,
    data: ArrayLike,
    *,
    temperatures: int = 10_000,
    chains: int = 100,
    rng: Seed = None,
    device: str | torch.device | None = None,
) -> Estimate:
    """log Z by AIS. The estimate of Z is unbiased, so that of log Z tends to be too low.

    data: rows like those that the machine was trained on, (n, M). Only their mean is used.
    temperatures: the number of values of β, evenly spaced from 0 to 1.
    Warns with `DegenerateWeights` when more temperatures are needed.
    """
    machine, a0, log_z0, betas, draw = _prepare(model, data, temperatures, rng, device)
    chains = as_count(chains, "chains", least=2)
    check_room((chains, model.M + model.N), "the chains", "use fewer chains")
    x = draw(a0.sigmoid().expand(chains, -1))
    log_w = log_z0 + anneal(machine, a0, x, betas, draw)
    log_z = float(logistic.log_sum_exp(log_w) - np.log(chains))
    estimate = Estimate(log_z, _stderr(np.exp(log_w - log_z)), log_w)
    if estimate.degenerate:
        warnings.warn(
            f"only {estimate.effective_chains:.1f} of {chains} chains count, so log Z may be too "
            "low by more than its error bar: use more temperatures or more chains",
            DegenerateWeights,
            stacklevel=2,
        )
    return estimate


def reverse_log_partition(
    model: RBM,
    data: ArrayLike,
    x: ArrayLike,
    *,
    temperatures: int = 10_000,
    rng: Seed = None,
    device: str | torch.device | None = None,
) -> Estimate:
    """log Z by the reverse estimator of Burda, Grosse and Salakhutdinov, which tends to be high.

    One chain melts each of the held-out rows x, (chains, M), down to the base rates of `data`.
    On average −F(x) − log_z is at most the mean log-probability that forward annealing ends
    at those rows. That bounds the annealed sampler; it bounds the machine only if the two agree.
    """
    machine, a0, log_z0, betas, draw = _prepare(model, data, temperatures, rng, device)
    x = as_table(x, model.M, values="binary")
    as_count(len(x), "the number of rows of x", least=2)
    q = machine.hidden_input(as_tensor(x, a0.device)).sigmoid_()
    start, _ = machine.sweeps(q, 1, draw)  # undoes the last sweep of a forward run
    log_z = log_z0 - anneal(machine, a0, start.floats(), betas[::-1], draw)
    return Estimate(float(log_z.mean()), _stderr(log_z), log_z)


def _prepare(
    model: RBM, data: ArrayLike, temperatures: int, rng: Seed, device: str | torch.device | None
) -> tuple[Tensors, Tensor, float, list[float], Draw]:
    """The machine, the biases a₀ and log Z₀ of the path's start, the βs, and the randomness."""
    device = as_device(device)
    machine = Tensors.of(model, device)
    a0 = RBM.from_base_rates(as_table(data, model.M, "data", floats=False), 1, scale=0).a
    log_z0 = float(logistic.softplus(a0).sum() + model.N * np.log(2))
    temperatures = as_count(temperatures, "temperatures", least=2)
    check_room((temperatures,), "the path", "use fewer temperatures")
    betas = np.linspace(0, 1, temperatures).tolist()
    draw = bernoulli_source(np.random.default_rng(rng), device)
    return machine, as_tensor(a0, device), log_z0, betas, draw


def _stderr(values: Array) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))
