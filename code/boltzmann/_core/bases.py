"""What several of the book's models have in common, and the checks that their annotations name."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from ..enumeration import states
from .arguments import Checked
from .conversion import as_parameter
from .inputs import as_rows, as_table
from .meanfield import SWEEPS, is_quick, starts, unit_entropy
from .storage import Saved
from .types import Array

Visible = Annotated[Any, lambda x, model: model._visible(x)]  # (n, M), in any form
Hidden = Annotated[Any, lambda h, model, *_: model._hidden(h)]  # (n, N)
Weights = Annotated[Any, lambda p, model, x: model._weights(x, p)]  # (n,), or None for 1/n each


class Binary(Checked):
    """A model whose visible units are 0 or 1."""

    M: Any  # the number of visible units

    def as_data(self, x: ArrayLike, training: bool) -> Array:
        """Check data, (n, M). Training takes grey values too, as probabilities."""
        if training:
            return as_table(x, self.M, "data")
        return as_rows(x, self.M, values="binary", floats=False)

    def visible_states(self) -> Array:
        """Every x: shape (2^M, M)."""
        return states(self.M)

    def independent_log_likelihood(self, x: Array) -> float:
        """The mean log-likelihood of x, (n, M), under independent units."""
        return -float(unit_entropy(x.mean(axis=0)))

    def _visible(self, x: ArrayLike) -> Array:
        return as_rows(x, self.M)


class Restricted(Saved, Checked):
    """A machine of two layers, which keeps read-only copies of its W, a and b.

    For mean field it gives the visible `_means` given h, and the `_log_volume` of states near them.
    """

    W: Array
    a: Array
    b: Array

    def __post_init__(self) -> None:
        W = as_parameter(self.W, "W")
        if W.ndim < 2 or W.size == 0:
            raise ValueError(f"W must have shape (M, N), not {W.shape}")
        lead = (*W.shape[:-2], 1) if W.ndim > 2 else ()  # the axes of a stack
        object.__setattr__(self, "W", W)
        object.__setattr__(self, "a", as_parameter(self.a, "a", (*lead, self.M)))
        object.__setattr__(self, "b", as_parameter(self.b, "b", (*lead, self.N)))

    @property
    def M(self) -> int:
        """The number of visible units."""
        return self.W.shape[-2]

    @property
    def N(self) -> int:
        """The number of hidden units."""
        return self.W.shape[-1]

    def rough_log_likelihood(self: Any, x: Array) -> Array | None:
        """The mean log p(x) with a mean-field bound for log Z; None if the exact sum is quick."""
        if is_quick(self, self.M + self.N):
            return None
        if self.W.ndim > 2:
            return np.array([machine.rough_log_likelihood(x) for machine in self.unstack()])
        rows, noise, h = starts(x, self.N)
        m = np.r_[rows, self._means(h), noise]
        for _ in range(SWEEPS):
            m = self._means(self.p_h_given_x(m))
        return -self.free_energy(x).mean() - (self._log_volume(m) - self.free_energy(m)).max()

    def _hidden(self, h: ArrayLike) -> Array:
        return self._rows(as_rows(h, self.N, "h"))

    def _rows(self, s: Array) -> Array:
        """A stack takes a single row as a table of one, or its first axis would be misread."""
        return s[None] if s.ndim == 1 and self.W.ndim > 2 else s
