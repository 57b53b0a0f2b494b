"""Hand over what training has reached, when it ends in an error or at Ctrl-C."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from .._core import NotFinite
from .._core.storage import temporary_path
from .divergence import LOWER_RATE, Diverged, diverged


@contextmanager
def handing_over(model: Callable[[], object]) -> Iterator[None]:
    """Give an error that ends a run the `model` so far as `.model`, or None if it overflowed."""
    try:
        yield
    except (Diverged, KeyboardInterrupt, OSError) as error:
        vars(error)["model"] = None
        with suppress(NotFinite):
            vars(error)["model"] = model()
        raise


@contextmanager
def guarded(so_far: Callable[[], Any]) -> Iterator[None]:
    """Turn an overflow into `Diverged`, and give that error, or a Ctrl-C, the `Run` as `.run`."""
    try:
        try:
            with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
                yield
        except NotFinite as error:
            sign = f"the numbers overflowed after {so_far().updates[-1]:,} updates"
            raise diverged(sign, LOWER_RATE) from error
    except (Diverged, KeyboardInterrupt) as error:
        vars(error)["run"] = run = so_far()
        if isinstance(error, KeyboardInterrupt) and run.updates[-1]:
            _offer(error, run)
        raise


def _offer(error: KeyboardInterrupt, run: Any) -> None:
    """Say where the run is. A script ends with the error, so its machine goes to a file too."""
    advice = f"For the run up to update {run.updates[-1]:,}: import sys; run = sys.last_value.run"
    if hasattr(run.model, "save"):
        with suppress(OSError):
            run.model.save(path := temporary_path(".npz"))
            advice += f"\nFor its last machine: {type(run.model).__name__}.load({str(path)!r})"
    error.args = (advice,)  # older IPythons, such as Colab's, show no notes
