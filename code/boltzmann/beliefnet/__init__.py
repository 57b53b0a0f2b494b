"""Sigmoid belief nets: layers of logistic units, each drawn given the one above.

Layer 0 is the visible layer x, and layer L is the top. A state of the whole net is a list of
L + 1 arrays from the bottom up, each with one sample a row.
"""

from .helmholtz import HelmholtzMachine
from .net import SigmoidBeliefNet
from .sums import first_layer_posterior, hidden_states, log_prior, posterior

__all__ = ["HelmholtzMachine", "SigmoidBeliefNet"]
__all__ += ["first_layer_posterior", "hidden_states", "log_prior", "posterior"]
