"""Samplers that draw independent samples from the top down, and weigh them by the evidence.

Rejection sampling is the case in which every weight is 0 or 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .._core import MAX_NUMBERS, Array, Seed
from ..autocorrelation import effective_size
from .estimates import Posterior, as_prefix, standard_error
from .exact import nothing_fits, relevant_part
from .factors import TooLarge, eliminate, observed_factors
from .network import BayesNet, Evidence, Samples, as_sample_count

BATCH = 2**15  # samples drawn at once: few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Weighted:
    """A run: the query's state and the logarithm of the weight in each sample, both (n,)."""

    net: BayesNet
    query: str
    evidence: Evidence
    values: Array
    log_weights: Array
    log_heaviest: float  # no sample, drawn or not, can weigh more

    def estimate(self, n: int | None = None) -> Posterior:
        """The share of the weight on each state, among the first n samples; by default all."""
        n, size = as_prefix(n, len(self.values)), self.net.sizes[self.query]
        values, top = self.values[:n], self.log_weights[:n].max()
        if top == -np.inf:
            raise nothing_fits(self.net, self.evidence, n)
        w = np.exp(self.log_weights[:n] - top)  # a common factor cancels in every ratio
        shares, squares = np.bincount(values, w, size), np.bincount(values, w * w, size)
        p = shares / shares.sum()
        scatter = squares * (1 - p) ** 2 + (squares.sum() - squares) * p**2
        heaviest = np.exp(min(self.log_heaviest - top, 100))  # past that, the bar is 0.5 anyway
        stderr = standard_error(p, scatter, shares.sum(), heaviest)
        return Posterior(p, stderr, effective_size(w))


def rejection_samples(
    net: BayesNet, query: str, evidence: Evidence | None, n: int, rng: Seed = None
) -> Weighted:
    """Draw every node. A sample has weight 1 if it agrees with the evidence, and otherwise 0."""
    net, evidence = relevant_part(net, query, evidence)
    values, agrees = [], []
    for s in _batches(net, n, rng, clamped={}):
        values.append(s[query])
        agrees.append(np.full(len(s[query]), True))
        for name, state in evidence.items():
            agrees[-1] &= s[name] == state
    log_weights = np.where(np.concatenate(agrees), 0, -np.inf)
    return Weighted(net, query, evidence, np.concatenate(values), log_weights, 0)


def weighted_samples(
    net: BayesNet, query: str, evidence: Evidence | None, n: int, rng: Seed = None
) -> Weighted:
    """Clamp the evidence. A sample's weight is the product of p(e_i | parents) over it."""
    net, evidence = relevant_part(net, query, evidence)
    values, log_weights = [], []
    for s in _batches(net, n, rng, clamped=evidence):
        values.append(s[query])
        log_weights.append(net.log_probability(s, names=evidence))
    run = np.concatenate(values), np.concatenate(log_weights)
    return Weighted(net, query, evidence, *run, _log_heaviest(net, evidence))


def forward_sampling(net: BayesNet, query: str, n: int, rng: Seed = None) -> Posterior:
    """Estimate P(query), with nothing observed, from n samples."""
    return rejection_sampling(net, query, {}, n, rng)


def rejection_sampling(
    net: BayesNet, query: str, evidence: Evidence | None, n: int, rng: Seed = None
) -> Posterior:
    """Estimate P(query | evidence) from those of n samples that agree with the evidence."""
    return rejection_samples(net, query, evidence, n, rng).estimate()


def likelihood_weighting(
    net: BayesNet, query: str, evidence: Evidence | None, n: int, rng: Seed = None
) -> Posterior:
    """Estimate P(query | evidence) from n weighted samples."""
    return weighted_samples(net, query, evidence, n, rng).estimate()


def _batches(net: BayesNet, n: int, rng: Seed, clamped: Evidence) -> Iterator[Samples]:
    rng, n = np.random.default_rng(rng), as_sample_count(n, values_each=2)
    size = min(BATCH, MAX_NUMBERS // 2 // len(net.names))
    return (net.sample(min(size, n - done), rng, clamped) for done in range(0, n, size))


def _log_heaviest(net: BayesNet, evidence: Evidence) -> float:
    """The largest weight that the tables of the evidence allow, or failing that a bound on it."""
    factors = observed_factors(net, evidence, names=evidence)
    try:
        return float(eliminate(factors, by=np.maximum)[0].log)
    except TooLarge:
        return float(sum(factor.log.max() for factor in factors))
