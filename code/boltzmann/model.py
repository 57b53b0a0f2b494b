"""What a model must have to be scored, trained or sampled. Yours need inherit nothing.

A model is p(x) = exp(−F(x)) / Z for rows x of M numbers. It never changes: `moved` makes another.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol, Self

from numpy.random import Generator
from numpy.typing import ArrayLike

from ._core import Array, Statistics
from ._core.storage import Saved

__all__ = ["Directed", "Enumerable", "Judged", "Layer", "Model", "Sampled", "Saved", "Trainable"]


class Layer(NamedTuple):
    """The units whose states s are listed to find Z, with the rest of the model summed out.

    free_energy: F(s), so that Z = Σ exp(−F): (n, units) → (n,).
    statistics: Σ p (−∇F) over the rows of s, (n, units), with the weights p, (n,).
    values: those that each unit can take, such as (−1, 1) for spins.
    instead: what the error advises if the states are too many.
    shortcut: a quicker way to F of all the states, in order, if there is one.
    """

    units: int
    free_energy: Callable[[Array], Array]
    statistics: Callable[[Array, Array], Statistics]
    values: Sequence[float] = (0, 1)
    instead: str = "use fewer units, or train by sampling"
    shortcut: Callable[[], Iterator[Array]] | None = None


class Model(Protocol):
    """Every model checks its own data."""

    def as_data(self, x: ArrayLike, training: bool) -> Array:
        """x as an array, (n, M), to train on or to score. A ValueError says what is wrong."""


class Enumerable(Model, Protocol):
    """For `log_likelihood`, `log_partition` and the `Exact` phase."""

    def free_energy(self, x: Array) -> Array:
        """F(x): (n, M) → (n,)."""

    def listed_layer(self) -> Layer:
        """The fewest units that must be listed to sum over the whole model."""


class Trainable(Model, Protocol):
    """For `train` with a negative phase."""

    def statistics(self, x: Array) -> Statistics:
        """−∇F averaged over the rows of x, (n, M): an array for each parameter, by name."""

    def moved(self, step: Statistics) -> Self:
        """A new model, with `step` added to the parameters."""


class Directed(Model, Protocol):
    """For `train` with no negative phase, which a model with Z = 1 does not need."""

    def gradient(self, x: Array, rng: Generator) -> Statistics:
        """The whole update for the batch x, (n, M)."""

    def moved(self, step: Statistics) -> Self:
        """A new model, with `step` added to the parameters."""


class Sampled(Model, Protocol):
    """For `run_chains`, and the phases `CD` and `PCD`."""

    def gibbs_step(self, x: Array, rng: Generator) -> Array:
        """One sweep of a chain from each row, which leaves p(x) unchanged: (n, M) → (n, M)."""


class Judged(Model, Protocol):
    """For `train` to tell divergence at any size. Without these it checks only a small model."""

    def rough_log_likelihood(self, x: Array) -> Array | float | None:
        """A stand-in for the mean log p(x) over x, (n, M), or None if the exact one is quick."""

    def independent_log_likelihood(self, x: Array) -> float:
        """The mean log-likelihood that independent units would reach on x, (n, M)."""
