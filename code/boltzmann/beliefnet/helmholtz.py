"""A belief net with a second net that guesses its hidden layers, and their wake–sleep update."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array, Seed, Statistics
from .._core.bases import Binary
from .._core.blocks import binary_rows
from .._core.inputs import as_rows, has_grey
from ..model import Layer
from .net import SigmoidBeliefNet
from .sums import hidden_states

SMALL = 10  # units in a layer whose states are quick to sum over


@dataclass(frozen=True, eq=False)
class TwoWay(Binary):
    """A belief net p, and a belief net q with the same layers upside down."""

    p: SigmoidBeliefNet
    q: SigmoidBeliefNet

    def __post_init__(self) -> None:
        if self.q.sizes != self.p.sizes[::-1]:
            raise ValueError(f"q must have the layers {self.p.sizes[::-1]}, not {self.q.sizes}")

    @property
    def M(self) -> int:
        """The number of visible units."""
        return self.p.M

    def recognise(self, x: ArrayLike, rng: Seed = None) -> list[Array]:
        """A state of p for each row of x, (n, M), drawn by one pass up through q."""
        return self.q.sample_below(x, rng)[::-1]


def pass_up(net: TwoWay, x: Array) -> tuple[list[Array], float]:
    """States that q draws above x, and the mean of log p − log q, but for the top layer's prior."""
    s = net.recognise(x, 0)
    return s, float((net.p.log_factors(s)[:-1] - net.q.log_factors(s[::-1])[:-1]).sum(0).mean())


@dataclass(frozen=True, eq=False)
class HelmholtzMachine(TwoWay):
    """A belief net p, and a recognition net q that guesses its hidden layers from x.

    q is a belief net upside down: x is held in its top layer, whose biases therefore play no part.
    """

    @classmethod
    def around(cls, p: SigmoidBeliefNet, rng: Seed = None) -> Self:
        """The net p with a recognition net that knows nothing yet."""
        return cls(p, SigmoidBeliefNet.random(p.sizes[::-1], rng))

    def wake_and_sleep(self, x: Array, rng: np.random.Generator) -> Statistics:
        """The update for both nets: each learns to predict the states that the other draws."""
        awake = self.recognise(x, rng)  # the data, and q's guesses at their causes
        dream = self.p.sample(len(x), rng)  # fantasies, whose causes are known
        wake = self.p.delta_rule(awake)
        sleep = self.q.delta_rule(dream[::-1])  # q has the layers upside down
        return together(wake, sleep)

    gradient = wake_and_sleep  # what `train` follows, though no one function has this gradient

    def guess(self, x: ArrayLike) -> Array:
        """q(h | x) for one x, (M,), in the order of `hidden_states`: shape (2^N,)."""
        x, h = as_rows(x, self.M, values="binary"), hidden_states(self.p)
        if x.size != self.M:
            raise ValueError(f"x must be a single row, but has shape {x.shape}")
        factors = self.q.log_factors([*h[::-1], np.tile(x.ravel(), (len(h[0]), 1))])
        return np.exp(factors[:-1].sum(axis=0))  # x is given, so its own factor is left out

    def moved(self, step: Statistics) -> Self:
        """A new pair, with `step` added. The names of the parameters of q begin with "q"."""
        sleep = {name[1:]: part for name, part in step.items() if name.startswith("q")}
        return type(self)(self.p.moved(step), self.q.moved(sleep))

    def free_energy(self, x: ArrayLike) -> Array:
        """F(x) = −log p(x), in which q plays no part: (n, M) → (n,)."""
        return self.p.free_energy(x)

    def listed_layer(self) -> Layer:
        """That of p."""
        return self.p.listed_layer()

    def rough_log_likelihood(self, x: Array) -> float:
        """The mean log p(x), or in a large net its variational bound. Grey values are sampled."""
        if max(self.p.sizes[1:]) <= SMALL:
            return -self.free_energy(binary_rows(x) if has_grey(x) else x).mean()
        s, below = pass_up(self, binary_rows(x))
        return below + self.p.log_factors(s)[-1].mean()


def together(p: Statistics, q: Statistics) -> Statistics:
    """The updates of the two nets as one, in the form that `moved` takes."""
    return p | {f"q{name}": step for name, step in q.items()}
