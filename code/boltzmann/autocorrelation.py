"""Error bars for averages along Markov chains, estimated from the chains.

`series` holds an observable at each step: shape (steps,), or a table of several independent
chains, with `axis` saying which way time runs. Discard the burn-in first. The chains are compared
with each other, so start them far apart: a mode that none has visited leaves no trace in them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array
from ._core.inputs import as_rows

MIN_TIMES = 50  # chains shorter than this many autocorrelation times underestimate τ
SUSPECT, CERTAIN = 3.1, 4.5  # standard deviations; chance passes them once in 1,000 and in 300,000
HEAVY = 0.6  # a tail whose shape is over a half has no variance
UNSEEN = 4  # an event that is due four times in a run fails to turn up in under 2% of runs


class Estimate(NamedTuple):
    """A mean with its standard error, and the autocorrelation time that went into it."""

    mean: float
    stderr: float
    tau: float


def autocorrelation(series: ArrayLike, axis: int | None = None) -> Array:
    """ρ(t) for t = 0, 1, ..., steps − 1, averaged over the chains: shape (steps,).

    Deviations are taken from the mean of all chains, so chains that disagree keep ρ high.
    """
    f = _as_series(series, axis)
    if np.ptp(f) == 0:
        raise ValueError("the series never changes: the chain is frozen or the observable constant")
    spectrum = np.fft.rfft(f - f.mean(), n=2 * len(f), axis=0)  # padded, so lags do not wrap
    covariance = np.fft.irfft((np.abs(spectrum) ** 2).sum(axis=1))[: len(f)]
    return covariance / covariance[0]


def autocorrelation_time(series: ArrayLike, axis: int | None = None) -> float:
    """τ = 1 + 2 Σ ρ(t), summed until noise takes over, and checked against batch means.

    For a reversible chain each pair ρ(2m) + ρ(2m + 1) is positive, so the sum stops at the
    first pair that is not (Geyer's rule). That overlooks a slow, faint tail of ρ, which shows
    instead as chains, or long batches of steps, that differ by more than τ allows.
    """
    f = _as_series(series, axis)
    tau, u = _summed(f), _standardised(f)
    if len(f) < MIN_TIMES * max(tau, 1):
        raise ValueError(
            f"{len(f)} steps are too few to measure an autocorrelation time that is "
            f"{max(tau, 1):.0f} or more: run each chain for over {MIN_TIMES} times as long as that"
        )
    if tau < 0.15:  # the terms of the sum all but cancel, which leaves mostly noise
        tau = max(tau, _batch_time(_batch_means(u, MIN_TIMES), u))
    if tau < 1 / len(f):
        raise ValueError("the series alternates too regularly to measure: keep every second step")
    return _checked(tau, u)


def estimate_mean(series: ArrayLike, axis: int | None = None) -> Estimate:
    """The mean of the series, with the standard error √(τ var / n).

    A mean that rests on k rare excursions has a skewness of about 1 / √k, and its error bar is
    shortest just when the run has had too few. So the bar allows for four more.
    """
    f = _as_series(series, axis)
    tau = autocorrelation_time(f, axis=0)
    n, u = f.size / tau, _standardised(f)
    skewness, kurtosis = np.mean(u * u * u), np.mean(np.square(u * u))
    if kurtosis > max(15, n / MIN_TIMES) and _tail_shape(f) > HEAVY:
        raise ValueError(
            "a few values dominate the series, and its tail is too heavy for an error bar: "
            "average its logarithm, or use its median"
        )
    variance = f.var() / n * (1 + UNSEEN * skewness**2 / n)
    return Estimate(float(f.mean()), float(np.sqrt(variance)), tau)


def effective_size(w: Array) -> float:
    """(Σw)² / Σw²: what independent samples with the weights w, (n,), are worth, from 1 to n."""
    return float(w.sum() ** 2 / (w @ w))


def _standardised(f: Array) -> Array:
    return np.asarray((f - f.mean()) / f.std())


def _tail_shape(f: Array) -> float:
    """Hill's estimate of k, for a tail that falls like x^(−1/k). Few values make no tail: 0."""
    x = np.unique(np.abs(f - np.median(f)))
    tail = x[-int(1.5 * np.sqrt(len(x))) :]
    return float(np.log(tail[1:] / tail[0]).mean()) if len(x) >= MIN_TIMES else 0


def _summed(f: Array) -> float:
    rho = autocorrelation(f, axis=0)
    pairs = rho[:-1:2] + rho[1::2]
    return float(2 * pairs[np.logical_and.accumulate(pairs > 0)].sum() - 1)


def _checked(tau: float, f: Array) -> float:
    """τ, or more if batch means show more. Refuses if the run is too short for what they show."""
    batches = list(_long_batches(f))
    found = np.array([_batch_time(means, f) for means in batches])
    degrees, suspected = np.array([means.size - 1 for means in batches]), 0
    if _surprise(found / tau, degrees).max() > SUSPECT:
        short = _batch_means(f, min(len(f), 10 * MIN_TIMES))  # these lift the tail out of the noise
        tau, suspected = max(tau, _summed(short) * _batch_time(short, f)), found.max()
    ratio = found / max(tau, 1)
    unexplained = (ratio > 1.5) & (_surprise(ratio, degrees) > CERTAIN)
    outlasts_a_batch = tau > 2.5 * max(_batch_time(_batch_means(f, MIN_TIMES), f), 1)
    if unexplained.any() or outlasts_a_batch:
        raise ValueError(
            f"{len(f)} steps are too few: the chains, or long stretches of them, disagree about "
            "the mean. Discard more burn-in and run for longer, or use a sampler that mixes "
            "faster, such as parallel tempering. Give each chain its own random numbers"
        )
    return float(max(tau, suspected))


def _long_batches(f: Array) -> Iterator[Array]:
    """The means of whole chains, of their halves and so on: apart, and pooled over the chains."""
    for batches in {1, 2, 4, 8, 16, MIN_TIMES, min(len(f) // MIN_TIMES, 10 * MIN_TIMES)}:
        means = _batch_means(f, batches)
        yield from (m for m in (means, means.mean(axis=1)) if m.size > 1)


def _batch_means(f: Array, batches: int) -> Array:
    """Cut each chain into nearly equal batches: (steps, chains) → (batches, chains)."""
    edges = np.arange(batches + 1) * len(f) // batches
    return np.add.reduceat(f, edges[:-1]) / np.diff(edges)[:, None]


def _batch_time(means: Array, f: Array) -> float:
    """The τ that explains their scatter: a mean of n standardised values has the variance τ / n."""
    return float(f.size / means.size * means.var(ddof=1))


def _surprise(ratio: Array, degrees: Array) -> Array:
    """How many standard deviations a sample variance lies above the true one, given their ratio.

    The cube root of that ratio is very nearly normal.
    """
    variance = 2 / (9 * degrees)
    return (np.cbrt(ratio) - 1 + variance) / np.sqrt(variance)


def _as_series(series: ArrayLike, axis: int | None) -> Array:
    f = np.asarray(as_rows(series, None, "series", "real"), dtype=float)
    if f.ndim > 2:
        raise ValueError(f"series must have shape (steps,) or (steps, chains), not {f.shape}")
    if f.ndim == 2 and axis is None:
        raise ValueError("say which way time runs: axis=0 for (steps, chains), 1 for the reverse")
    return f[:, None] if f.ndim == 1 else np.moveaxis(f, axis or 0, 0)
