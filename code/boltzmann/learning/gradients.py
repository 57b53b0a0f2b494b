"""The exact gradient, what CD gives in its place, and how the two compare."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array, Statistics, as_count, checked
from .._core.inputs import as_table
from ..blockgibbs import conditional_tables
from ..enumeration import histogram, states
from ..phases import model_statistics
from ..rbm import RBM

Data = Annotated[Any, lambda x, model: as_table(x, model.M, values="binary")]  # in any form
Sweeps = Annotated[int, lambda k, *_: as_count(k, "k")]


def difference(positive: Statistics, negative: Statistics) -> Statistics:
    """Positive phase minus negative phase, parameter by parameter."""
    return {name: positive[name] - negative[name] for name in positive}


def exact_gradient(model: Any, x: ArrayLike) -> Statistics:
    """∇L for the data x, (n, M), with the model's average summed exactly."""
    negative = model_statistics(model)
    return difference(model.statistics(x), negative)


def expected_cd_gradient(model: RBM, x: Data, k: Sweeps) -> Statistics:
    """The CD-k update averaged over all its randomness: exact, from the transition matrix."""
    up, down = conditional_tables(model)  # p(h|x) and p(x|h): one sweep is up @ down
    p = histogram(x)
    for _ in range(k):
        p = p @ up @ down
    return difference(model.statistics(x), model.statistics(states(model.M), p))


expected_cd_gradient = checked(expected_cd_gradient)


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
