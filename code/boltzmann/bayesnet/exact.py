"""Exact answers, for networks that are small or thinly connected."""

from contextlib import suppress

import numpy as np

from .._core import Array
from ..distributions import boltzmann_distribution
from .factors import Factor, TooLarge, eliminate, multiply, observed_factors
from .network import BayesNet, Evidence


def joint_distribution(net: BayesNet) -> Array:
    """p(s) for every state, with an axis for each node in the order of `net.names`."""
    return np.exp(multiply(observed_factors(net, {})).along(net.names))


def exact_posterior(net: BayesNet, query: str, evidence: Evidence | None = None) -> Array:
    """P(query | evidence): one probability for each state of the query, (states,)."""
    net, evidence = relevant_part(net, query, evidence)
    left, _ = eliminate(observed_factors(net, evidence), keep=[query])
    _refuse_if_zero(left, evidence)
    if query in evidence:
        return np.eye(net.sizes[query])[evidence[query]]
    return boltzmann_distribution(-left.log)


def evidence_probability(net: BayesNet, evidence: Evidence | None) -> float:
    """P(evidence)."""
    return float(np.exp(_sum_over_unobserved(net, net.as_evidence(evidence)).log))


def relevant_part(
    net: BayesNet, query: str, evidence: Evidence | None
) -> tuple[BayesNet, dict[str, int]]:
    """Check a question, and drop the nodes below it, which cannot change the answer."""
    evidence = net.as_evidence(evidence)
    return net.ancestral([query, *evidence]), evidence


def nothing_fits(net: BayesNet, evidence: Evidence, n: int) -> ValueError:
    """The error for a sampler that has found no possible state in n tries, with the reason."""
    reason = "it is impossible, or too rare for so few"
    with suppress(TooLarge):
        total = _sum_over_unobserved(net, evidence)
        _refuse_if_zero(total, evidence)
        reason = f"its probability is only about 1e{total.log / np.log(10):.0f}"
    return ValueError(
        f"none of {n:,} samples fits the evidence {evidence}: {reason}. "
        "Draw more, or try another method"
    )


def _sum_over_unobserved(net: BayesNet, evidence: Evidence) -> Factor:
    ancestors = net.ancestral(evidence).names if evidence else ()
    return eliminate(observed_factors(net, evidence, ancestors))[0]


def _refuse_if_zero(total: Factor, evidence: Evidence) -> None:
    if total.log.max() == -np.inf:
        raise ValueError(f"the evidence {evidence} is impossible: its probability is zero")
