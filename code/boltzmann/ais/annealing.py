"""Chains that walk the path in either direction, and what their weights alone say of log Z."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import softplus

from .. import logistic
from .._core import Array, Seed, as_count, check_room
from .._core.inputs import as_table
from ..autocorrelation import effective_size
from ..fast.draws import Draw, bernoulli_source
from ..fast.tensors import Device, Tensors, as_array, as_device, as_tensor
from ..rbm import RBM

FEW_CHAINS = 10  # fewer effective chains, or under a tenth of a large run, are too few


class Estimate(NamedTuple):
    """log Z, its standard error, and what each chain alone says that log Z is, (chains,).

    stderr: infinite if the run cannot vouch for log Z.
    """

    log_z: float
    stderr: float
    log_weights: Array

    @property
    def effective_chains(self) -> float:
        """(Σw)² / Σw²: all the chains if their weights are equal, and 1 if one dominates."""
        return effective_size(np.exp(self.log_weights - self.log_weights.max()))

    @property
    def degenerate(self) -> bool:
        """Whether too few chains count, or too much was missed, for the estimate to be trusted."""
        chains = len(self.log_weights)
        few = self.effective_chains < np.clip(FEW_CHAINS, chains / 10, chains / 2)
        return bool(few or self.stderr == np.inf)


def anneal(model: Tensors, a0: Tensor, x: Tensor, betas: list[float], draw: Draw) -> Array:
    """Carry the chains x, (n, M), along `betas`. Returns the log of their weights, (n,)."""
    log_w = np.zeros(len(x))
    for old, new in pairwise(betas):
        z = model.hidden_input(x)
        hidden = (softplus(new * z) - softplus(old * z)).sum(1)
        log_w += as_array((new - old) * (x @ (model.a - a0)) + hidden)  # log f_new − log f_old
        h = draw(torch.sigmoid(new * z))
        u = torch.lerp(a0, model.visible_input(h), new)  # (1 − β) a0 + β (a + W h)
        x = draw(torch.sigmoid(u))
    return log_w


class Annealer:
    """The machines between the base rates of `data` and `model`, and runs along them."""

    def __init__(
        self, model: RBM, data: ArrayLike, temperatures: int, rng: Seed, device: Device
    ) -> None:
        self.model, self.device, self.rng = model, as_device(device), np.random.default_rng(rng)
        self.machine = Tensors.of(model, self.device)
        self.data = as_table(data, model.M, "data", floats=False)
        a0 = RBM.from_base_rates(self.data, 1, scale=0).a
        self.a0 = as_tensor(a0, self.device)
        self.log_z0 = float(logistic.softplus(a0).sum() + model.N * np.log(2))
        temperatures = as_count(temperatures, "temperatures", least=2)
        check_room((temperatures,), "the path", "use fewer temperatures")
        self.betas = np.linspace(0, 1, temperatures).tolist()
        self.draw = bernoulli_source(self.rng, self.device)

    def forward(self, chains: int) -> Estimate:
        """The mean weight, with an error bar from the chains' scatter alone."""
        chains = as_count(chains, "chains", least=2)
        check_room((chains, self.model.M + self.model.N), "the chains", "use fewer chains")
        x = self.draw(self.a0.sigmoid().expand(chains, -1))
        log_w = self.log_z0 + anneal(self.machine, self.a0, x, self.betas, self.draw)
        log_z = float(logistic.log_sum_exp(log_w) - np.log(chains))
        return Estimate(log_z, _stderr(np.exp(log_w - log_z)), log_w)

    def reverse(self, x: ArrayLike) -> Estimate:
        """The mean log-weight of chains that melt the rows x, with the error bar of that mean."""
        x = as_table(x, self.model.M, values="binary")
        as_count(len(x), "the number of rows of x", least=2)
        log_w = self.melt(self.machine.hidden_input(as_tensor(x, self.device)))
        return Estimate(float(log_w.mean()), _stderr(log_w), log_w)

    def melt(self, z: Tensor) -> Array:
        """The log-weights of paths that end with the hidden inputs z: (n, N) → (n,)."""
        h = self.draw(z.sigmoid())  # this sweep undoes a forward run's last
        x = self.draw(self.machine.visible_input(h).sigmoid_())
        return self.log_z0 - anneal(self.machine, self.a0, x, self.betas[::-1], self.draw)


def _stderr(values: Array) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))
