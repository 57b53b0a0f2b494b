"""Where to start Gibbs chains: in possible states, as far apart as we can find.

Chains that all start in one mode may agree with each other and all be wrong. Samples of the
prior would do just that whenever the evidence points to something that was unlikely before.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from .._core import MAX_ENTRIES, Array
from .exact import nothing_fits
from .factors import Factor, Steps, TooLarge, check_entries, eliminate, observed_factors
from .network import BayesNet, Evidence, Samples

TRIES = 4096
SCOUT = "(scout)"  # the name of an extra axis, along which many searches run at once


def scattered_starts(
    net: BayesNet, evidence: Evidence, free: Sequence[str], chains: int, rng: np.random.Generator
) -> Samples:
    """`chains` random states that fit the evidence, and scouts for the values of the `free` nodes.

    Half of the random ones come from the posterior, since a broad mode has no likely state for a
    scout to find. Some of these are picked to lie far apart, which favours the minor modes.
    In the other half, all that is possible is made equally likely.
    """
    allowed = {name: table > 0 for name, table in net.tables.items()}
    flat = BayesNet({v: (net.parents[v], t / t.sum(-1, keepdims=True)) for v, t in allowed.items()})
    pool = _possible(net, flat.sample(TRIES, rng, clamped=evidence))
    near = dict.fromkeys(v for name in free for v in (name, *net.children(name)))
    scouts = typical = pool[:, :0]
    for names in (free, free[:1]):  # the scouts of even one node include the likeliest state of all
        with suppress(TooLarge):
            scouts = np.unique(_possible(net, best_states(net, evidence, names), near), axis=1)
            break
    with suppress(TooLarge):
        typical = _possible(net, typical_states(net, evidence, TRIES, rng), near)
    pool = pool if pool.size else _possible(net, _named(net, np.hstack([scouts, typical])))
    if not pool.size:
        raise nothing_fits(net, evidence, TRIES)
    if typical.shape[1] < TRIES // 4:
        raise ValueError(
            "this network is too dense, with too many zeros, to start Gibbs chains in all its "
            "modes, so their agreement would prove nothing: use likelihood_weighting"
        )
    copies = max(chains // (2 * scouts.shape[1] or 1), 1)  # a lone dissenter is easy to overlook
    spread = _far_apart(typical, [name in free for name in net.names], chains // 4)
    starts = [typical[:, -chains // 4 :], spread, rng.choice(pool, chains // 2, axis=1)]
    return _named(net, np.hstack([*starts, np.tile(scouts, copies)]))


def best_states(net: BayesNet, evidence: Evidence, names: Sequence[str]) -> Samples:
    """The scouts: for each possible value of the free `names`, the likeliest state with it."""
    count = max(sum(net.sizes[name] for name in names), 1)
    check_entries(count * max(count, 8 * len(net.names)))  # room for some small tables each
    factors, first = [Factor((SCOUT,), np.zeros(count)), *observed_factors(net, evidence)], 0
    for name in names:
        size = net.sizes[name]
        allowed = np.zeros((count, size))
        allowed[first : first + size] = np.where(np.eye(size), 0, -np.inf)
        factors.append(Factor((SCOUT, name), allowed))
        first += size
    best, steps = _eliminate(factors, [SCOUT], np.maximum)
    return _retrace(net, evidence, steps, np.flatnonzero(np.isfinite(best.log)), np.zeros)


def typical_states(net: BayesNet, evidence: Evidence, n: int, rng: np.random.Generator) -> Samples:
    """n samples of the posterior. Gumbel noise turns choosing the best into sampling."""
    _, steps = _eliminate(observed_factors(net, evidence), [], np.logaddexp)
    return _retrace(net, evidence, steps, np.arange(n), lambda shape: rng.gumbel(size=shape))


def _eliminate(
    factors: Sequence[Factor], keep: Sequence[str], by: np.ufunc
) -> tuple[Factor, Steps]:
    """Exactly if that is affordable, and else approximately in the dense parts of the graph."""
    try:
        return eliminate(factors, keep, by)
    except TooLarge:
        return eliminate(factors, keep, by, widest=MAX_ENTRIES / len(factors))


def _retrace(
    net: BayesNet, evidence: Evidence, steps: Steps, searches: Array, noise: Callable[..., Any]
) -> Samples:
    """Undo an elimination, giving each node in turn its best value after adding `noise(shape)`."""
    s = {SCOUT: searches}
    for name, factors in reversed(steps):  # the last node to be removed is the first to be chosen
        log = noise((len(searches), net.sizes[name]))
        for factor in factors:
            others = [other for other in factor.names if other != name]
            log += factor.along([*others, name])[tuple(s[other] for other in others)]
        s[name] = log.argmax(-1)
    return {v: np.full(len(s[SCOUT]), evidence[v]) if v in evidence else s[v] for v in net.names}


def _far_apart(states: Array, counted: Sequence[bool], n: int) -> Array:
    """n of the states, (nodes, states), each the farthest from those picked before it."""
    free, picked, nearest = states[counted], [0], np.inf
    while len(picked) < n:
        nearest = np.minimum(nearest, (free != free[:, picked[-1:]]).sum(axis=0))
        picked.append(int(np.argmax(nearest)))
    return states[:, picked]


def _possible(net: BayesNet, s: Samples, tables: Iterable[str] | None = None) -> Array:
    """The states that meet no zero in these nodes' tables, by default in any: (nodes, states)."""
    allowed = np.isfinite(net.log_probability(s, tables))
    return np.array([s[name][allowed] for name in net.names])


def _named(net: BayesNet, states: Array) -> Samples:
    return dict(zip(net.names, states, strict=True))
