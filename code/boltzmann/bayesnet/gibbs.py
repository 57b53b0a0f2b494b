"""Gibbs sampling with the evidence clamped, by many chains that check each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array, Seed
from ..autocorrelation import CERTAIN
from ..distributions import boltzmann_distribution
from .burnin import burn_in
from .estimates import Posterior, as_prefix, standard_error
from .exact import exact_posterior, relevant_part
from .factors import TooLarge, observed_factors
from .network import BayesNet, Evidence, Samples, as_sample_count
from .starts import scattered_starts

CHAINS = 64  # enough for their scatter to give the error bar to about 10%
MAX_BLOCK_STATES = 4096


class GibbsUpdate:
    """Redraws one node, or a block of nodes together, given their Markov blanket."""

    def __init__(self, net: BayesNet, block: str | Sequence[str]) -> None:
        self.net, self.block = net, _as_block(net, block)
        shape = [net.sizes[name] for name in self.block]
        if not 0 < len(shape) == len(set(self.block)) or prod(shape) > MAX_BLOCK_STATES:
            raise ValueError(
                f"the block {self.block} must list one or more nodes, once each, "
                f"with at most {MAX_BLOCK_STATES:,} joint states"
            )
        self.states = np.indices(shape).reshape(len(shape), -1)  # (nodes, joint states)
        self.tables = []  # each table that mentions the block, with the block's axes last
        touched = dict.fromkeys(v for name in self.block for v in (name, *net.children(name)))
        for factor in observed_factors(net, {}, touched):
            others = [name for name in factor.names if name not in self.block]
            self.tables.append((others, factor.along([*others, *self.block])))

    def conditional(self, s: Mapping[str, ArrayLike]) -> Array:
        """p(block | all other nodes): states (n,) or single → (n, joint states) or one row."""
        blanket = [name for others, _ in self.tables for name in others]
        if missing := [name for name in blanket if name not in s]:
            raise ValueError(f"redrawing {self.block} needs the state of {missing[0]!r} too")
        # As integers, since NumPy would take True and False for a mask.
        log_weights = self._log_weights({v: self.net.as_states(v, s[v]) for v in blanket})
        if (log_weights.max(axis=-1) == -np.inf).any():
            raise ValueError(f"the given states are impossible for every value of {self.block}")
        return boltzmann_distribution(-log_weights)

    def __call__(self, s: Samples, rng: np.random.Generator) -> Samples:
        """The block's new states in each chain: (chains,) each."""
        # Adding Gumbel noise to log weights and taking the largest draws in proportion to them.
        noise = rng.gumbel(size=(len(s[self.block[0]]), self.states.shape[1]))
        drawn = (self._log_weights(s) + noise).argmax(axis=1)
        return dict(zip(self.block, self.states[:, drawn], strict=True))

    def _log_weights(self, s: Mapping[str, Any]) -> Array:
        total: Any = sum(log[tuple(s[name] for name in others)] for others, log in self.tables)
        return total.reshape(*total.shape[: -len(self.block)], -1)


@dataclass(frozen=True, eq=False)
class Chains:
    """A run: the query's state after each sweep that was kept, (sweeps, chains).

    size: how many states the query has.
    tau: the longest autocorrelation time of any node, in sweeps.
    burn_in: the sweeps that each chain made, and threw away, before these.
    """

    values: Array
    size: int
    tau: float
    burn_in: int

    def estimate(self, n: int | None = None) -> Posterior:
        """The share of time in each state, among the first n samples; by default all."""
        n, chains = as_prefix(n, self.values.size), self.values.shape[1]
        values = self.values.ravel()[:n]
        counts = np.array([np.bincount(values[c::chains], None, self.size) for c in range(chains)])
        p = counts.sum(axis=0) / n
        scatter = chains * (counts - np.outer(counts.sum(axis=1), p)).var(axis=0, ddof=1)
        stay = min(self.tau, -(-n // chains))  # how long a visit that was missed might have lasted
        return Posterior(p, standard_error(p, scatter, n, stay), n / stay)


def gibbs_samples(
    net: BayesNet,
    query: str,
    evidence: Evidence | None,
    n: int,
    rng: Seed = None,
    *,
    blocks: Iterable[Sequence[str]] = (),
    max_burn_in: int = 2**15,
) -> Chains:
    """Burn in until the chains have mixed, and then keep n samples, one a sweep from each chain.

    blocks: groups of nodes to redraw together. The others are redrawn one at a time.
    max_burn_in: raise a ValueError if the chains have not mixed after this many sweeps each.
    """
    rng, n = np.random.default_rng(rng), as_sample_count(n, values_each=2)
    groups = [_as_block(net, block) for block in blocks]
    net, evidence = relevant_part(net, query, evidence)
    free = _connected(net, query, evidence)
    sizes = {name: net.sizes[name] for name in net.names if name in free}
    query_first = sorted(sizes, key=lambda name: name != query)
    start = scattered_starts(net, evidence, query_first, CHAINS, rng)
    sweeps = _sweeps(start, _updates(net, free, groups), rng)
    tau, discarded = burn_in(sweeps, sizes, max_burn_in)
    kept = [s[query] for s in islice(sweeps, -(-n // len(start[query])))]
    run = Chains(np.array(kept), net.sizes[query], tau, discarded)
    with suppress(TooLarge):  # a last defence where the network is thin
        found, exact = run.estimate(), exact_posterior(net, query, evidence)
        if (np.abs(found.probabilities - exact) > CERTAIN * found.stderr).any():
            raise ValueError(
                "the chains agree with each other, but variable elimination shows that they have "
                "missed a mode. This network is thin enough for exact_posterior: use that"
            )
    return run


def gibbs_sampling(
    net: BayesNet, query: str, evidence: Evidence | None, n: int, rng: Seed = None, **options: Any
) -> Posterior:
    """Estimate P(query | evidence) from n Gibbs samples. `options` are those of `gibbs_samples`."""
    return gibbs_samples(net, query, evidence, n, rng, **options).estimate(as_sample_count(n))


def _sweeps(
    s: Samples, updates: Sequence[GibbsUpdate], rng: np.random.Generator
) -> Iterator[Samples]:
    """The state of the chains after each sweep, without end."""
    while True:
        s = dict(s)  # the caller may keep the last one
        for update in updates:
            s |= update(s, rng)
        yield s


def _connected(net: BayesNet, query: str, evidence: Evidence) -> set[str]:
    """The unobserved nodes that the evidence does not cut off from the query."""
    found: set[str] = set()
    edge = {query}
    while edge := edge - found - evidence.keys():
        found |= edge
        edge = set().union(*map(net.markov_blanket, edge))
    return found


def _updates(net: BayesNet, free: set[str], blocks: Sequence[Sequence[str]]) -> list[GibbsUpdate]:
    """One sweep: each free node that is in no block, and then the free part of each block."""
    singles = [[name] for name in net.names if not any(name in block for block in blocks)]
    parts = [[name for name in block if name in free] for block in [*singles, *blocks]]
    return [GibbsUpdate(net, part) for part in parts if part]


def _as_block(net: BayesNet, block: str | Sequence[str]) -> tuple[str, ...]:
    several = isinstance(block, Iterable) and not isinstance(block, str)
    return tuple(map(net.as_name, block if several else [block]))
