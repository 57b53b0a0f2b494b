"""Train a deep belief net with PyTorch: greedily, and then by up-down."""

from .stacking import greedy
from .tuning import up_down

__all__ = ["greedy", "up_down"]
