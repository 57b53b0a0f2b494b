"""Fill in the missing units of an example, by Gibbs sampling with the rest held."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ._core import Array, Seed, Values, as_floats
from ._core.bases import Restricted
from ._core.inputs import as_rows, check_width
from .blockgibbs import check_path
from .logistic import bernoulli
from .rbm import RBM, GaussianRBM


def fill_in(
    model: RBM, x: ArrayLike, known: ArrayLike, sweeps: int = 200, rng: Seed = None
) -> Array:
    """Sample the units of x where `known` is false: (n, M) → (sweeps, n, M).

    `known` has shape (M,) or (n, M). The other entries of x are never read, and may be NaN.
    After each sweep, a missing unit is reported as its probability p(x_i = 1 | h).
    """
    given, known = _as_evidence(model, x, known, sweeps)
    chain = held_sweeps(model, given, known, np.random.default_rng(rng))
    return np.fromiter(chain, np.dtype((float, given.shape)), sweeps)


def held_sweeps(model: RBM, given: Array, known: Array, rng: Generator) -> Iterator[Array]:
    """Each unit's probability after each sweep, with the `known` units held as `given`."""
    x = given
    while True:
        h = bernoulli(model.p_h_given_x(x), rng)
        p = np.where(known, given, model.p_x_given_h(h))
        x = bernoulli(p, rng)
        yield p


def fill_in_real(
    model: GaussianRBM, x: ArrayLike, known: ArrayLike, sweeps: int = 200, rng: Seed = None
) -> Array:
    """`fill_in` for a Gaussian machine. A missing unit is reported as its mean given h."""
    given, known = _as_evidence(model, x, known, sweeps, "real")
    rng, path = np.random.default_rng(rng), np.empty((sweeps, *given.shape))
    x = np.where(known, given, model.a)
    for t in range(sweeps):
        h = bernoulli(model.p_h_given_x(x), rng)
        path[t] = np.where(known, given, model.mean_x_given_h(h))
        x = np.where(known, given, rng.normal(path[t], model.sigma))
    return path


def _as_evidence(
    model: Restricted, x: ArrayLike, known: ArrayLike, sweeps: int, values: Values = "binary"
) -> tuple[Array, Array]:
    """x with its missing units set to 0, and the mask as booleans."""
    if not hasattr(model, "mean_x_given_h" if values == "real" else "p_x_given_h"):
        kinds = "fill_in is for a binary RBM, and fill_in_real for a GaussianRBM"
        raise ValueError(f"{kinds}; this machine is a {type(model).__name__}")
    x, known = as_floats(x, "x"), as_rows(known, model.M, "known", "binary").astype(bool)
    check_width(x, model.M)
    check_path(sweeps, x)
    if x.shape[-known.ndim :] != known.shape:
        raise ValueError(f"known has shape {known.shape}, which does not fit x's {x.shape}")
    given = as_rows(np.where(known, x, 0), model.M, values=values)
    return np.broadcast_arrays(given, model.a)[0], known  # a stack has a copy for each machine
