"""Train a binary RBM quickly, with PyTorch, on a CPU or a GPU.

`learning.train` is the definition, and the tests hold this trainer to it.
"""

from ..learning.divergence import Diverged
from .fitting import fit

__all__ = ["Diverged", "fit"]
