"""Sum or maximise a product of tables over many nodes, one node at a time.

This is variable elimination. All tables hold logarithms, so that nothing underflows.
"""

from collections.abc import Collection, Iterable, Sequence
from heapq import heappop, heappush
from math import inf, prod
from typing import NamedTuple

import numpy as np

from .._core import MAX_ENTRIES, Array
from .network import BayesNet, Evidence


class TooLarge(ValueError):
    """An exact calculation would need tables past the limit."""


class Factor(NamedTuple):
    """The logarithm of a table, with an axis for each of `names`."""

    names: tuple[str, ...]
    log: Array

    def along(self, names: Sequence[str]) -> Array:
        """The table with its axes in the order of `names`, and of length 1 for those it lacks."""
        lacking = [name for name in names if name not in self.names]
        own = [*self.names, *lacking]
        return self.log.reshape(self.log.shape + (1,) * len(lacking)).transpose(
            [own.index(name) for name in names]
        )


Steps = list[tuple[str, list[Factor]]]  # each name in turn, with the factors it was removed from


def observed_factors(
    net: BayesNet, evidence: Evidence, names: Iterable[str] | None = None
) -> list[Factor]:
    """The tables of `names`, by default all the nodes, with the evidence put in."""
    factors = []
    for name in net.names if names is None else names:
        family = (*net.parents[name], name)
        log = net.log_table(name)[tuple(evidence.get(v, slice(None)) for v in family)]
        factors.append(Factor(tuple(v for v in family if v not in evidence), np.asarray(log)))
    return factors


def multiply(factors: Sequence[Factor]) -> Factor:
    """The product, with an axis for every name that occurs."""
    sizes = _sizes(factors)
    check_entries(prod(sizes.values()))
    names = tuple(sizes)
    return Factor(names, np.asarray(sum((factor.along(names) for factor in factors), 0.0)))


def eliminate(
    factors: Sequence[Factor],
    keep: Collection[str] = (),
    by: np.ufunc = np.logaddexp,
    widest: float = inf,
) -> tuple[Factor, Steps]:
    """Remove all names but `keep` from the product: sum over them, or maximise `by=np.maximum`.

    Returns what is left, and the steps that were taken.
    widest: a product of more entries is split into parts, and the name removed from each apart.
        This is mini-bucket elimination. It is only approximate, but affordable on any graph.
    """
    turn = {name: i for i, name in enumerate(_order(factors, keep, exact=widest == inf))}
    waiting: list[list[Factor]] = [[] for _ in range(len(turn) + 1)]  # the last wait to the end

    def queue(factor: Factor) -> None:
        """A factor waits for the turn of the first of its names to be removed."""
        waiting[min((turn[v] for v in factor.names if v in turn), default=-1)].append(factor)

    for factor in factors:
        queue(factor)
    for name, i in turn.items():
        for table in map(multiply, _parts(waiting[i], widest)):
            rest = tuple(other for other in table.names if other != name)
            queue(Factor(rest, np.asarray(by.reduce(table.log, axis=table.names.index(name)))))
    return multiply(waiting[-1]), list(zip(turn, waiting, strict=False))


def _parts(factors: list[Factor], widest: float) -> list[list[Factor]]:
    """Group the factors into products that are no wider than allowed, or than a single factor.

    Those that vary most are placed first, so that the weak ones are those that are set apart.
    """
    if prod(_sizes(factors).values()) <= widest:
        return [factors]
    parts: list[list[Factor]] = []
    for factor in sorted(factors, key=lambda f: np.exp(f.log.min() - max(f.log.max(), -1e300))):
        for part in parts:
            if prod(_sizes([*part, factor]).values()) <= max(widest, prod(_sizes(part).values())):
                part.append(factor)
                break
        else:
            parts.append([factor])
    return parts


def _order(factors: Sequence[Factor], keep: Collection[str], exact: bool) -> list[str]:
    """Always remove next the name whose table is smallest. Refuses tables too large to be exact."""
    sizes = _sizes(factors)
    linked: dict[str, set[str]] = {name: set() for name in sizes}
    for factor in factors:
        for name in factor.names:
            linked[name].update(factor.names)
    cost = {name: prod(sizes[v] for v in linked[name]) for name in sizes if name not in keep}
    rank = {name: i for i, name in enumerate(cost)}  # settles ties
    order, entries, queue = [], 0, sorted((cost[name], rank[name], name) for name in cost)
    while cost:
        listed, _, name = heappop(queue)
        if listed != cost.get(name):  # it has gone since, or its cost has changed
            continue
        entries += cost.pop(name)
        if exact:
            check_entries(entries)
        order.append(name)
        for other in linked[name] & cost.keys():
            linked[other] = (linked[other] | linked[name]) - {name}
            cost[other] = prod(sizes[v] for v in linked[other])
            heappush(queue, (cost[other], rank[other], other))
    return order


def _sizes(factors: Sequence[Factor]) -> dict[str, int]:
    return {name: size for f in factors for name, size in zip(f.names, f.log.shape, strict=True)}


def check_entries(entries: int) -> None:
    """Refuse tables that are past the limit."""
    if entries > MAX_ENTRIES:
        raise TooLarge(
            f"this needs tables of 2^{entries.bit_length() - 1} entries or more, and the limit is "
            f"{MAX_ENTRIES:,}. Instead, use likelihood_weighting, or gibbs_sampling in small blocks"
        )
