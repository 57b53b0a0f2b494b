"""Gradient ascent, for any model."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from .._core import Array, Statistics, as_count
from ..phases import Phase
from .gradients import difference

Optimiser = Callable[[Statistics], Statistics]


def two_phases(positive: Phase, negative: Phase) -> Phase:
    """The gradient of the log-likelihood: the data's average minus the model's."""

    def gradient(model: Any, batch: Array, rng: Generator) -> Statistics:
        return difference(positive(model, batch, rng), negative(model, batch, rng))

    return gradient


def ascend(
    model: Any,
    gradient: Phase,
    batches: Iterator[Array],
    rates: Array,
    optimiser: Optimiser,
    rng: Generator,
) -> Iterator[Any]:
    """θ ← θ + rate × direction, once for each of the `rates`. Yields each new model."""
    for rate in rates:
        direction = optimiser(gradient(model, next(batches), rng))
        model = model.moved({name: rate * d for name, d in direction.items()})
        yield model


def minibatches(data: Array, size: int | None, rng: Generator) -> Iterator[Array]:
    """Endless batches of equal size. Each pass visits every row once, in a new order."""
    size = len(data) if size is None else min(as_count(size, "batch_size"), len(data))
    order = np.arange(0)
    while True:
        if len(order) < size:  # what is left of this pass opens the next batch
            order = np.concatenate([order, rng.permutation(len(data))])
        yield data[order[:size]].astype(float, copy=False)
        order = order[size:]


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
