"""The free energy of every state of a machine's smaller layer, from which exact sums are made."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ._core.softplus_sums import softplus_sums
from ._core.types import Array, Statistics
from .enumeration import MAX_SUM_UNITS, check_size, state_blocks, states
from .general import BoltzmannMachine
from .rbm import RBM, GaussianRBM

Model = RBM | GaussianRBM | BoltzmannMachine
HALF = 10  # a block pairs up at most 2¹⁰ states of the first units with 2¹⁰ of the last


class Layer(NamedTuple):
    """Units to enumerate, with everything else in the machine already summed out."""

    units: int
    free_energy: Callable[[Array], Array]
    statistics: Callable[[Array, Array], Statistics]


def smaller_layer(model: Model) -> Layer:
    """The fewest units whose states must be listed to sum over the whole machine."""
    if isinstance(model, BoltzmannMachine):
        return Layer(model.M + model.N, model.energy, model.joint_statistics)
    if isinstance(model, RBM) and model.M <= model.N:
        return Layer(model.M, model.free_energy, model.statistics)
    return Layer(model.N, model.hidden_free_energy, model.hidden_statistics)


def free_energies(model: Model) -> Iterator[Array]:
    """F for all the states of the smaller layer, in order, in blocks along the last axis."""
    layer = smaller_layer(model)
    check_size(layer.units, MAX_SUM_UNITS, _without_sums(model))
    if type(model) is not RBM or layer.units < HALF:
        return map(layer.free_energy, state_blocks(layer.units))
    if model.W.ndim > 2:
        return map(np.stack, zip(*map(free_energies, model.unstack()), strict=True))
    if model.M <= model.N:
        return _by_halves(model.W, model.a, model.b)
    return _by_halves(model.W.T, model.b, model.a)


def _without_sums(model: Model) -> str:
    """What a machine of this kind can do when it is too large to sum over."""
    if isinstance(model, BoltzmannMachine):
        return "train by Gibbs sampling, with positive=Clamped() and negative=Free()"
    averages = "averages by Gibbs sampling, with CD() or PCD()"
    if isinstance(model, GaussianRBM):
        return (
            f"use fewer hidden units; or estimate {averages}, and compare rows by "
            "model.free_energy, which is −log p(x) plus a constant"
        )
    each = " on each machine of model.unstack()" * (model.W.ndim > 2)
    return (
        "estimate log Z by annealed importance sampling, with "
        f"ais.estimate_log_partition{each}, and {averages}"
    )


def _by_halves(W: Array, a: Array, b: Array) -> Iterator[Array]:
    """F(x) = −a·x − Σ softplus(b + xW), where xW is a sum of one part from each half of x."""
    cut = len(W) - min(len(W) // 2, HALF)
    last = states(len(W) - cut)
    for first in state_blocks(cut, 2**HALF):
        sums = softplus_sums(b + first @ W[:cut], last @ W[cut:])
        yield (-(first @ a[:cut])[:, None] - last @ a[cut:] - sums).ravel()
