"""Train a sigmoid belief net, with its exact posterior or by wake–sleep.

Both are `learning.train` with no negative phase, and take its settings: `updates`, `rate`, ...
"""

from typing import Any

from numpy.typing import ArrayLike

from .beliefnet import HelmholtzMachine, SigmoidBeliefNet
from .learning import Run, train

__all__ = ["HelmholtzMachine", "train_exactly", "wake_sleep"]


def train_exactly(net: SigmoidBeliefNet, data: ArrayLike, **settings: Any) -> Run[Any]:
    """Gradient ascent on the likelihood of `data`, (n, M). The run's models are nets."""
    if hasattr(net, "wake_and_sleep"):  # `train` would follow that, and not the exact gradient
        raise ValueError("the exact gradient is for a net with no recognition net: pass machine.p")
    return train(net, data, **settings)


def wake_sleep(machine: HelmholtzMachine, data: ArrayLike, **settings: Any) -> Run[Any]:
    """Wake and sleep once an update, on `data`, (n, M). The models are Helmholtz machines."""
    if not hasattr(machine, "wake_and_sleep"):
        raise ValueError("wake–sleep needs a recognition net: pass HelmholtzMachine.around(net)")
    return train(machine, data, **settings)
