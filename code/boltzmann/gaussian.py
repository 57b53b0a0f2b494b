"""The restricted Boltzmann machine with real-valued visible units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, Rng, Statistics, as_floats, as_parameter
from ._core.bases import Hidden, Restricted, Visible
from ._core.inputs import as_pairs, as_rows, as_table, row_weights
from .logistic import bernoulli, sigmoid, softplus
from .model import Layer

FAR = 100  # data so many widths from the machine, and at least so far, were not scaled


@dataclass(frozen=True, eq=False)
class GaussianRBM(Restricted):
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
        super().__post_init__()
        sigma = np.full(self.M, sigma) if sigma.ndim == 0 else sigma
        object.__setattr__(self, "sigma", as_parameter(sigma, "sigma", (self.M,)))
        if self.sigma.min() <= 0:
            raise ValueError(f"sigma must be positive, but holds {self.sigma.min():g}")

    def energy(self, x: Visible, h: Hidden) -> Array:
        """E(x, h): (n, M), (n, N) → (n,)."""
        x, h = as_pairs(x, h)
        return self._well(x) - (self._hidden_input(x) * h).sum(-1)

    def free_energy(self, x: Visible) -> Array:
        """F(x) = −log Σ_h exp(−E): (n, M) → (n,)."""
        return self._well(x) - softplus(self._hidden_input(x)).sum(-1)

    def p_h_given_x(self, x: Visible) -> Array:
        """p(h_j = 1 | x): (n, M) → (n, N)."""
        return sigmoid(self._hidden_input(x))

    def mean_x_given_h(self, h: Hidden) -> Array:
        """The mean of the normal distribution p(x|h), whose widths are s: (n, N) → (n, M)."""
        return self.a + h @ self.W.T

    def gibbs_step(self, x: ArrayLike, rng: Rng = None) -> Array:
        """One sweep of block Gibbs sampling, x → h → x′: (n, M) → (n, M)."""
        h = bernoulli(self.p_h_given_x(x), rng)
        return rng.normal(self.mean_x_given_h(h), self.sigma)

    def statistics(self, x: ArrayLike, p: ArrayLike | None = None) -> Statistics:
        """−∇F for W, a, b and log s, averaged over the rows of x, (n, M), or weighted by `p`."""
        x = as_table(x, self.M, values="real")
        return self._averages(x, self.p_h_given_x(x), p, spread=0)

    def hidden_free_energy(self, h: Hidden) -> Array:
        """−log ∫ exp(−E) dx: (n, N) → (n,)."""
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

    def as_data(self, x: ArrayLike, training: bool) -> Array:
        """Check data, (n, M): any finite numbers, but for training on the machine's own scale."""
        if not training:
            return as_rows(x, self.M, values="real", floats=False)
        x = as_table(x, self.M, "data", "real")
        beyond = np.abs(x - self.a) - np.abs(self.W).sum(axis=1)  # every mean of p(x|h)
        if (beyond > FAR * np.maximum(self.sigma, 1)).any():
            raise ValueError(
                f"data run from {x.min():g} to {x.max():g}, over {FAR} widths from the machine: "
                "standardise each column, or divide 0-255 pixels by 255"
            )
        return x

    def listed_layer(self) -> Layer:
        """The hidden layer, since real values cannot be listed."""
        instead = (
            "use fewer hidden units; or estimate averages by Gibbs sampling, with CD() or PCD(), "
            "and compare rows by model.free_energy, which is −log p(x) plus a constant"
        )
        return Layer(self.N, self.hidden_free_energy, self.hidden_statistics, instead=instead)

    def independent_log_likelihood(self, x: Array) -> float:
        """The mean log-likelihood of x, (n, M), under independent normal units."""
        variance = np.maximum(x.var(axis=0), np.minimum(self.sigma, self.floor) ** 2)
        return -float((np.log(2 * np.pi * variance) + x.var(axis=0) / variance).sum()) / 2

    _means = mean_x_given_h

    def _log_volume(self, m: Array) -> float:
        return np.log(np.sqrt(2 * np.pi) * self.sigma).sum()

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
