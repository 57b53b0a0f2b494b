"""Three small networks of true-or-false nodes, in which state 1 is true."""

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array, as_finite
from .network import BayesNet


def binary_table(p_true: ArrayLike) -> Array:
    """The table of a node with two states, from P(true) given its parents: (...) → (..., 2)."""
    p = as_finite(p_true, "p_true")
    return np.stack([1 - p, p], axis=-1)


def sprinkler() -> BayesNet:
    """Cloud affects the Sprinkler and the Rain, and either can make the grass Wet."""
    return BayesNet(
        {
            "C": ([], binary_table(0.5)),
            "S": (["C"], binary_table([0.5, 0.1])),
            "R": (["C"], binary_table([0.2, 0.8])),
            "W": (["S", "R"], binary_table([[0, 0.9], [0.9, 0.99]])),
        }
    )


def burglary(rate: float = 0.001, false_alarm: float = 0.001) -> BayesNet:
    """A Burglar or an Earthquake may set off the Alarm, and then John and Mary may call.

    rate: the probability of a burglary. Earthquakes are twice as common.
    false_alarm: the probability that the alarm rings with neither.
    The defaults are the numbers of Russell and Norvig.
    """
    return BayesNet(
        {
            "B": ([], binary_table(rate)),
            "E": ([], binary_table(2 * rate)),
            "A": (["B", "E"], binary_table([[false_alarm, 0.29], [0.94, 0.95]])),
            "J": (["A"], binary_table([0.05, 0.9])),
            "M": (["A"], binary_table([0.01, 0.7])),
        }
    )


def exclusive_or(noise: float = 0.0) -> BayesNet:
    """X says whether just one of A and B is true, and is wrong with probability `noise`."""
    return BayesNet(
        {
            "A": ([], binary_table(0.8)),
            "B": ([], binary_table(0.5)),
            "X": (["A", "B"], binary_table([[noise, 1 - noise], [1 - noise, noise]])),
        }
    )
