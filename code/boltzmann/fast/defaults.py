"""The settings that `fast.fit` chooses from the data when it is given none.

They are rules of thumb. Compare held-out scores before you trust them on unusual data.
"""

import math

import numpy as np

from .._core.blocks import some_rows
from .._core.types import Array


def epochs(batches: int) -> int:
    """Ten passes, or more if the data are few: learning is counted in updates, not in passes."""
    return max(10, math.ceil(3000 / batches))


def rate(data: Array) -> float:
    """0.3, or less where many units move together.

    The likelihood curves most sharply along the data's direction of greatest variance, and a
    step that is long against that curvature overshoots. For MNIST the variance is about 5.
    """
    x = some_rows(data, 256)
    x -= x.mean(axis=0)
    variance = np.linalg.eigvalsh(x @ x.T)[-1] / len(x)
    return round(1.5 / max(float(variance), 5.0), 6)


def weight_decay(data: Array) -> float:
    """A guard against memorising: it grows with the units per row and fades with the rows."""
    n, M = data.shape
    return min(0.003 * M / n, 0.05)
