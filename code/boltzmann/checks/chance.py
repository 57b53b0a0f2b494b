"""Judge random answers by their distribution alone, so that any valid sampler passes.

If m is the mean of n independent values in [0, 1] and μ its expectation, then
P(n KL(m ‖ μ) > t) ≤ 2 exp(−t), where KL is the divergence between two coins (Hoeffding, 1963,
Theorem 1, once for each side). That holds for every n: nothing is approximated by a normal law.
For K means at once, t = log(2K / FALSE_ALARM) therefore rejects a right answer with probability
at most FALSE_ALARM, and a check could make 10,000 such tests before its risk reached 1 in 10,000.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array
from .compare import Mistakes, Wrong, numbers, require

FALSE_ALARM = 1e-8


def surprise(m: Array, mu: Array, n: int) -> Array:
    """n KL(m ‖ μ) for each mean, in units of the most that chance explains."""
    m, mu = np.clip(m, 0, 1), np.clip(mu, 1e-15, 1 - 1e-15)
    ones, zeros = (p * np.log(np.where(p > 0, p, 1) / q) for p, q in [(m, mu), (1 - m, 1 - mu)])
    return n * (ones + zeros) / np.log(2 * m.size / FALSE_ALARM)


def likely_cause(m: Array, n: int, mistakes: Mistakes) -> str:
    """The mistake that explains the means best, if any explains them."""
    misfit = {cause: surprise(m, np.asarray(mu), n).max() for cause, mu in mistakes.items()}
    fitting = sorted((cause for cause in misfit if misfit[cause] <= 1), key=misfit.__getitem__)
    return f" Likely cause: {fitting[0]}" if fitting else ""


def same_mean(
    values: Any,
    right: ArrayLike,
    what: str,
    mistakes: Mistakes | None = None,
    *,
    between: tuple[float, float] = (0, 1),
) -> None:
    """The rows of `values`, which are independent and lie `between` two bounds, have mean `right`.

    Each of `mistakes` is a cause, and the mean that it would lead to.
    """
    got, right, (low, high) = numbers(values, what), np.asarray(right, dtype=float), between
    require(
        got.ndim and len(got) and got.shape[1:] == right.shape,
        f"{what} should have one row of shape {right.shape} a sample, but has shape {got.shape}.",
    )

    def scaled(mean: ArrayLike) -> Array:
        return (np.asarray(mean) - low) / (high - low)

    require(np.abs(scaled(got) - 0.5) <= 0.5 + 1e-6, f"{what} should lie in [{low:g}, {high:g}].")
    mean, n = got.mean(axis=0), len(got)
    excess = surprise(scaled(mean), scaled(right), n)
    if excess.max() > 1:
        worst = np.unravel_index(excess.argmax(), right.shape)
        where = f" at index {list(map(int, worst))}" if worst else ""
        others = {cause: scaled(value) for cause, value in (mistakes or {}).items()}
        raise Wrong(
            f"The mean of {what}{where} should be near {right[worst]:.4g}, but over {n:,} samples"
            f" yours is {mean[worst]:.4g}: too far for chance."
            + likely_cause(scaled(mean), n, others)
        )


def same_distribution(
    samples: Any, p: ArrayLike, what: str, mistakes: Mistakes | None = None
) -> None:
    """The `samples` are independent draws from the probabilities `p`.

    A sample is a state's index, or a row of 0s and 1s, with `p` in the order of
    `enumeration.states`. Each of `mistakes` is a cause, and the `p` that it would lead to.
    """
    got, p = numbers(samples, what), np.asarray(p, dtype=float)
    rows = got.ndim == 2 and 2 ** got.shape[1] == len(p)
    require(
        got.size and (rows or got.ndim == 1),
        f"{what} should be one sample a row, from {len(p)} states, but has shape {got.shape}.",
    )
    values = 2 if rows else len(p)
    require(
        np.isin(got, np.arange(values)),
        f"{what} should hold whole numbers from 0 to {values - 1}. Likely cause: probabilities"
        " returned in place of samples, or states coded in another way.",
    )
    index = got @ 2 ** np.arange(got.shape[1])[::-1] if rows else got
    share, n = np.bincount(index.astype(int), minlength=len(p)) / len(got), len(got)
    excess = surprise(share, p, n)
    if excess.max() > 1:
        worst = int(excess.argmax())
        state = f"{worst:0{got.shape[1]}b}" if rows else worst
        raise Wrong(
            f"In {what}, the state {state} should have a share near {p[worst]:.4g}, but it has"
            f" {share[worst]:.4g} of {n:,} samples: too far for chance."
            + likely_cause(share, n, mistakes or {})
        )
