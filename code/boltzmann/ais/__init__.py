"""Estimate log Z by annealed importance sampling, forward and in reverse.

The path runs from independent units at the data's base rates (β = 0) to the machine (β = 1):
log f_β(x) = (1 − β) a₀·x + β a·x + Σ_j softplus(β (b + xW)_j).
"""

from .annealing import FEW_CHAINS, Estimate, anneal
from .estimators import DegenerateWeights, estimate_log_partition, reverse_log_partition

__all__ = ["DegenerateWeights", "Estimate", "estimate_log_partition", "reverse_log_partition"]
__all__ += ["FEW_CHAINS", "anneal"]
