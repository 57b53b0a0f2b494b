"""Run many chains until they agree about every node, or say that they do not."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from .._core import Array, as_count
from .network import Samples

SHORTEST = 64  # sweeps in each half of the shortest burn-in
TIMES = 15  # each half must last this many autocorrelation times


def burn_in(sweeps: Iterator[Samples], sizes: Mapping[str, int], limit: int) -> tuple[float, int]:
    """Double the run until both its halves are long beside the τ of every node in `sizes`.

    Returns the longest τ and the number of sweeps made, which is at most `limit`.
    """
    limit, half = as_count(limit, "max_burn_in", least=2 * SHORTEST), SHORTEST
    earlier = _visits(sweeps, sizes, half)
    while True:
        later = _visits(sweeps, sizes, half)
        taus = {name: slowest_time(np.vstack([earlier[name], later[name]])) for name in sizes}
        slow = [name for name in sizes if TIMES * taus[name] > half]
        if not slow:
            return max([1.0, *taus.values()]), 2 * half
        if 4 * half > limit:
            raise ValueError(
                f"Gibbs sampling does not mix: after {2 * half:,} sweeps the chains still disagree "
                f"about {slow}. Redraw tightly linked nodes together, with blocks=[...], "
                "or raise max_burn_in, or use likelihood_weighting"
            )
        earlier, half = {name: earlier[name] + later[name] for name in sizes}, 2 * half


def slowest_time(visits: Array) -> float:
    """A node's τ, from how often runs of equal length visited each state: (runs, states).

    The mean of f over n sweeps has the variance τ Var(f) / n, so the scatter between runs
    measures τ; runs that never meet give τ = n. The largest singular value picks out the
    function f of the node's state for which τ is longest.
    """
    n = visits[0].sum()
    shares = visits[:, visits.any(axis=0)] / n
    p = shares.mean(axis=0)
    return float(n * np.linalg.norm((shares - p) / np.sqrt(p), ord=2) ** 2 / (len(visits) - 1))


def _visits(sweeps: Iterator[Samples], sizes: Mapping[str, int], n: int) -> dict[str, Array]:
    """How often each chain is in each state during the next n sweeps: (chains, states) a node."""
    visits: dict[str, Array] = dict.fromkeys(sizes, np.zeros(()))
    for _ in range(n // SHORTEST):  # a few sweeps at a time, to spare memory
        path = list(islice(sweeps, SHORTEST))
        for name, size in sizes.items():
            series = np.array([s[name] for s in path])
            visits[name] = visits[name] + (series[..., None] == np.arange(size)).sum(axis=0)
    return visits
