"""The deep belief net: an RBM on top of a sigmoid belief net."""

from .net import DBN
from .sums import bound, code_distribution, log_prior

__all__ = ["DBN", "bound", "code_distribution", "log_prior"]
