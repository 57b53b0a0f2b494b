"""The exact likelihood of a machine that has at least one small layer."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._core.blocks import in_blocks
from ._core.conversion import as_finite
from ._core.inputs import as_rows
from ._core.types import Array, Values
from .distributions import boltzmann_distribution
from .enumeration import MAX_TABLE_UNITS, ROWS, state_blocks, states
from .freeenergies import Model, free_energies, smaller_layer
from .general import BoltzmannMachine
from .logistic import log_sum_exp
from .pseudolikelihood import pseudo_log_likelihood
from .rbm import RBM, GaussianRBM

__all__ = [
    "log_likelihood",
    "log_partition",
    "pseudo_log_likelihood",
    "state_probabilities",
    "visible_distribution",
]


def log_partition(model: Model) -> Array:
    """log Z, summed over the smaller layer in blocks. One number, or one for each of a stack."""
    blocks = [log_sum_exp(-F) for F in free_energies(model)]
    return log_sum_exp(np.stack(blocks, axis=-1))


def state_probabilities(model: Model) -> Iterator[tuple[Array, Array]]:
    """The states s of the smaller layer, (n, units), and their p(s), (n,), a block at a time."""
    units = smaller_layer(model).units
    if units <= MAX_TABLE_UNITS:  # every F can be kept, and then is computed only once
        tables = iter([boltzmann_distribution(np.concatenate([*free_energies(model)], axis=-1))])
    else:
        log_z = log_partition(model)[..., None]
        tables = (np.exp(-F - log_z) for F in free_energies(model))
    pieces = (p[..., i : i + ROWS] for p in tables for i in range(0, p.shape[-1], ROWS))
    return zip(state_blocks(units), pieces, strict=True)


def log_likelihood(model: Model, x: ArrayLike, log_z: ArrayLike | None = None) -> Array:
    """log p(x) = −F(x) − log Z: (n, M) → (n,). Pass `log_z` if you know it or an estimate."""
    values: Values = "real" if isinstance(model, GaussianRBM) else "binary"
    x = as_rows(x, model.M, values=values, floats=False)
    log_z = np.asarray(log_partition(model)) if log_z is None else _as_log_z(model, log_z)
    return -in_blocks(model.free_energy, x, ROWS) - (log_z[..., None] if log_z.ndim else log_z)


def visible_distribution(model: RBM | BoltzmannMachine) -> Array:
    """p(x) for every x, in the order of `states(M)`: shape (2^M,)."""
    if isinstance(model, GaussianRBM):
        raise ValueError("real-valued units have no list of states: use log_likelihood at points")
    return boltzmann_distribution(in_blocks(model.free_energy, states(model.M), 4096))


def _as_log_z(model: Model, log_z: ArrayLike) -> Array:
    if hasattr(log_z, "log_z"):
        raise ValueError("log_z must be a number: pass the estimate's .log_z")
    log_z = as_finite(log_z, "log_z", "estimate it again")
    if log_z.shape not in ((), model.W.shape[:-2] if isinstance(model, RBM) else ()):
        raise ValueError(f"log_z must be one number for each machine, but has shape {log_z.shape}")
    return log_z
