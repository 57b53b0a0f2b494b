"""The gradient of the mean log-likelihood, and the loop that climbs it.

A gradient is a dictionary with one array for each parameter, and points uphill.
"""

from .ascent import Adam, ascend, minibatches, two_phases
from .divergence import Diverged
from .gradients import difference, error_and_cosine, exact_gradient, expected_cd_gradient, flatten
from .training import Run, train

__all__ = ["Adam", "Diverged", "Run", "ascend", "minibatches", "train", "two_phases"]
__all__ += ["difference", "error_and_cosine", "exact_gradient", "expected_cd_gradient", "flatten"]
