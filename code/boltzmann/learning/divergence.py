"""Tell whether training has left a model worse than it began."""

from collections.abc import Sequence

import numpy as np

from .._core.blocks import some_rows
from .._core.types import Array
from ..beliefnet import SigmoidBeliefNet
from ..beliefsums import log_likelihood
from ..dbn import DBN
from ..freeenergies import Model
from ..logistic import bernoulli, log_sum_exp
from ..rbm import RBM, GaussianRBM
from .meanfield import rough_log_likelihood, unit_entropy

ROWS = 1000  # of the data, at most, to compare two models on
ON_THE_WAY = 20  # machines between the first and the last, at most, to compare with
SMALL = 10  # units in a directed layer whose states are quick to sum over

# Noisy steps cost a little even at a maximum. In nats, a run may lose NOISE, PER_UNIT for each
# visible unit, and a SHARE of what its start had gained over independent units.
NOISE, PER_UNIT, SHARE = 0.2, 0.01, 0.2

LOWER_RATE = "Lower the rate"


class Diverged(ValueError):
    """Training made the model worse instead of better.

    A NumPy trainer leaves the run so far in `.run`, and a PyTorch trainer its model in `.model`.
    """


def diverged(sign: str, fix: str) -> Diverged:
    """The error for a run that shows this `sign`."""
    return Diverged(f"training diverged: {sign}. {fix}.")


def check_fall(
    what: str, before: float, after: float, independent: float, units: int, fix: str
) -> None:
    """Raise `Diverged` if a mean log-probability of so many `units` fell by more than noise."""
    if not after >= before - NOISE - PER_UNIT * units - SHARE * max(before - independent, 0):
        sign = f"{what} fell from {before:.4g} to {after:.4g}"
        raise diverged(sign, f"{fix}, or pass check=False to have the worse model all the same")


def check_machine(run: Sequence[Model], x: Array, fix: str, decay: float = 0) -> None:
    """Compare the last machine of a run with the first, on the data x, (n, M).

    If the last is worse than independent units, it must also keep half of the run's best gain.
    decay: the run's weight decay. What it saved in the penalty, it may lose in likelihood.
    """
    x, start = some_rows(x, ROWS), run[0]
    independent = _independent(start, x)
    runs = {"": run}
    if isinstance(start, RBM) and start.W.ndim > 2:
        stacks = (model.unstack() for model in run if isinstance(model, RBM))
        apart = enumerate(zip(*stacks, strict=True))
        runs = {f" under machine {i} of the stack": one for i, one in apart}
    for which, (first, *between, last) in runs.items():
        before, after = rough_log_likelihood(first, x), rough_log_likelihood(last, x)
        if isinstance(first, RBM) and isinstance(last, RBM):
            after += max(decay / 2 * ((first.W**2).sum() - (last.W**2).sum()), 0)
        what = f"the log-likelihood of the data{which}"
        check_fall(what, before, after, independent, start.M, fix)
        if after < independent and between:
            best = max(
                rough_log_likelihood(m, x) for m in between[:: 1 + len(between) // ON_THE_WAY]
            )
            if after < (before + best) / 2:
                check_fall(what, best, after, independent, start.M, fix)


def binary_rows(data: Array) -> Array:
    """Rows of the data, (n, M), to compare on, with grey values sampled: the same every time."""
    return bernoulli(_rows(data), np.random.default_rng(1))


def check_scores(before: float, after: float, x: Array, fix: str) -> None:
    """`check_fall`, for two nets' log-likelihoods of the binary rows x, or bounds on them."""
    independent = -float(unit_entropy(x.mean(axis=0)))
    what = "the log-likelihood (or its bound) of the data"
    check_fall(what, before, after, independent, x.shape[1], fix)


def belief_score(p: SigmoidBeliefNet, q: SigmoidBeliefNet | None, x: Array) -> float:
    """The mean log p(x) over the rows of x, or for a large net its bound under the guesses of q."""
    if q is None or max(p.sizes[1:]) <= SMALL:
        return float(log_likelihood(p, x).mean())
    s, below = _pass_up(p, q, x)
    return below + float(p.log_factors(s)[-1].mean())


def check_deep(start: DBN, end: DBN, data: Array, y: Array, fix: str) -> None:
    """Compare two nets on the data, (n, M), and on their one-of-K labels y, (n, K), if any."""
    x, y = binary_rows(data), _rows(y)
    if start.classes:
        before, after = (_label_score(net, _rows(data), y) for net in (start, end))
        guessing = float(np.log(y @ y.mean(axis=0)).mean())
        check_fall("the log-probability of the labels", before, after, guessing, 1, fix)
        if after > max(before, guessing / 2):  # a good classifier, and a better one, is a gain
            return
    check_scores(_deep_score(start, x, y), _deep_score(end, x, y), x, fix)


def _independent(model: Model, x: Array) -> float:
    """The mean log-likelihood of x, (n, M), under independent units of the model's kind."""
    if not isinstance(model, GaussianRBM):
        return -float(unit_entropy(x.mean(axis=0)))
    variance = np.maximum(x.var(axis=0), np.minimum(model.sigma, model.floor) ** 2)
    return -float((np.log(2 * np.pi * variance) + x.var(axis=0) / variance).sum()) / 2


def _rows(data: Array) -> Array:
    """About `ROWS` rows. Few are repeated, which averages out what is sampled for each."""
    return np.tile(some_rows(data, ROWS), (max(1, ROWS // len(data)), 1))


def _pass_up(p: SigmoidBeliefNet, q: SigmoidBeliefNet, x: Array) -> tuple[list[Array], float]:
    """States that q draws above x, and the mean of log p − log q, but for the top layer's prior."""
    s = q.sample_below(x, 0)[::-1]
    return s, float((p.log_factors(s)[:-1] - q.log_factors(s[::-1])[:-1]).sum(axis=0).mean())


def _label_score(net: DBN, x: Array, y: Array) -> float:
    F = net.label_free_energies(net.code(x))
    return float((-(F * y).sum(axis=1) - log_sum_exp(-F)).mean())


def _deep_score(net: DBN, x: Array, y: Array) -> float:
    """The variational bound on log p(x), or with labels on log p(x | y)."""
    s, score = _pass_up(net.p, net.q, x)
    if not net.classes:
        return score + rough_log_likelihood(net.top, s[-1])
    W, a, b, V = net.top.W, net.top.a, net.top.b, net.p.sizes[-1]
    for label in np.flatnonzero(y.any(axis=0)):
        held, v = RBM(W[:V], a[:V], b + W[V + label]), s[-1][y[:, label] == 1]
        score += len(v) / len(x) * rough_log_likelihood(held, v)
    return score
