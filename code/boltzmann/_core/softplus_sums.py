"""Σ_k softplus(A_sk + B_tk) for every pair of rows s and t, mostly as matrix products.

Exact log Z and pseudo-likelihood are such sums, and done plainly each term costs an exponential
and a logarithm. With u = exp(A) and v = exp(B), the sum is log Π_k (1 + u_k v_k): the
exponentials are taken once a row instead of once a pair, and one logarithm serves many factors.
Multiplying out a few factors,

    (1 + u₁v₁)(1 + u₂v₂) = 1·1 + u₁·v₁ + u₂·v₂ + (u₁u₂)·(v₁v₂),

gives a dot product of two short vectors, one from each row, so for all pairs of rows it is a
matrix product. Every term is positive, so nothing cancels and no digits are lost.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ..enumeration import state_blocks, states
from ..logistic import softplus
from .types import Array

GROUP = 3  # factors multiplied out at a time, into 2³ terms
TILE = 200  # rows of A, and of B, to work on at a time: few enough to stay in the cache
TERMS = 2**13  # terms to work on at a time in the plain sum, likewise
FEW = 1000  # pairs; for fewer, the plain sum is quicker
HALF = 10  # `by_halves` pairs up at most 2¹⁰ states of the first units with 2¹⁰ of the last

# exp(709) overflows. The logarithm of a product of factors stays below BUDGET + TAME, and a
# column whose factor alone could pass exp(TAME) is summed plainly.
BUDGET, TAME = 600, 100


def softplus_sums(A: Array, B: Array) -> Array:
    """Σ_k softplus(A_sk + B_tk), in float64: (S, K), (T, K) → (S, T)."""
    if len(A) * len(B) < FEW:
        return plain_sums(A, B)
    # Above the logarithm of each column's factors; and at least 4, so that no run is very long.
    bound = np.maximum(A.max(axis=0, initial=0) + B.max(axis=0, initial=0) + np.log(2), 4)
    wild, tame = np.flatnonzero(bound > TAME), np.flatnonzero(bound <= TAME)
    total = np.zeros((len(A), len(B)))
    if len(wild):
        total += plain_sums(A.take(wild, axis=1), B.take(wild, axis=1))
    run = np.cumsum(bound[tame]) // BUDGET  # the columns of a run share one logarithm
    for columns in (tame[run == number] for number in np.unique(run)):
        U, V = _terms(A[:, columns]).mT, _terms(B[:, columns])
        for s, t in product(_slices(len(A), TILE), _slices(len(B), TILE)):
            factors = U[0, s] @ V[0, :, t]
            for u, v in zip(U[1:, s], V[1:, :, t], strict=True):
                factors *= u @ v
            total[s, t] += np.log(factors)
    return total


def plain_sums(A: Array, B: Array) -> Array:
    """The same, as the formula reads, a few rows at a time."""
    total, pairs = np.empty((len(A), len(B))), max(1, TERMS // A.shape[1])
    for s, t in product(_slices(len(A), max(1, pairs // (len(B) or 1))), _slices(len(B), pairs)):
        total[s, t] = softplus(A[s, None] + B[t]).sum(axis=-1)
    return total


def by_halves(W: Array, a: Array, b: Array) -> Iterator[Array]:
    """An RBM's F(x) for every x, in blocks: b + xW is a sum of one part from each half of x."""
    if W.ndim > 2:
        yield from map(np.stack, zip(*map(by_halves, W, a[:, 0], b[:, 0]), strict=True))
        return
    cut = len(W) - min(len(W) // 2, HALF)
    last = states(len(W) - cut)
    for first in state_blocks(cut, 2**HALF):
        sums = softplus_sums(b + first @ W[:cut], last @ W[cut:])
        yield (-(first @ a[:cut])[:, None] - last @ a[cut:] - sums).ravel()


def _terms(A: Array) -> Array:
    """For each group of columns, the product of exp(A) over each subset: (groups, 2^GROUP, S)."""
    S, K = A.shape
    u = np.zeros((K + -K % GROUP, S))  # u = 0 fills up the last group with factors of 1
    u[:K] = np.exp(A.T)
    terms = np.empty((len(u) // GROUP, 2**GROUP, S))
    terms[:, 0] = 1
    for k in range(GROUP):  # the subsets so far, each with column k added
        np.multiply(terms[:, : 2**k], u[k::GROUP, None], out=terms[:, 2**k : 2 ** (k + 1)])
    return terms


def _slices(n: int, size: int) -> list[slice]:
    return [slice(i, i + size) for i in range(0, n, size)]
