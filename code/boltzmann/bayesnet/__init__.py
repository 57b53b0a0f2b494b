"""Discrete Bayesian networks, and five ways to ask them questions.

A question is a `query`, the name of one node, and `evidence`, a dictionary from the names of
the observed nodes to their states. States are numbered from 0, and for two states 1 is true.
"""

from .estimates import Posterior
from .exact import evidence_probability, exact_posterior, joint_distribution
from .examples import binary_table, burglary, exclusive_or, sprinkler
from .gibbs import GibbsUpdate, gibbs_samples, gibbs_sampling
from .network import BayesNet
from .weighting import (
    forward_sampling,
    likelihood_weighting,
    rejection_samples,
    rejection_sampling,
    weighted_samples,
)

__all__ = ["BayesNet", "binary_table", "burglary", "exclusive_or", "sprinkler"]
__all__ += ["evidence_probability", "exact_posterior", "joint_distribution"]
__all__ += ["Posterior", "forward_sampling", "rejection_samples", "rejection_sampling"]
__all__ += ["likelihood_weighting", "weighted_samples"]
__all__ += ["GibbsUpdate", "gibbs_samples", "gibbs_sampling"]
