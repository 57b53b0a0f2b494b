"""The block Gibbs chain of an RBM: run it, or write out its matrix."""

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, Seed, as_count, check_room
from ._core.inputs import as_rows
from .distributions import boltzmann_distribution
from .enumeration import MAX_MATRIX_UNITS, check_size, states
from .model import Sampled
from .rbm import RBM


def run_chains(model: Sampled, x: ArrayLike, sweeps: int, rng: Seed = None) -> Array:
    """Start a chain at each row of x and keep every sweep: (n, M) → (sweeps, n, M)."""
    rng, x = np.random.default_rng(rng), as_rows(x, getattr(model, "M", None), values="real")
    check_path(sweeps, x)
    path = []
    for _ in range(sweeps):
        x = model.gibbs_step(x, rng)
        path.append(x)
    return np.array(path)


def check_path(sweeps: int, x: Array) -> None:
    """Refuse to keep more sweeps of the chains x than there is room for."""
    shape = (as_count(sweeps, "sweeps"), *x.shape)
    check_room(shape, "keeping every sweep", "take fewer sweeps or fewer rows at a time")


def conditional_tables(model: RBM) -> tuple[Array, Array]:
    """p(h|x), of shape (2^M, 2^N), and p(x|h), of shape (2^N, 2^M), for all states."""
    if not isinstance(model, RBM) or model.W.ndim != 2:
        raise ValueError("a transition matrix needs one binary RBM; unstack a stack first")
    check_size(max(model.M, model.N), MAX_MATRIX_UNITS, "run the chain, with gibbs_step")
    x, h = states(model.M), states(model.N)
    E = -(x @ model.a)[:, None] - (model.b + x @ model.W) @ h.T
    return boltzmann_distribution(E), boltzmann_distribution(E.T)


def transition_matrix(model: RBM) -> Array:
    """T(x → x′) = Σ_h p(h|x) p(x′|h): shape (2^M, 2^M)."""
    up, down = conditional_tables(model)
    return up @ down
