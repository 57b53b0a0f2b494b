"""Ways to find the averages in the gradient, exact or sampled (Sections 14.2 to 14.5).

A phase is called as `phase(model, batch, rng)` and returns ⟨−∇E⟩, one array for each
parameter. Those that keep chains remember them from one call to the next.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from ._core.conversion import as_floats
from ._core.limits import as_count
from ._core.types import Array, Statistics
from .freeenergies import Model, smaller_layer
from .general import BoltzmannMachine
from .likelihood import state_probabilities
from .rbm import RBM, GaussianRBM

Phase = Callable[[Any, Array, Generator], Statistics]


def data_statistics(model: Model, batch: Array, rng: Generator) -> Statistics:
    """The usual positive phase: ⟨−∇E⟩ with x held at the batch, and h summed out exactly."""
    return model.statistics(batch)


def model_statistics(model: Model) -> Statistics:
    """⟨−∇E⟩ under the model itself, summed exactly over its smaller layer."""
    layer = smaller_layer(model)
    total: Statistics = {}
    for s, p in state_probabilities(model):
        total = {name: total.get(name, 0) + v for name, v in layer.statistics(s, p).items()}
    return total


class Exact:
    """The negative phase by enumeration."""

    def __call__(self, model: Model, batch: Array, rng: Generator) -> Statistics:
        return model_statistics(model)


@dataclass
class CD:
    """Contrastive divergence: k sweeps, starting afresh from the batch."""

    k: int = 1

    def __call__(self, model: RBM | GaussianRBM, batch: Array, rng: Generator) -> Statistics:
        x = batch
        for _ in range(_sweeps(self, model)):
            x = model.gibbs_step(x, rng)
        return model.statistics(x)


@dataclass
class PCD:
    """Persistent contrastive divergence: k sweeps, going on from where the chains stopped."""

    k: int = 1
    x: Array | None = field(default=None, repr=False)  # the chains; the first batch if None

    def __call__(self, model: RBM | GaussianRBM, batch: Array, rng: Generator) -> Statistics:
        self.x = batch if self.x is None else self.x
        for _ in range(_sweeps(self, model)):
            self.x = model.gibbs_step(self.x, rng)
        return model.statistics(self.x)


def tempering_step(ladder: RBM, x: Array, rng: Generator) -> Array:
    """One sweep at each temperature, then offers to swap states between neighbours.

    `ladder` is `model.tempered(betas)`, and x has shape (len(betas), n, M).
    """
    x, rung = ladder.gibbs_step(x, rng), np.arange(len(x))
    first = rng.integers(2)  # pair rungs (0, 1), (2, 3), ... or (1, 2), (3, 4), ...
    partner = np.clip(((rung - first) ^ 1) + first, 0, len(x) - 1)
    gain = ladder.free_energy(x) - ladder.free_energy(x[partner])
    u = rng.random(gain.shape)[np.minimum(rung, partner)]  # one draw for each pair
    swap = u < np.exp(np.minimum(0, gain + gain[partner]))
    return np.where(swap[..., None], x[partner], x)


@dataclass
class Tempered:
    """Parallel tempering: persistent chains at each inverse temperature, from β = 1 down."""

    betas: Sequence[float] | Array = (1.0, 0.8, 0.6, 0.4, 0.2, 0.0)
    k: int = 1
    x: Array | None = field(default=None, repr=False)  # the chains, (len(betas), n, M)

    def __post_init__(self) -> None:
        betas = as_floats(self.betas, "betas")
        if betas.ndim != 1 or list(betas[:1]) != [1] or not (np.diff([*betas, 0]) <= 0).all():
            raise ValueError(f"betas must start at 1 and fall, to 0 at the lowest, not {betas}")

    def __call__(self, model: RBM, batch: Array, rng: Generator) -> Statistics:
        sweeps, ladder = _sweeps(self, model), model.tempered(self.betas)
        if self.x is None:
            self.x = np.broadcast_to(batch, ladder.W.shape[:-2] + batch.shape)
        for _ in range(sweeps):
            self.x = tempering_step(ladder, self.x, rng)
        return model.statistics(self.x[0])


@dataclass
class Clamped:
    """A general machine's positive phase: k sweeps of the hidden units, x held at the batch."""

    k: int = 5

    def __call__(self, model: BoltzmannMachine, batch: Array, rng: Generator) -> Statistics:
        s = _with_random_hidden(model, batch, rng)
        for _ in range(_sweeps(self, model)):
            s = model.sweep(s, rng, clamped=True)
        return model.joint_statistics(s)


@dataclass
class Free:
    """A general machine's negative phase: k sweeps of all units, in chains that persist."""

    k: int = 5
    s: Array | None = field(default=None, repr=False)  # the chains, (n, M + N)

    def __call__(self, model: BoltzmannMachine, batch: Array, rng: Generator) -> Statistics:
        self.s = _with_random_hidden(model, batch, rng) if self.s is None else self.s
        for _ in range(_sweeps(self, model)):
            self.s = model.sweep(self.s, rng)
        return model.joint_statistics(self.s)


def _with_random_hidden(model: BoltzmannMachine, x: Array, rng: Generator) -> Array:
    return np.hstack([x, rng.integers(2, size=(len(x), model.N))])


def _sweeps(phase: CD | PCD | Tempered | Clamped | Free, model: Model) -> int:
    """The phase's number of sweeps, once it is known to suit the model."""
    suits = {
        RBM: (CD | PCD | Tempered, "negative=CD(), PCD() or Tempered(), and no positive phase"),
        GaussianRBM: (CD | PCD, "negative=CD() or PCD(), and no positive phase"),
        BoltzmannMachine: (Clamped | Free, "positive=Clamped() and negative=Free()"),
    }
    for machine, (phases, fix) in suits.items():
        if isinstance(model, machine) and not isinstance(phase, phases):
            name = type(phase).__name__
            raise ValueError(f"{name} does not work with {machine.__name__}: pass {fix}")
    return as_count(phase.k, "k")
