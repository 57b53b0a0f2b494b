"""Metropolis–Hastings and Gibbs sampling, written as transition matrices.

Each takes the energy of every state, (states,), returns a matrix, (states, states), and never
needs Z. The Gibbs kernels are for binary units, in the order of `enumeration.states`.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from ._core import Array, checked
from .distributions import as_energies
from .enumeration import MAX_MATRIX_UNITS, check_size
from .logistic import sigmoid
from .markov import as_kernel


def _as_proposal(proposal: ArrayLike, energy: Array) -> Array:
    Q = as_kernel(proposal, "proposal")
    if energy.shape != (len(Q),):
        raise ValueError(f"energy must have shape ({len(Q)},) to fit proposal, not {energy.shape}")
    return Q


Energies = Annotated[Any, as_energies]
Proposal = Annotated[Any, _as_proposal]


def metropolis_hastings(energy: Energies, proposal: Proposal, *, hastings: bool = True) -> Array:
    """Propose j from i with probability `proposal[i, j]`, then accept the move or stay.

    `hastings=False` leaves out the ratio of proposals: wrong unless they are symmetric.
    """
    E, Q = energy, proposal
    log_ratio = E[:, None] - E[None, :]  # log π(j) / π(i)
    if hastings:
        log_ratio += np.log(Q.T) - np.log(Q)
    T = Q * np.exp(np.fmin(0, log_ratio))  # propose, and accept with probability min(1, ratio)
    return T + np.diag((Q - T).sum(axis=1))  # rejected moves stay where they are


# A move that is never proposed has the ratio 0 / 0, which fmin passes over.
metropolis_hastings = checked(np.errstate(divide="ignore", invalid="ignore")(metropolis_hastings))


def flip_proposal(units: int) -> Array:
    """Choose one of the binary units at random and propose to flip it: (2^units, 2^units)."""
    _check_matrix(units)
    index = np.arange(2**units)
    return (np.bitwise_count(index[:, None] ^ index) == 1) / units


def gibbs_update(energy: ArrayLike, unit: int) -> Array:
    """Redraw one unit from its conditional distribution, given all the others."""
    here, there, flip = _flip(as_energies(energy), unit)
    T = np.diag(flip[there])  # staying here is as likely as arriving from there
    T[here, there] = flip
    return T


def random_scan(energy: ArrayLike) -> Array:
    """One Gibbs update, of a unit chosen at random."""
    E = as_energies(energy)
    T = gibbs_update(E, 0)
    for unit in range(1, _units(E)):
        T += gibbs_update(E, unit)
    return T / _units(E)


def fixed_order(energy: ArrayLike, order: Sequence[int] | None = None) -> Array:
    """One sweep: a Gibbs update of each unit in turn, by default from first to last."""
    E = as_energies(energy)
    order = range(_units(E)) if order is None else order
    T = np.eye(2 ** _units(E))
    for unit in order:  # T @ gibbs_update(E, unit), without multiplying by its zeros
        _, there, flip = _flip(E, unit)
        T = (T + T[:, there]) * flip[there]
    return T


def _flip(E: Array, unit: int) -> tuple[Array, Array, Array]:
    """Each state, the same with `unit` flipped, and the Gibbs probability of that move."""
    units = _units(E)
    if unit not in range(units):
        raise ValueError(f"unit must be from 0 to {units - 1}, not {unit}")
    here = np.arange(len(E))
    there = here ^ 2 ** (units - 1 - unit)
    with np.errstate(invalid="ignore"):
        flip = sigmoid(E - E[there])
    return here, there, np.nan_to_num(flip, nan=0.5)  # between two impossible states, toss a coin


def _units(E: Array) -> int:
    units = len(E).bit_length() - 1
    if E.shape != (2**units,) or units == 0:
        raise ValueError(f"energy must list all 2^n states of n units, but has shape {E.shape}")
    _check_matrix(units)
    return units


def _check_matrix(units: int) -> None:
    check_size(units, MAX_MATRIX_UNITS, "run the chain, with BoltzmannMachine.sweep")
