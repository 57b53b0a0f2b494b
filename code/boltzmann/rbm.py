"""The restricted Boltzmann machine.

Methods take one sample a row and accept a single row too. Binary layers accept values
between 0 and 1, since the energy is linear in each layer and a mean may stand for a sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, Rng, Seed, Statistics, as_count, as_finite, check_room
from ._core.bases import Binary, Hidden, Restricted, Visible, Weights
from ._core.blocks import column_sums, scale_rows
from ._core.inputs import as_pairs, as_rows, as_table, row_weights
from ._core.meanfield import unit_entropy
from ._core.softplus_sums import HALF, by_halves
from .gaussian import GaussianRBM
from .logistic import bernoulli, sigmoid, softplus
from .model import Layer

__all__ = ["RBM", "GaussianRBM"]

Batch = Annotated[Any, lambda x, model: np.atleast_2d(model._visible(x))]  # (n, M), in any form


@dataclass(frozen=True, eq=False)
class RBM(Restricted, Binary):
    """E(x, h) = −a·x − b·h − xᵀWh, with W: (M, N), a: (M,), b: (N,).

    `RBM.stack` joins S machines into one, so that many seeds train for the price of a few.
    Its arrays have shapes (S, M, N), (S, 1, M) and (S, 1, N), the same formulas apply by
    broadcasting, and every result gains a first axis of length S.
    """

    W: Array
    a: Array
    b: Array

    @classmethod
    def random(cls, M: int, N: int, rng: Seed = None, scale: float = 0.1) -> Self:
        """Weights and biases drawn from a normal distribution of standard deviation `scale`."""
        rng, M, N = np.random.default_rng(rng), as_count(M, "M"), as_count(N, "N")
        check_room((M, N), "the weights", "use fewer units")
        return cls(rng.normal(0, scale, (M, N)), rng.normal(0, scale, M), rng.normal(0, scale, N))

    @classmethod
    def from_base_rates(cls, x: ArrayLike, N: int, rng: Seed = None, scale: float = 0.01) -> Self:
        """A start for training: small weights, and each unit on as often as in x, (n, M).

        One extra 0 and one extra 1 are counted, so that a constant column gets a finite bias.
        With `scale=0` this is the model of independent units.
        """
        x = as_table(x, None, floats=False)
        on = (column_sums(x) + 1) / (len(x) + 2)
        return cls(cls.random(len(on), N, rng, scale).W, np.log(on / (1 - on)), np.zeros(N))

    @classmethod
    def stack(cls, machines: Sequence["RBM"]) -> Self:
        """Machines of one size, side by side."""
        if len(shapes := {m.W.shape for m in machines}) != 1:
            raise ValueError(f"a stack needs machines of one size, not {sorted(shapes)}")
        W, a, b = zip(*((m.W, [m.a], [m.b]) for m in machines), strict=True)
        return cls(np.stack(W), np.stack(a), np.stack(b))

    def unstack(self) -> list["RBM"]:
        """The machines of a stack."""
        return [RBM(W, a[0], b[0]) for W, a, b in zip(self.W, self.a, self.b, strict=True)]

    def energy(self, x: Visible, h: Hidden) -> Array:
        """E(x, h): (n, M), (n, N) → (n,)."""
        x, h = as_pairs(x, h)
        return -(self.a * x).sum(-1) - ((self.b + x @ self.W) * h).sum(-1)

    def free_energy(self, x: Visible) -> Array:
        """F(x) = −log Σ_h exp(−E): (n, M) → (n,)."""
        return -(self.a * x).sum(-1) - softplus(self.b + x @ self.W).sum(-1)

    def p_h_given_x(self, x: Visible) -> Array:
        """p(h_j = 1 | x): (n, M) → (n, N)."""
        return sigmoid(self.b + x @ self.W)

    def p_x_given_h(self, h: Hidden) -> Array:
        """p(x_i = 1 | h): (n, N) → (n, M)."""
        return sigmoid(self.a + h @ self.W.mT)

    def gibbs_step(self, x: ArrayLike, rng: Rng = None) -> Array:
        """One sweep of block Gibbs sampling, x → h → x′: (n, M) → (n, M)."""
        h = bernoulli(self.p_h_given_x(x), rng)
        return bernoulli(self.p_x_given_h(h), rng)

    def statistics(self, x: Batch, p: Weights = None) -> Statistics:
        """−∇F, averaged over the rows of x, (n, M), or weighted by `p`, (n,)."""
        h = self.p_h_given_x(x)
        return {"W": x.mT @ scale_rows(h, p), "a": p @ x, "b": p @ h}

    def hidden_free_energy(self, h: Hidden) -> Array:
        """−log Σ_x exp(−E), the free energy with the layers' roles swapped: (n, N) → (n,)."""
        return -(self.b * h).sum(-1) - softplus(self.a + h @ self.W.mT).sum(-1)

    def hidden_statistics(self, h: ArrayLike, p: ArrayLike | None = None) -> Statistics:
        """`statistics` from the other side: h, (n, N), is given, and x is averaged over p(x|h)."""
        swapped = self.transposed().statistics(h, p)
        return {"W": swapped["W"].mT, "a": swapped["b"], "b": swapped["a"]}

    def transposed(self) -> "RBM":
        """The same machine upside down: its hidden layer is the visible one."""
        return RBM(self.W.mT, self.b, self.a)

    def tempered(self, beta: ArrayLike) -> "RBM":
        """The machine with energy βE. Values of β of shape (S,) give a stack of S machines."""
        beta = as_finite(beta, "beta")
        if beta.ndim == 0:
            return RBM(*(np.multiply(beta, v) for v in (self.W, self.a, self.b)))
        return RBM(*(np.multiply.outer(beta, np.atleast_2d(v)) for v in (self.W, self.a, self.b)))

    def moved(self, step: Statistics) -> Self:
        """A new machine, with `step` added to the parameters."""
        return type(self)(self.W + step["W"], self.a + step["a"], self.b + step["b"])

    def listed_layer(self) -> Layer:
        """The layer with fewer units."""
        instead = (
            "estimate log Z by annealed importance sampling, with ais.estimate_log_partition"
            + " on each machine of model.unstack()" * (self.W.ndim > 2)
            + ", and averages by Gibbs sampling, with CD() or PCD()"
        )
        pays = min(self.M, self.N) >= HALF and type(self) is RBM  # a subclass may have its own F
        W, a, b = (self.W, self.a, self.b) if self.M <= self.N else (self.W.mT, self.b, self.a)
        rest = (0, 1), instead, partial(by_halves, W, a, b) if pays else None
        if self.M <= self.N:
            return Layer(self.M, self.free_energy, self.statistics, *rest)
        return Layer(self.N, self.hidden_free_energy, self.hidden_statistics, *rest)

    _means, _log_volume = p_x_given_h, staticmethod(unit_entropy)

    def _visible(self, x: ArrayLike) -> Array:
        return self._rows(as_rows(x, self.M))

    def _weights(self, x: Array, p: ArrayLike | None) -> Array:
        """The weights `p`, equal by default, shaped so that `p @ x` has the shape of `a`."""
        if x.ndim > self.W.ndim:
            raise ValueError(f"x must have one row for each sample, but has shape {x.shape}")
        p = row_weights(p, x.shape[-2])
        return p if self.W.ndim == 2 else p[..., None, :]
