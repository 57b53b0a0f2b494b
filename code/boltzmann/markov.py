"""Markov chains on a few states, studied exactly through their matrix.

`T[i, j]` is the probability of stepping from state i to state j, so each row sums to one,
and a distribution is a row vector that one step takes from `p` to `p @ T`.
T has shape (states, states), and p (states,).
"""

from bisect import bisect_right

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, Seed, as_count, as_finite, as_floats, check_room
from ._core.inputs import TOLERANCE, as_probabilities, as_rows


def as_kernel(T: ArrayLike, name: str = "T") -> Array:
    """Check a transition matrix."""
    T = as_floats(T, name)
    if T.ndim != 2 or T.shape[0] != T.shape[1]:
        raise ValueError(f"{name} must be a square matrix, but has shape {T.shape}")
    return as_probabilities(T, name)


def evolve(T: ArrayLike, start: ArrayLike | int, steps: int) -> Array:
    """The distribution after 0, 1, ..., `steps` steps: shape (steps + 1, states).

    `start` is a distribution, or the index of one state.
    """
    T = as_kernel(T)
    check_room((as_count(steps, "steps", least=0), len(T)), "the history", "take fewer steps")
    history = [_as_start(start, len(T))]
    for _ in range(steps):
        history.append(history[-1] @ T)
    return np.array(history)


def simulate(T: ArrayLike, start: ArrayLike | int, steps: int, rng: Seed = None) -> Array:
    """One random path, as the indices of its states: shape (steps + 1,)."""
    T, rng = as_kernel(T), np.random.default_rng(rng)
    check_room((as_count(steps, "steps", least=0),), "the path", "take fewer steps")
    path = [int(rng.choice(len(T), p=_as_start(start, len(T))))]
    cumulative = T.cumsum(axis=1)
    cumulative /= cumulative[:, -1:]  # so that each row ends at exactly 1
    for u in rng.random(steps):
        path.append(bisect_right(cumulative[path[-1]], u))
    return np.array(path)


def flows(T: ArrayLike, p: ArrayLike) -> Array:
    """`flows[i, j]` = p(i) T(i → j): the probability that moves from i to j in one step."""
    T = as_kernel(T)
    return _as_start(p, len(T))[:, None] * T


def is_stationary(T: ArrayLike, p: ArrayLike) -> bool:
    """Does as much probability flow into each state as out of it?"""
    flow = flows(T, p)
    np.fill_diagonal(flow, 0)  # staying put would drown out the imbalance of a slow chain
    return _equal(flow.sum(axis=0), flow.sum(axis=1))


def is_reversible(T: ArrayLike, p: ArrayLike) -> bool:
    """Does detailed balance hold: is each flow matched by the flow back?"""
    flow = flows(T, p)
    return _equal(flow, flow.T)


def is_irreducible(T: ArrayLike) -> bool:
    """Can every state be reached from every other?"""
    T = as_kernel(T)
    return bool(_long_paths(T + np.eye(len(T))).all())


def converges(T: ArrayLike) -> bool:
    """Do all starts lead to one limit? They do if, after some fixed number of steps, one and
    the same state is possible from all of them, as in any irreducible, aperiodic chain."""
    return bool(_long_paths(as_kernel(T)).all(axis=0).any())


def stationary_distribution(T: ArrayLike) -> Array:
    """The π with π T = π.

    States are removed one by one, and the paths through each are handed to those that
    remain (the method of Grassmann, Taksar and Heyman). Nothing is ever subtracted, so,
    unlike an eigenvector, the answer stays accurate when the chain almost never moves.
    """
    T = as_kernel(T)
    recurrent = _long_paths(T + np.eye(len(T))).all(axis=0)  # reached from everywhere
    if not recurrent.any():
        raise ValueError(
            "T is reducible, with several stationary distributions: "
            "it has groups of states that never reach each other"
        )
    P = T[np.ix_(recurrent, recurrent)]
    for n in range(len(P) - 1, 0, -1):
        P[:n, :n] += np.outer(P[:n, n], P[n, :n] / (P[n, :n].sum() or 1))
    weight = np.ones(1)
    for n in range(1, len(P)):  # put each state back, so that what leaves it equals what enters
        weight = np.append(weight * P[n, :n].sum(), weight @ P[:n, n])
        if not weight.any():
            raise ValueError("the chain is frozen: its flows are too small for floating point")
        weight /= weight.sum()
    pi = np.zeros(len(T))
    pi[recurrent] = weight
    return pi


def second_eigenvalue(T: ArrayLike) -> float:
    """λ₂, the second largest modulus among the eigenvalues of T. The largest is 1."""
    T = as_kernel(T)
    # Some solvers fail on the many zero eigenvalues of a cold RBM, so shift them and shift back.
    moduli = np.sort(np.abs(np.linalg.eigvals(T + np.eye(len(T))) - 1))
    return float(min(moduli[-2], 1)) if len(moduli) > 1 else 0.0


def spectral_gap(T: ArrayLike) -> float:
    """1 − λ₂. Round-off is about 1e-15, so a smaller gap cannot be told from zero."""
    return 1 - second_eigenvalue(T)


def exact_autocorrelation_time(T: ArrayLike, f: ArrayLike) -> float:
    """τ = 1 + 2 Σ ρ(t) for the observable with value `f[i]` in state i."""
    T = as_kernel(T)
    pi, f = stationary_distribution(T), as_rows(f, len(T), "f", "real")
    if f.ndim != 1 or np.ptp(f[pi > 0]) == 0:
        raise ValueError("f must give one value for each state, and not the same for all")
    f = f - pi @ f
    A = np.eye(len(T)) - T + pi  # solving with it sums the series f + T f + T² f + ...
    if np.linalg.cond(A) > 1e13:
        raise ValueError("the chain is frozen: its slowest mode outlasts about 1e13 steps")
    return float(2 * (pi * f) @ np.linalg.solve(A, f) / (pi @ f**2) - 1)


def _as_start(start: ArrayLike | int, states: int) -> Array:
    given = as_finite(start, "the distribution")
    if given.ndim == 1:
        return as_probabilities(given, "the distribution", states)
    if given.ndim > 1 or given.item() not in range(states):
        raise ValueError(f"give one distribution, or a state from 0 to {states - 1}, not {start!r}")
    return (np.arange(states) == given).astype(float)


def _long_paths(T: Array) -> Array:
    """Which steps of T^n are possible, for an n past states², where the pattern has settled."""
    possible = T > 0
    for _ in range(2 * len(T).bit_length()):
        if possible.all():
            break
        possible = possible.astype(np.float32) @ possible > 0
    return possible


def _equal(left: Array, right: Array) -> bool:
    return bool(np.allclose(left, right, rtol=TOLERANCE, atol=1e-200))
