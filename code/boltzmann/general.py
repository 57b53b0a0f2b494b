"""The general Boltzmann machine, in which any two units may be coupled."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, Seed, Statistics, as_count, as_floats, as_parameter, check_room, meanfield
from ._core.bases import Binary, Visible
from ._core.blocks import block_rows, row_blocks
from ._core.inputs import as_rows, as_table, row_weights
from .distributions import boltzmann_distribution
from .enumeration import MAX_TABLE_UNITS, check_size, states
from .logistic import bernoulli, log_sum_exp, sigmoid
from .model import Layer


@dataclass(frozen=True, eq=False)
class BoltzmannMachine(Binary):
    """K binary units s, of which the first M are visible and the other N hidden.

    J: (K, K) couplings, symmetric with a zero diagonal. c: (K,) biases.
    """

    J: Array
    c: Array
    N: int = 0

    def __post_init__(self) -> None:
        J = as_parameter(self.J, "J")
        if J.ndim != 2 or J.shape[0] != J.shape[1]:
            raise ValueError(f"J must be a square matrix, but has shape {J.shape}")
        if not np.allclose(J, J.T, rtol=1e-12, atol=1e-12) or J.diagonal().any():
            raise ValueError("J must be symmetric, with a zero diagonal: put biases in c")
        if as_count(self.N, "N", least=0) >= len(J):
            raise ValueError(f"N = {self.N} hidden units leave none of the {len(J)} visible")
        object.__setattr__(self, "J", J)
        object.__setattr__(self, "c", as_parameter(self.c, "c", (len(J),)))

    @classmethod
    def random(cls, M: int, N: int, rng: Seed = None, scale: float = 0.1) -> Self:
        """Couplings and biases drawn from a normal distribution of standard deviation `scale`."""
        rng, K = np.random.default_rng(rng), as_count(M, "M") + as_count(N, "N", least=0)
        check_room((K, K), "the couplings", "use fewer units")
        upper = np.triu(rng.normal(0, scale, (K, K)), 1)
        return cls(upper + upper.T, rng.normal(0, scale, K), N)

    @classmethod
    def from_ising(cls, couplings: ArrayLike, fields: ArrayLike) -> Self:
        """The machine for an Ising model of spins 2s − 1, with couplings (K, K) and fields (K,)."""
        ising = cls(as_floats(couplings, "couplings"), as_floats(fields, "fields"))
        return cls(4 * ising.J, 2 * ising.c - 2 * ising.J.sum(axis=1))

    @property
    def M(self) -> int:
        """The number of visible units."""
        return len(self.c) - self.N

    def energy(self, s: ArrayLike) -> Array:
        """E(s) for whole states: (n, K) → (n,). The sum over all i, j counts each pair twice."""
        s = as_rows(s, len(self.c), "s")
        return -s @ self.c - (s @ self.J * s).sum(axis=-1) / 2

    def free_energy(self, x: Visible) -> Array:
        """F(x), by summing over every hidden state: (n, M) → (n,)."""
        parts = [-log_sum_exp(-self.energy(s)) for s in self._completions(x)]
        return np.concatenate(parts).reshape(x.shape[:-1])

    def sweep(self, s: ArrayLike, rng: Seed = None, clamped: bool = False) -> Array:
        """A Gibbs update of each unit in turn; only the hidden ones if `clamped`. (n, K)."""
        s, rng = as_rows(s, len(self.c), "s").astype(float), np.random.default_rng(rng)
        for i in range(self.M if clamped else 0, len(self.c)):
            s[..., i] = bernoulli(sigmoid(self.c[i] + s @ self.J[i]), rng)
        return s

    def joint_statistics(self, s: ArrayLike, p: ArrayLike | None = None) -> Statistics:
        """−∇E, that is s_i s_j and s_i, averaged over the rows of s, (n, K), or weighted by `p`."""
        s = as_table(s, len(self.c), "s")
        p = row_weights(p, len(s))
        upper = np.triu((s.T * p) @ s, 1)
        return {"J": upper + upper.T, "c": p @ s}

    def statistics(self, x: ArrayLike) -> Statistics:
        """−∇F averaged over the rows of x, (n, M): the same, with h summed exactly over p(h|x)."""
        x = as_table(x, self.M)
        parts = []
        for s in self._completions(x):
            p = boltzmann_distribution(self.energy(s)) / len(x)
            parts.append(self.joint_statistics(s.reshape(-1, len(self.c)), p.ravel()))
        return {name: np.sum([part[name] for part in parts], axis=0) for name in parts[0]}

    def moved(self, step: Statistics) -> Self:
        """A new machine, with `step` added to the parameters."""
        return type(self)(self.J + step["J"], self.c + step["c"], self.N)

    def listed_layer(self) -> Layer:
        """All K units: none can be summed out on its own."""
        instead = "train by Gibbs sampling, with positive=Clamped() and negative=Free()"
        return Layer(len(self.c), self.energy, self.joint_statistics, instead=instead)

    def rough_log_likelihood(self, x: Array) -> float | None:
        """The mean log p(x) with mean-field bounds for its sums; None if they are quick."""
        if meanfield.is_quick(self, len(self.c)):
            return None
        s = np.c_[x, np.full((len(x), self.N), 0.5)]
        rows, noise, h = meanfield.starts(x, self.N)
        log_z = self._bounds(np.r_[s[: len(rows)], np.c_[noise, h]], first=0).max()
        return self._bounds(s, first=self.M).mean() - log_z

    def _bounds(self, s: Array, first: int) -> Array:
        """The bound at which each row of means s, (n, K), settles, with `first` units held."""
        for _ in range(meanfield.SWEEPS):
            for i in range(first, len(self.c)):
                s[:, i] = sigmoid(self.c[i] + s @ self.J[i])
        return meanfield.unit_entropy(s[:, first:]) - self.energy(s)

    def _completions(self, x: Array) -> Iterator[Array]:
        """Each row of x joined to every hidden state, a few rows at a time: (rows, 2^N, K)."""
        instead = "sample the hidden units: sweep(s, clamped=True), or to train, positive=Clamped()"
        check_size(self.N, MAX_TABLE_UNITS, instead)
        for rows in row_blocks(x.reshape(-1, self.M), block_rows(2**self.N * len(self.c))):
            s = np.empty((len(rows), 2**self.N, len(self.c)))
            s[..., : self.M], s[..., self.M :] = rows[:, None], states(self.N)
            yield s
