"""The exact likelihood of a tiny deep belief net, and its variational bound (Section 14.12)."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import beliefsums
from ._core.inputs import as_rows, as_table
from ._core.types import Array
from .beliefsums import log_table
from .dbn import DBN
from .enumeration import MAX_MATRIX_UNITS, check_size, states
from .learning import Run, train
from .learning.divergence import LOWER_RATE, Diverged, check_scores
from .learning.rescue import guarded
from .logistic import log_sum_exp
from .phases import Exact

INSTEAD = "judge the net by its samples or its errors"


def log_prior(net: DBN) -> Array:
    """log p(v) for each state of the code, (2^units,), from the top RBM with labels summed out."""
    check_size(max(net.p.sizes[1:]), MAX_MATRIX_UNITS, INSTEAD)
    v = states(net.p.sizes[-1])
    log_p = log_sum_exp(-net.label_free_energies(v)) if net.classes else -net.top.free_energy(v)
    return log_p - log_sum_exp(log_p)


def log_likelihood(net: DBN, x: ArrayLike) -> Array:
    """log p(x): (n, M) → (n,)."""
    return beliefsums.log_likelihood(net.p, x, log_prior(net))


def bound(net: DBN, x: ArrayLike) -> Array:
    """⟨log p(x, h) − log q(h | x)⟩ over q, with h the layers up to the code: (n, M) → (n,)."""
    x = as_rows(x, net.M, values="binary")
    value = log_prior(net)  # what each state of a layer gains from the layers above it
    for log_p, log_q in reversed(_tables(net, as_table(x, net.M))):
        value = (np.exp(log_q) * (log_p - log_q + value)).sum(axis=1)
    return value.reshape(x.shape[:-1])


def code_distribution(net: DBN, data: ArrayLike) -> Array:
    """Q(v): how often a pass up from the data, (n, M), ends in each state of the code."""
    x = as_table(data, net.M, "data", "binary")
    Q = np.full(len(x), 1 / len(x))
    for _, log_q in _tables(net, x):
        Q = Q @ np.exp(log_q)
    return Q


def train_top(net: DBN, data: ArrayLike, **settings: Any) -> Run[Any]:
    """Fit the top RBM to Q by its exact gradient, with the settings of `learning.train`."""
    if net.classes:
        raise ValueError("this is for nets without label units: train the others with `deep`")
    Q, v = code_distribution(net, data), states(net.top.M)

    def with_nets(run: Run[Any]) -> Run[Any]:
        return replace(run, models=[replace(net, top=top) for top in run.models])

    check, settings = settings.get("check") in (None, True), settings | {"check": False}
    try:
        tops = train(net.top, v, Exact(), positive=lambda top, *_: top.statistics(v, Q), **settings)
    except (Diverged, KeyboardInterrupt) as error:
        if hasattr(error, "run"):
            error.run = with_nets(error.run)
        raise
    run, x = with_nets(tops), as_table(data, net.M)
    if check:
        with guarded(lambda: run):
            check_scores(bound(net, x).mean(), bound(run.model, x).mean(), x, LOWER_RATE)
    return run


def _tables(net: DBN, x: Array) -> list[tuple[Array, Array]]:
    """log p(below | above) and log q(above | below), (below, above), from the bottom up."""
    check_size(max(net.p.sizes[1:]), MAX_MATRIX_UNITS, INSTEAD)
    beliefsums.check_table(len(x), 2 ** net.p.sizes[1])
    layers, L = [x, *map(states, net.p.sizes[1:])], len(net.p.W)
    return [
        (log_table(below, net.p.input(l, above)), log_table(above, net.q.input(L - 1 - l, below)).T)
        for l, (below, above) in enumerate(pairwise(layers))
    ]
