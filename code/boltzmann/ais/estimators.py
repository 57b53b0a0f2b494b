"""The two estimates of log Z, with error bars that scouts have checked.

A scout melts a state, and so retraces a path that a forward chain could have taken there. If its
weight is above all the run's, then such paths are too rare to have been drawn, and the mass there
has been missed. If it is below them all, the run may have been lucky to draw none.
"""

import warnings

import numpy as np
import torch
from numpy.typing import ArrayLike

from .._core import Array, Seed
from ..autocorrelation import UNSEEN
from ..enumeration import MAX_SUM_UNITS
from ..fast.tensors import Device, as_tensor
from ..rbm import RBM
from .annealing import Annealer, Estimate
from .modes import find_modes, log_masses

SCOUTS = 24  # chains that melt rows of the data, and as many again that melt modes
MOST_MISSED = 0.25  # of the data: a run that fails to reach more has no error bar


def estimate_log_partition(
    model: RBM,
    data: ArrayLike,
    *,
    temperatures: int = 10_000,
    chains: int = 100,
    rng: Seed = None,
    device: Device = None,
) -> Estimate:
    """log Z by AIS. The estimate of Z is unbiased, so that of log Z tends to be too low.

    data: rows like those that the machine was trained on, (n, M).
    temperatures: the number of values of β, evenly spaced from 0 to 1.
    The error bar allows for what a search finds that the chains have missed. If that is much, or
    if few chains count, the bar is infinite, and `DegenerateWeights` says what to do.
    """
    path = Annealer(model, data, temperatures, rng, device)
    return _checked(path, path.forward(chains))


def reverse_log_partition(
    model: RBM,
    data: ArrayLike,
    x: ArrayLike,
    *,
    temperatures: int = 10_000,
    rng: Seed = None,
    device: Device = None,
) -> Estimate:
    """log Z by the reverse estimator of Burda, Grosse and Salakhutdinov, which tends to be high.

    One chain melts each of the held-out rows x, (chains, M), down to the base rates of `data`.
    On average −F(x) − log_z is at most the mean log-probability that forward annealing ends
    at those rows. That bounds the annealed sampler; it bounds the machine only if the two agree.
    The chains' scatter cannot show this bias, so a forward run is made too. The error bar is at
    least that run's, and half the distance between the two.
    """
    path = Annealer(model, data, temperatures, rng, device)
    reverse = path.reverse(x)
    forward = _checked(path, path.forward(max(len(reverse.log_weights), 100)))
    stderr = max(reverse.stderr, forward.stderr, abs(reverse.log_z - forward.log_z) / 2)
    return reverse._replace(stderr=stderr)


class DegenerateWeights(UserWarning):
    """Most of the weight lies on a few chains, or on paths that none took: no error bar holds."""


def _checked(path: Annealer, run: Estimate) -> Estimate:
    """The run, with an error bar that allows for what the scouts find: infinite if that is much."""
    from_data, from_modes, log_mass = _scout(path)
    heaviest, lightest = run.log_weights.max(), run.log_weights.min()
    data_missed = _shortfall(heaviest, from_data).mean()
    with np.errstate(divide="ignore"):
        log_missed = log_mass + np.log(_shortfall(heaviest, from_modes))
    gain = np.logaddexp.reduce([run.log_z, *log_missed]) - run.log_z
    lightness = _shortfall(min(from_data.min(), from_modes.min()), lightest)
    luck = np.sqrt(UNSEEN) * lightness / len(run.log_weights)
    stderr = np.linalg.norm([run.stderr, data_missed, luck, _rounding(path)])

    if gain > 2 * stderr:
        cause = f"the chains missed modes that raise log Z by {gain:.2g} or more"
    elif run.degenerate:
        cause = f"only {run.effective_chains:.1f} of {len(run.log_weights)} chains count"
    elif data_missed > MOST_MISSED:
        cause = "the chains missed the modes in which much of the data lies"
    else:
        return run._replace(stderr=float(np.hypot(stderr, gain)))
    message = f"{cause}, so the error bar is infinite. {_advice(path.model)}"
    warnings.warn(message, DegenerateWeights, stacklevel=3)
    return run._replace(log_z=float(run.log_z + gain), stderr=np.inf)


def _scout(path: Annealer) -> tuple[Array, Array, Array]:
    """Log-weights from melting data and modes, and the log of each mode's mass: (SCOUTS,) each."""
    rows = path.data[path.rng.integers(len(path.data), size=SCOUTS)]
    x = path.draw(as_tensor(rows, path.device))
    z = np.resize(find_modes(path.machine, x, SCOUTS, path.rng), (SCOUTS, path.model.N))
    log_w = path.melt(torch.cat([path.machine.hidden_input(x), as_tensor(z, path.device)]))
    return log_w[:SCOUTS], log_w[SCOUTS:], log_masses(path.model, z, path.rng)


def _shortfall(log_w: Array | float, log_v: Array | float) -> Array:
    """The share of v by which w falls short of it, 1 − w / v, or else 0."""
    return np.asarray(-np.expm1(np.minimum(log_w - log_v, 0)))


def _rounding(path: Annealer) -> float:
    """The error of working in float32, which no number of chains averages away."""
    size = path.log_z0 + sum(float(v.abs().sum()) for v in (*path.machine, path.a0))
    return float(np.finfo(np.float32).eps) * size


def _advice(model: RBM) -> str:
    exact = "This machine is small enough for the exact likelihood.log_partition(model)"
    otherwise = (
        "If no number helps, the machine mixes too badly for AIS: train it with more "
        "weight decay, or compare machines by a score that needs no log Z"
    )
    small = min(model.M, model.N) <= MAX_SUM_UNITS
    return f"Try ten times more temperatures. {exact if small else otherwise}"
