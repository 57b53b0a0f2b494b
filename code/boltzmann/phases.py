"""Ways to find the averages in the gradient, exact or sampled.

A phase is called as `phase(model, batch, rng)` and returns ⟨−∇E⟩, one array for each
parameter. Those that keep chains remember them from one call to the next.
"""
# ruff: noqa: RUF009 (`no_chains` makes a field)

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.random import Generator

from ._core import Array, Checked, Statistics, as_count, as_floats
from .likelihood import state_probabilities
from .model import Enumerable, Trainable

Phase = Callable[[Any, Array, Generator], Statistics]
Machine = Annotated[Any, lambda model, phase: phase.suited(model)]  # has what the phase needs


def data_statistics(model: Trainable, batch: Array, rng: Generator) -> Statistics:
    """The usual positive phase: ⟨−∇E⟩ with x held at the batch, and h summed out exactly."""
    return model.statistics(batch)


def model_statistics(model: Enumerable) -> Statistics:
    """⟨−∇E⟩ under the model itself, summed exactly over its smaller layer."""
    layer = model.listed_layer()
    return total(layer.statistics(s, p) for s, p in state_probabilities(model))


def total(parts: Iterable[Statistics]) -> Statistics:
    """Their sum, parameter by parameter."""
    found: Statistics = {}
    for part in parts:
        found = {name: found.get(name, 0) + v for name, v in part.items()}
    return found


class Average(Checked):
    """A base for the phases here, which aim at the likelihood. Each `needs` certain methods."""

    needs: ClassVar[tuple[str, ...]] = ("gibbs_step", "statistics")

    def suited(self, model: Any) -> Any:
        """The model, if this phase can work with it."""
        as_count(getattr(self, "k", 1), "k")
        if lacking := [name for name in self.needs if not hasattr(model, name)]:
            what = f"{type(self).__name__} does not work with {type(model).__name__}"
            raise ValueError(f"{what}, which has no {lacking[0]}: {advice(model)}")
        return model


def no_chains() -> Any:
    """A field for chains, which is None until they start, and is not printed."""
    return field(default=None, repr=False)


class Exact(Average):
    """The negative phase by enumeration."""

    needs = ("listed_layer", "statistics")

    def __call__(self, model: Machine, batch: Array, rng: Generator) -> Statistics:
        return model_statistics(model)


@dataclass
class CD(Average):
    """Contrastive divergence: k sweeps, starting afresh from the batch."""

    k: int = 1

    def __call__(self, model: Machine, batch: Array, rng: Generator) -> Statistics:
        x = batch
        for _ in range(self.k):
            x = model.gibbs_step(x, rng)
        return model.statistics(x)


@dataclass
class PCD(Average):
    """Persistent contrastive divergence: k sweeps, going on from where the chains stopped."""

    k: int = 1
    x: Array | None = no_chains()  # they start at the first batch

    def __call__(self, model: Machine, batch: Array, rng: Generator) -> Statistics:
        self.x = batch if self.x is None else self.x
        for _ in range(self.k):
            self.x = model.gibbs_step(self.x, rng)
        return model.statistics(self.x)


def tempering_step(ladder: Any, x: Array, rng: Generator) -> Array:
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
class Tempered(Average):
    """Parallel tempering: persistent chains at each inverse temperature, from β = 1 down."""

    needs = ("tempered", "gibbs_step", "statistics")
    betas: Sequence[float] | Array = (1.0, 0.8, 0.6, 0.4, 0.2, 0.0)
    k: int = 1
    x: Array | None = no_chains()  # the chains, (len(betas), n, M)

    def __post_init__(self) -> None:
        betas = as_floats(self.betas, "betas")
        if betas.ndim != 1 or list(betas[:1]) != [1] or not (np.diff([*betas, 0]) <= 0).all():
            raise ValueError(f"betas must start at 1 and fall, to 0 at the lowest, not {betas}")

    def __call__(self, model: Machine, batch: Array, rng: Generator) -> Statistics:
        ladder = model.tempered(self.betas)
        if self.x is None:
            self.x = np.broadcast_to(batch, ladder.free_energy(batch).shape[:-1] + batch.shape)
        for _ in range(self.k):
            self.x = tempering_step(ladder, self.x, rng)
        return model.statistics(self.x[0])


@dataclass
class Clamped(Average):
    """A general machine's positive phase: k sweeps of the hidden units, x held at the batch."""

    needs = ("sweep", "joint_statistics")
    k: int = 5

    def __call__(self, model: Machine, batch: Array, rng: Generator) -> Statistics:
        s = _with_random_hidden(model, batch, rng)
        for _ in range(self.k):
            s = model.sweep(s, rng, clamped=True)
        return model.joint_statistics(s)


@dataclass
class Free(Average):
    """A general machine's negative phase: k sweeps of all units, in chains that persist."""

    needs = ("sweep", "joint_statistics")
    k: int = 5
    s: Array | None = no_chains()  # the chains, (n, M + N)

    def __call__(self, model: Machine, batch: Array, rng: Generator) -> Statistics:
        self.s = _with_random_hidden(model, batch, rng) if self.s is None else self.s
        for _ in range(self.k):
            self.s = model.sweep(self.s, rng)
        return model.joint_statistics(self.s)


def _with_random_hidden(model: Any, x: Array, rng: Generator) -> Array:
    return np.hstack([x, rng.integers(2, size=(len(x), model.N))])


def advice(model: Any) -> str:
    """Which phases to pass to `train` for this model."""
    if hasattr(model, "gradient"):
        return "pass no phase, since a directed model has Z = 1"
    if hasattr(model, "sweep"):
        return "pass positive=Clamped() and negative=Free()"
    fit = [p for p in (CD, PCD, Tempered, Exact) if all(hasattr(model, name) for name in p.needs)]
    names = " or ".join(f"{phase.__name__}()" for phase in fit)
    return f"pass negative={names}, and no positive phase" if fit else "see boltzmann.model"
