"""Train a deep belief net with PyTorch: greedily, and then by up-down."""

from .stacking import greedy
from .updown import up_down

__all__ = ["greedy", "up_down"]
