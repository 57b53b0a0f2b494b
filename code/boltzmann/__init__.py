"""The code of the book: Boltzmann machines, written to read like their equations.

Notation, in every module: `x` holds the M visible units and `h` the N hidden units, one
sample a row, with values 0 and 1. `a` and `b` are their biases and `W`, of shape (M, N),
the weights. Logarithms are natural. `rng` is a NumPy `Generator` or a seed.

An argument may be an array of any real type, a list, a data frame or a tensor, unless it is
annotated `Array`, which must be a NumPy array already. It is checked, and never changed.

The everyday names need only NumPy, and import from here: `from boltzmann import RBM, CD, train`.
"""

from .beliefnet import HelmholtzMachine, SigmoidBeliefNet
from .dbn import DBN
from .general import BoltzmannMachine
from .learning import Adam, Diverged, exact_gradient, train
from .likelihood import log_likelihood, log_partition, pseudo_log_likelihood, visible_distribution
from .phases import CD, PCD, Clamped, Exact, Free, Tempered
from .rbm import RBM, GaussianRBM

__version__ = "0.1.0"
__all__ = ["DBN", "RBM", "BoltzmannMachine", "GaussianRBM", "HelmholtzMachine", "SigmoidBeliefNet"]
__all__ += ["CD", "PCD", "Clamped", "Exact", "Free", "Tempered"]
__all__ += ["Adam", "Diverged", "exact_gradient", "train"]
__all__ += ["log_likelihood", "log_partition", "pseudo_log_likelihood", "visible_distribution"]
