"""The gradient of the mean log-likelihood, and the loop that climbs it.

A gradient is a dictionary with one array for each parameter, and points uphill.
"""

from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._core.inputs import as_table
from .._core.limits import as_count, as_number, check_room
from .._core.types import Array, Seed, Statistics
from ..blockgibbs import conditional_tables
from ..enumeration import histogram, states
from ..general import BoltzmannMachine
from ..likelihood import Model
from ..phases import (
    CD,
    PCD,
    Clamped,
    Exact,
    Free,
    Phase,
    Tempered,
    data_statistics,
    model_statistics,
)
from ..rbm import RBM, GaussianRBM
from .divergence import LOWER_RATE, check_machine
from .divergence import Diverged as Diverged
from .rescue import guarded

Machine = TypeVar("Machine", RBM, GaussianRBM, BoltzmannMachine)
FAR = 100  # data so many widths from a Gaussian machine, and at least so far, were not scaled


def difference(positive: Statistics, negative: Statistics) -> Statistics:
    """Positive phase minus negative phase, parameter by parameter."""
    return {name: positive[name] - negative[name] for name in positive}


def exact_gradient(model: Model, x: ArrayLike) -> Statistics:
    """∇L for the data x, (n, M), with the model's average summed exactly."""
    negative = model_statistics(model)
    return difference(model.statistics(x), negative)


def expected_cd_gradient(model: RBM, x: ArrayLike, k: int) -> Statistics:
    """The CD-k update averaged over all its randomness: exact, from the transition matrix."""
    up, down = conditional_tables(model)  # the matrix of one sweep is up @ down
    p = histogram(as_table(x, model.M, values="binary"))
    for _ in range(as_count(k, "k")):
        p = p @ up @ down
    return difference(model.statistics(x), model.statistics(states(model.M), p))


def flatten(gradient: Statistics) -> Array:
    """All the components of a gradient in one vector."""
    return np.concatenate([np.ravel(part) for part in gradient.values()])


def error_and_cosine(estimate: Statistics, exact: Statistics) -> tuple[float, float]:
    """|estimate − exact| / |exact|, and the cosine of the angle between the two."""
    u, g = flatten({name: estimate[name] for name in exact}), flatten(exact)
    if not (u.any() and g.any()):
        raise ValueError("a gradient of zero has no direction to compare")
    norm = np.linalg.norm
    return float(norm(u - g) / norm(g)), float(u @ g / (norm(u) * norm(g)))


class Adam:
    """Divide a running mean of each component of the gradient by its running size."""

    def __init__(self) -> None:
        self.t = 0
        self.mean: Statistics = {}
        self.square: Statistics = {}

    def __call__(self, gradient: Statistics) -> Statistics:
        self.t += 1
        direction = {}
        for name, g in gradient.items():
            self.mean[name] = 0.9 * self.mean.get(name, 0) + 0.1 * g
            self.square[name] = 0.999 * self.square.get(name, 0) + 0.001 * g**2
            size = np.sqrt(self.square[name] / (1 - 0.999**self.t))
            direction[name] = self.mean[name] / (1 - 0.9**self.t) / (size + 1e-8)
        return direction


@dataclass(frozen=True)
class Run(Generic[Machine]):
    """Snapshots of a training run: `models[i]` is the machine after `updates[i]` updates.

    `negative` is the negative phase as it ended: look at its chains, or train on with it.
    """

    updates: list[int]
    models: list[Machine]
    negative: Phase

    @property
    def model(self) -> Machine:
        """The machine at the end."""
        return self.models[-1]


class _History:
    """The first model of a run of so many `updates`, its latest, and evenly spaced `snapshots`."""

    def __init__(self, model: Any, negative: Phase, updates: int, snapshots: int) -> None:
        self.wanted = {updates * i // snapshots for i in range(as_count(snapshots, "snapshots"))}
        self.negative, self.kept, self.latest = negative, {0: model}, (0, model)

    def add(self, model: Any) -> None:
        """Note the model after one more update."""
        done = self.latest[0] + 1
        self.latest = done, model
        if done in self.wanted:
            self.kept[done] = model

    def run(self) -> Run[Any]:
        """The run so far."""
        models = self.kept | dict([self.latest])
        return Run(list(models), list(models.values()), self.negative)


def train(
    model: Machine,
    data: ArrayLike,
    negative: Phase,
    *,
    updates: int,
    rate: float,
    falling: bool = False,
    batch_size: int | None = None,
    positive: Phase = data_statistics,
    optimiser: Callable[[Statistics], Statistics] = lambda gradient: gradient,
    frozen: Collection[str] = (),
    snapshots: int = 20,
    check: bool | None = None,
    rng: Seed = None,
) -> Run[Machine]:
    """Gradient ascent from `model` on `data`, (n, M), with `negative` as the negative phase.

    rate: the step size; with `falling`, it falls linearly to zero.
    batch_size: rows in each update; all of them by default.
    positive: exact by default; `Clamped()` samples it in a general machine.
    optimiser: turns the gradient into a direction, as `Adam()` does.
    frozen: the names of parameters to leave alone, such as "log_sigma".
    snapshots: how many evenly spaced machines to keep, besides the first.
    check: raise `Diverged` if the likelihood ends clearly lower than it began. By default
        it does, unless a phase is a function of your own, which may have another aim.
    """
    positive, negative, optimiser = deepcopy((positive, negative, optimiser))  # they keep state
    rng, sizes = np.random.default_rng(rng), _schedule(updates, rate, falling)
    data, history = _as_data(model, data), _History(model, negative, updates, snapshots)
    batches = minibatches(data, batch_size, rng)
    with guarded(history.run):  # at Ctrl-C, the error carries the run so far
        for size in sizes:
            batch = next(batches)
            gradient = difference(positive(model, batch, rng), negative(model, batch, rng))
            model = model.moved(_step(optimiser(gradient), size, frozen))
            history.add(model)
        if check or (check is None and _are_standard(model, positive, negative)):
            check_machine(history.run().models, data, LOWER_RATE)
    return history.run()


def minibatches(data: Array, size: int | None, rng: np.random.Generator) -> Iterator[Array]:
    """Endless batches of equal size. Each pass visits every row once, in a new order."""
    size = len(data) if size is None else min(as_count(size, "batch_size"), len(data))
    order = np.arange(0)
    while True:
        if len(order) < size:  # what is left of this pass opens the next batch
            order = np.concatenate([order, rng.permutation(len(data))])
        yield data[order[:size]].astype(float, copy=False)
        order = order[size:]


def _as_data(model: Model, data: ArrayLike) -> Array:
    if not isinstance(model, GaussianRBM):
        return as_table(data, model.M, "data")
    data = as_table(data, model.M, "data", "real")
    beyond = np.abs(data - model.a) - np.abs(model.W).sum(axis=1)  # every mean of p(x|h)
    if (beyond > FAR * np.maximum(model.sigma, 1)).any():
        raise ValueError(
            f"data run from {data.min():g} to {data.max():g}, over {FAR} widths from the machine: "
            "standardise each column, or divide 0-255 pixels by 255"
        )
    return data


def _are_standard(model: Model, positive: Phase, negative: Phase) -> bool:
    """Whether all are the package's own, and so are meant to raise the likelihood."""
    known = Exact | CD | PCD | Tempered | Clamped | Free
    usual = positive is data_statistics or isinstance(positive, known)
    return usual and isinstance(negative, known) and isinstance(model, Model)


def _schedule(updates: int, rate: float, falling: bool) -> Array:
    """The step size of each update."""
    rate, updates = as_number(rate, "rate"), as_count(updates, "updates")
    check_room((updates,), "the schedule", "make fewer updates")
    return np.linspace(rate, 0 if falling else rate, updates, endpoint=False)


def _step(direction: Statistics, size: float, frozen: Collection[str]) -> Statistics:
    """`size` times the direction, and zero for the frozen parameters."""
    if not direction.keys() >= set(frozen):
        raise ValueError(f"frozen must list some of {list(direction)}, not {frozen!r}")
    return {name: (0 if name in frozen else size) * d for name, d in direction.items()}
