"""Tell whether training has left a deep belief net worse than it began."""

import numpy as np

from .._core import Array
from .._core.blocks import binary_rows, judged_rows
from ..beliefnet.helmholtz import pass_up
from ..dbn import DBN
from ..learning.divergence import check_fall, score
from ..logistic import log_sum_exp
from ..rbm import RBM


def check_deep(start: DBN, end: DBN, data: Array, y: Array, fix: str) -> None:
    """Compare two nets on the data, (n, M), and on their one-of-K labels y, (n, K), if any."""
    x, y = binary_rows(data), judged_rows(y)
    if start.classes:
        before, after = (_label_score(net, judged_rows(data), y) for net in (start, end))
        guessing = float(np.log(y @ y.mean(axis=0)).mean())
        check_fall("the log-probability of the labels", before, after, guessing, 1, fix)
        if after > max(before, guessing / 2):  # a good classifier, and a better one, is a gain
            return
    before, after = _deep_score(start, x, y), _deep_score(end, x, y)
    what = "the log-likelihood (or its bound) of the data"
    check_fall(what, before, after, start.independent_log_likelihood(x), start.M, fix)


def _label_score(net: DBN, x: Array, y: Array) -> float:
    F = net.label_free_energies(net.code(x))
    return float((-(F * y).sum(axis=1) - log_sum_exp(-F)).mean())


def _deep_score(net: DBN, x: Array, y: Array) -> float:
    """The variational bound on log p(x), or with labels on log p(x | y)."""
    s, below = pass_up(net, x)
    if not net.classes:
        return below + score(net.top, s[-1])
    W, U, a, b, _ = net.top_parts
    for label in np.flatnonzero(y.any(axis=0)):
        held, v = RBM(W, a, b + U[label]), s[-1][y[:, label] == 1]
        below += len(v) / len(x) * score(held, v)
    return below
