"""`train`: gradient ascent with its checks, its snapshots, and its rescue at Ctrl-C."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._core import Seed, Statistics, as_count, as_number, check_room
from ..model import Directed, Trainable
from ..phases import Average, Phase, advice, data_statistics
from .ascent import Optimiser, ascend, minibatches, two_phases
from .divergence import LOWER_RATE, can_judge, check_machine
from .rescue import guarded

Machine = TypeVar("Machine", bound=Trainable | Directed)


@dataclass(frozen=True)
class Run(Generic[Machine]):
    """Snapshots of a training run: `models[i]` is the machine after `updates[i]` updates.

    `negative` is the negative phase as it ended: look at its chains, or train on with it.
    """

    updates: list[int]
    models: list[Machine]
    negative: Phase | None

    @property
    def model(self) -> Machine:
        """The machine at the end."""
        return self.models[-1]


def train(
    model: Machine,
    data: ArrayLike,
    negative: Phase | None = None,
    *,
    updates: int,
    rate: float,
    falling: bool = False,
    batch_size: int | None = None,
    positive: Phase = data_statistics,
    optimiser: Optimiser = lambda gradient: gradient,
    frozen: Collection[str] = (),
    snapshots: int = 20,
    check: bool | None = None,
    rng: Seed = None,
) -> Run[Machine]:
    """Gradient ascent from `model` on `data`, (n, M), with `negative` as the negative phase.

    negative: such as `CD()`. Leave it out for a directed model, which has none.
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
    rng, rate = np.random.default_rng(rng), as_number(rate, "rate")
    check_room((as_count(updates, "updates"),), "the schedule", "make fewer updates")
    rates = np.linspace(rate, 0 if falling else rate, updates, endpoint=False)
    data, gradient = model.as_data(data, training=True), _gradient(model, positive, negative)
    if check and not can_judge(model, data):
        raise ValueError("check=True needs a small model, or the methods of boltzmann.model.Judged")
    if check is None:
        own = (p in (None, data_statistics) or isinstance(p, Average) for p in (positive, negative))
        check = all(own) and can_judge(model, data)
    wanted = {updates * i // snapshots for i in range(as_count(snapshots, "snapshots"))}
    kept, batches = {0: model}, minibatches(data, batch_size, rng)
    models = ascend(model, gradient, batches, rates, _freezing(optimiser, frozen), rng)

    def so_far() -> Run[Machine]:
        return Run(list(kept), list(kept.values()), negative)

    with guarded(so_far):  # at Ctrl-C, the error carries the run so far
        for before, latest in enumerate(models):
            kept[before + 1] = latest
            if before not in wanted:
                del kept[before]
        if check:
            check_machine(so_far().models, data, LOWER_RATE)
    return so_far()


def _gradient(model: Any, positive: Phase, negative: Phase | None) -> Phase:
    """What to climb, once the phases are known to suit the model."""
    for phase in positive, negative:
        if isinstance(phase, Average):
            phase.suited(model)
    if negative is not None:
        return two_phases(positive, negative)
    if not hasattr(model, "gradient"):
        raise ValueError(f"a {type(model).__name__} needs a negative phase: {advice(model)}")
    return type(model).gradient if positive is data_statistics else positive


def _freezing(optimiser: Optimiser, frozen: Collection[str]) -> Optimiser:
    """The optimiser, with a direction of zero for the frozen parameters."""

    def held(gradient: Statistics) -> Statistics:
        direction = optimiser(gradient)
        if not direction.keys() >= set(frozen):
            raise ValueError(f"frozen must list some of {list(direction)}, not {frozen!r}")
        return direction | {name: 0 * direction[name] for name in frozen}

    return held if len(frozen) else optimiser
