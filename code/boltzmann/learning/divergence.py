"""Tell whether training has left a model worse than it began."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core import Array
from .._core.blocks import JUDGED, some_rows
from .._core.meanfield import is_quick
from ..likelihood import log_partition

ON_THE_WAY = 20  # machines between the first and the last, at most, to compare with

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


def can_judge(model: Any, x: Array) -> bool:
    """Whether the model has a `score` on data like x, (n, M), at little cost."""
    small = hasattr(model, "listed_layer") and is_quick(model, x.shape[-1])
    return small or hasattr(model, "rough_log_likelihood")


def score(model: Any, x: Array) -> Any:
    """The mean log-likelihood of x, (n, M), or the model's stand-in: a number for each machine."""
    rough = model.rough_log_likelihood(x) if hasattr(model, "rough_log_likelihood") else None
    return -model.free_energy(x).mean(axis=-1) - log_partition(model) if rough is None else rough


def check_machine(run: Sequence[Any], x: Array, fix: str, *, saved: float = 0) -> None:
    """Compare the last machine of a run with the first, on the data x, (n, M).

    If the last is worse than independent units, it must also keep half of the run's best gain.
    saved: what the run saved in a penalty, such as weight decay, and so may lose in likelihood.
    """
    x, (first, *between, last) = some_rows(x, JUDGED), run
    before, after = score(first, x), score(last, x) + max(saved, 0)
    plain = getattr(first, "independent_log_likelihood", lambda x: np.min(before))(x)
    others = between[:: 1 + len(between) // ON_THE_WAY] if np.min(after) < plain else []
    best = np.fmax.reduce([before, *(score(model, x) for model in others)])
    for i, (start, peak, end) in enumerate(np.reshape([before, best, after], (3, -1)).T):
        which = f" under machine {i} of the stack" if np.ndim(before) else ""
        what = f"the log-likelihood of the data{which}"
        check_fall(what, start, end, plain, x.shape[1], fix)
        if end < min(plain, (start + peak) / 2):
            check_fall(what, peak, end, plain, x.shape[1], fix)
