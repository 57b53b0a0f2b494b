"""The exact likelihood of any model that has at least one small layer."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, as_finite
from ._core.blocks import ROWS, in_blocks, product_rows
from .distributions import boltzmann_distribution
from .enumeration import MAX_TABLE_UNITS, check_sum_size, state_blocks
from .logistic import log_sum_exp
from .model import Enumerable
from .pseudolikelihood import pseudo_log_likelihood

__all__ = ["free_energies", "log_likelihood", "log_partition", "pseudo_log_likelihood"]
__all__ += ["state_probabilities", "visible_distribution"]


def log_likelihood(model: Enumerable, x: ArrayLike, log_z: ArrayLike | None = None) -> Array:
    """log p(x) = −F(x) − log Z: (n, M) → (n,). Pass `log_z` if you know it or an estimate."""
    x = model.as_data(x, training=False)
    log_z = np.asarray(log_partition(model)) if log_z is None else _as_log_z(log_z, model, x)
    rows = product_rows(max(x.shape[-1], 64))  # a narrow x may still have a wide hidden layer
    return -in_blocks(model.free_energy, x, rows) - (log_z[..., None] if log_z.ndim else log_z)


def log_partition(model: Enumerable) -> Array:
    """log Z = log Σ exp(−F), over every state of the model's smaller layer."""
    return log_total(-F for F in free_energies(model))


def free_energies(model: Enumerable) -> Iterator[Array]:
    """F for all the states of the model's listed layer, in order, in blocks along the last axis."""
    layer = model.listed_layer()
    check_sum_size(layer.units, layer.instead, len(layer.values))
    if layer.shortcut:
        return layer.shortcut()
    return map(layer.free_energy, state_blocks(layer.units, values=layer.values))


def log_total(blocks: Iterable[Array]) -> Array:
    """`log_sum_exp` of terms that come a block at a time."""
    return log_sum_exp(np.stack([log_sum_exp(block) for block in blocks], axis=-1))


def state_probabilities(model: Enumerable) -> Iterator[tuple[Array, Array]]:
    """The states s of the smaller layer, (n, units), and their p(s), (n,), a block at a time."""
    layer = model.listed_layer()
    if len(layer.values) ** layer.units <= 2**MAX_TABLE_UNITS:  # keep F, to compute it only once
        tables = iter([boltzmann_distribution(np.concatenate([*free_energies(model)], axis=-1))])
    else:
        log_z = log_partition(model)[..., None]
        tables = (np.exp(-F - log_z) for F in free_energies(model))
    pieces = (p[..., i : i + ROWS] for p in tables for i in range(0, p.shape[-1], ROWS))
    return zip(state_blocks(layer.units, values=layer.values), pieces, strict=True)


def visible_distribution(model: Enumerable) -> Array:
    """p(x) for every x in `model.visible_states()`, which for binary units is `states(M)`."""
    if not hasattr(model, "visible_states"):
        name = type(model).__name__
        raise ValueError(f"a {name} has no list of visible_states: use log_likelihood at points")
    x = model.visible_states()
    return boltzmann_distribution(in_blocks(model.free_energy, x, product_rows(x.shape[1])))


def _as_log_z(log_z: ArrayLike, model: Enumerable, x: Array) -> Array:
    if hasattr(log_z, "log_z"):
        raise ValueError("log_z must be a number: pass the estimate's .log_z")
    log_z, row = as_finite(log_z, "log_z", "estimate it again"), x[(0,) * (x.ndim - 1)]
    if log_z.ndim and log_z.shape != model.free_energy(row[None]).shape[:-1]:
        raise ValueError(f"log_z must be one number for each machine, but has shape {log_z.shape}")
    return log_z
