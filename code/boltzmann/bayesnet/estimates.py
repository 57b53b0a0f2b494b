"""What a sampler returns, and the one error bar that all of them use."""

from typing import NamedTuple

import numpy as np

from .._core import Array, as_count
from ..autocorrelation import UNSEEN


class Posterior(NamedTuple):
    """An estimate of P(query | evidence), with an entry for each state of the query.

    stderr: the truth lies within two of these in about 95% of runs, or more where the samples
        are few. The largest value, 0.5, means that the run has ruled nothing out.
    effective_samples: roughly how many independent samples of the posterior the run is worth.
    """

    probabilities: Array
    stderr: Array
    effective_samples: float


def standard_error(p: Array, scatter: Array, total: float, heaviest: float) -> Array:
    """The standard error of a weighted mean p = Σ w f / Σ w of values f in [0, 1].

    scatter: Σ w² (f − p)², over independent terms.
    total: Σ w.
    heaviest: the largest weight that the run might have missed.
    """
    unseen = UNSEEN * (heaviest * np.maximum(p, 1 - p)) ** 2
    return np.minimum(np.sqrt(scatter + unseen) / total, 0.5)


def as_prefix(n: int | None, drawn: int) -> int:
    """Check how many of a run's samples to use. None means all."""
    if n is not None and as_count(n, "n") > drawn:
        raise ValueError(f"the run has only {drawn:,} samples, not {n:,}")
    return drawn if n is None else n
