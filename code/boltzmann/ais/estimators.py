"""The two estimates of log Z, each with an error bar that has been checked."""

from numpy.typing import ArrayLike

from .._core import Seed
from ..fast.devices import Device
from ..rbm import RBM
from .annealing import Annealer, Estimate
from .scouts import checked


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
    return checked(path, path.forward(chains))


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
    forward = checked(path, path.forward(max(len(reverse.log_weights), 100)))
    stderr = max(reverse.stderr, forward.stderr, abs(reverse.log_z - forward.log_z) / 2)
    return reverse._replace(stderr=stderr)
