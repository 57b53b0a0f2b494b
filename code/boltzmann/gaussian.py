"""The restricted Boltzmann machine with real-valued visible units (Section 14.4.2)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._core.conversion import as_floats, as_parameter, freeze_layers
from ._core.inputs import as_pairs, as_rows, as_table
from ._core.storage import File, load_model, save_model
from ._core.types import Array, Seed, Statistics
from ._core.weights import row_weights
from .logistic import bernoulli, sigmoid, softplus


@dataclass(frozen=True, eq=False)
class GaussianRBM:
    """E(x, h) = Σ (x_i − a_i)² / 2s_i² − b·h − Σ x_i W_ij h_j / s_i², for real-valued x.

    W: (M, N), a: (M,), b: (N,). `sigma` holds the widths s: shape (M,), or one for all.
    Training moves log s, and does not take a width below `floor`, which suits data
    scaled to about unit variance.
    """

    W: Array
    a: Array
    b: Array
    sigma: Array
    floor: float = 0.05

    def __post_init__(self) -> None:
        W, sigma = as_floats(self.W, "W"), as_floats(self.sigma, "sigma")
        if W.ndim != 2:
            raise ValueError(f"W must have shape (M, N), not {W.shape}")
        freeze_layers(self)
        sigma = np.full(self.M, sigma) if sigma.ndim == 0 else sigma
        object.__setattr__(self, "sigma", as_parameter(sigma, "sigma", (self.M,)))
        if self.sigma.min() <= 0:
            raise ValueError(f"sigma must be positive, but holds {self.sigma.min():g}")

    def save(self, path: File) -> None:
        """Write the machine to an `.npz` file. An interrupted save leaves the old file whole."""
        save_model(path, self)

    @classmethod
    def load(cls, path: File) -> Self:
        """Read a machine that `save` wrote."""
        return load_model(path, cls)

    @property
    def M(self) -> int:
        """The number of visible units."""
        return self.W.shape[0]

    @property
    def N(self) -> int:
        """The number of hidden units."""
        return self.W.shape[1]

    def energy(self, x: ArrayLike, h: ArrayLike) -> Array:
        """E(x, h): (n, M), (n, N) → (n,)."""
        x, h = as_pairs(self._visible(x), as_rows(h, self.N, "h"))
        return self._well(x) - (self._hidden_input(x) * h).sum(-1)

    def free_energy(self, x: ArrayLike) -> Array:
        """F(x) = −log Σ_h exp(−E): (n, M) → (n,)."""
        x = self._visible(x)
        return self._well(x) - softplus(self._hidden_input(x)).sum(-1)

    def p_h_given_x(self, x: ArrayLike) -> Array:
        """p(h_j = 1 | x): (n, M) → (n, N)."""
        return sigmoid(self._hidden_input(self._visible(x)))

    def mean_x_given_h(self, h: ArrayLike) -> Array:
        """The mean of the normal distribution p(x|h), whose widths are s: (n, N) → (n, M)."""
        return self.a + as_rows(h, self.N, "h") @ self.W.T

    def gibbs_step(self, x: ArrayLike, rng: Seed = None) -> Array:
        """One sweep of block Gibbs sampling, x → h → x′: (n, M) → (n, M)."""
        rng = np.random.default_rng(rng)
        h = bernoulli(self.p_h_given_x(x), rng)
        return rng.normal(self.mean_x_given_h(h), self.sigma)

    def statistics(self, x: ArrayLike, p: ArrayLike | None = None) -> Statistics:
        """−∇F for W, a, b and log s, averaged over the rows of x, (n, M), or weighted by `p`."""
        x = as_table(x, self.M, values="real")
        return self._averages(x, self.p_h_given_x(x), p, spread=0)

    def hidden_free_energy(self, h: ArrayLike) -> Array:
        """−log ∫ exp(−E) dx: (n, N) → (n,)."""
        h = as_rows(h, self.N, "h")
        gain = (self.mean_x_given_h(h) ** 2 - self.a**2) / (2 * self.sigma**2)
        return -h @ self.b - (gain + np.log(np.sqrt(2 * np.pi) * self.sigma)).sum(-1)

    def hidden_statistics(self, h: ArrayLike, p: ArrayLike | None = None) -> Statistics:
        """`statistics` from the other side: h, (n, N), is given, and x is averaged over p(x|h)."""
        h = as_table(h, self.N, "h")
        return self._averages(self.mean_x_given_h(h), h, p, spread=1)

    def moved(self, step: Statistics) -> Self:
        """A new machine, with `step` added to W, a, b and log s."""
        lowest = np.minimum(self.sigma, self.floor)
        sigma = np.maximum(self.sigma * np.exp(step["log_sigma"]), lowest)
        W, a, b = self.W + step["W"], self.a + step["a"], self.b + step["b"]
        return replace(self, W=W, a=a, b=b, sigma=sigma)

    def _visible(self, x: ArrayLike) -> Array:
        return as_rows(x, self.M, values="real")

    def _well(self, x: Array) -> Array:
        return (((x - self.a) / self.sigma) ** 2).sum(-1) / 2

    def _hidden_input(self, x: Array) -> Array:
        return self.b + x / self.sigma**2 @ self.W

    def _averages(self, x: Array, h: Array, p: ArrayLike | None, spread: float) -> Statistics:
        """⟨−∇E⟩, where each x_i scatters about the given value with variance `spread` s_i²."""
        p, v = row_weights(p, len(x)), self.sigma**2
        return {
            "W": ((x / v).T * p) @ h,
            "a": p @ ((x - self.a) / v),
            "b": p @ h,
            "log_sigma": p @ (((x - self.a) ** 2 - 2 * x * (h @ self.W.T)) / v + spread),
        }
