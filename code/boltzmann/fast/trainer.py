"""What `fast.fit` does with each batch, and all that it must remember between batches."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._core.limits import as_count, as_number
from .._core.types import Array
from .binary_rows import Bits
from .tensors import Draw, Tensors, as_tensor, centre, gradient

SLIDE = 0.01  # how far the hidden offset λ moves toward each batch's mean


def as_rule(
    k: int, persistent: float, centred: bool, momentum: float, weight_decay: float
) -> dict[str, Any]:
    """The settings of a `Trainer`, in its order, with k, `persistent` and the decay checked."""
    persistent = persistent if persistent in (0, 1) else as_number(persistent, "persistent", 1)
    rule = {"k": as_count(k, "k"), "persistent": persistent, "centred": centred}
    return rule | {"momentum": momentum, "weight_decay": as_number(weight_decay, "weight_decay")}


@dataclass
class Trainer:
    """A machine in training. The settings are those of `fast.fit`."""

    model: Tensors
    mu: Tensor  # the visible offset: the mean of the data, (M,)
    k: int
    persistent: float
    centred: bool
    momentum: float
    weight_decay: float
    classes: int = 0  # how many of the visible units, at the end, are one-of-K labels

    def __post_init__(self) -> None:
        self.velocity = Tensors(*map(torch.zeros_like, self.model))
        self.lam = self.model.b.add(self.mu @ self.model.W).sigmoid()  # the hidden offset, (N,)
        self.chains = Bits(self.mu.new_empty(0, len(self.mu)))  # none until the first batch

    def update(self, x: Tensor | Bits, rate: float, draw: Draw) -> None:
        """One step uphill on the batch x, (n, M), of zeros and ones."""
        model, x = self.model, Bits.of(x, self.lam.shape[0])
        first = x.n if self.persistent and self.chains.n else 0  # where the chains' rows are
        both = x.above(self.chains) if first else x
        z = model.hidden_input(both)
        start = z[first:]
        if self.classes:
            start = model.relabelled(both.floats()[first:], start, draw, self.classes).sigmoid_()
        q = z.sigmoid_()[: x.n]
        if first and self.persistent < 1:  # a few chains start again, at rows of the batch
            n = min(x.n, self.chains.n)
            start[:n].lerp_(q[:n], draw(q.new_full((n, 1), 1 - self.persistent)))
        self.chains, q_model = model.sweeps(start, self.k, draw, self.classes)
        g = gradient(x, q, self.chains, q_model)
        if self.weight_decay:
            g.W.sub_(model.W, alpha=self.weight_decay)
        if self.centred:
            centre(g, self.mu, self.lam.lerp_(q.mean(0), SLIDE))
        if self.momentum:
            for new, old in zip(g, self.velocity, strict=True):
                new.add_(old, alpha=self.momentum)
            self.velocity = g
        for parameter, step in zip(model, g, strict=True):
            parameter.add_(step, alpha=rate)

    def state(self) -> dict[str, Array]:
        """A copy of everything that updates change."""
        tensors = {"lam": self.lam, "chains": self.chains.floats(), **self.model._asdict()}
        tensors |= {f"velocity_{name}": v for name, v in self.velocity._asdict().items()}
        return {name: np.array(v.cpu().numpy()) for name, v in tensors.items()}

    def restore(self, state: dict[str, Array]) -> None:
        """Go back to an earlier `state()`."""

        def read(name: str) -> Tensor:
            return as_tensor(state[name], self.mu.device)

        self.lam, self.chains = read("lam"), Bits.of(read("chains"), len(self.lam))
        self.model = Tensors(*map(read, "Wab"))
        self.velocity = Tensors(*(read(f"velocity_{name}") for name in "Wab"))
