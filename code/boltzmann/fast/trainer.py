"""What a run does with each batch, and all that it must remember between batches."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .._core import Array, as_count, as_number
from ..rbm import RBM
from .draws import Draw
from .products import BinaryRows
from .tensors import Tensors, as_array, as_tensor, centre, gradient

SLIDE = 0.01  # how far the hidden offset λ moves toward each batch's mean


@dataclass(kw_only=True)
class Settings:
    """The settings of `fit` that shape an update. Checkpoints record them in this order."""

    rate: float
    falling: bool = True
    k: int
    persistent: float
    centred: bool = True
    momentum: float = 0.0
    weight_decay: float

    def __post_init__(self) -> None:
        self.rate, self.k = as_number(self.rate, "rate"), as_count(self.k, "k")
        self.weight_decay = as_number(self.weight_decay, "weight_decay")
        if self.persistent not in (0, 1):
            self.persistent = as_number(self.persistent, "persistent", below=1)


class Trainer:
    """A machine in training. mu, (M,), is the visible offset: the mean of the data."""

    def __init__(self, machine: Tensors, mu: Tensor, settings: Settings) -> None:
        self.machine, self.mu, self.settings, self.N = machine, mu, settings, len(machine.b)
        self.velocity = Tensors(*map(torch.zeros_like, machine))
        self.lam = machine.b.add(mu @ machine.W).sigmoid()  # the hidden offset, (N,)
        self.chains = BinaryRows(mu.new_empty(0, len(mu)))  # none until the first batch

    def update(self, batch: Tensor, done: float, draw: Draw) -> None:
        """One step uphill on a binary batch, (n, M), when the share `done` of the run is over."""
        machine, settings, x = self.machine, self.settings, BinaryRows.of(batch, self.N)
        first = x.n if settings.persistent and self.chains.n else 0  # where the chains' rows are
        q, start = self.upward(x.above(self.chains) if first else x, first, draw)
        q = q[: x.n]
        if first and settings.persistent < 1:  # a few chains start again, at rows of the batch
            n = min(x.n, self.chains.n)
            start[:n].lerp_(q[:n], draw(q.new_full((n, 1), 1 - settings.persistent)))
        self.chains, q_model = self.sweeps(start, settings.k, draw)
        g = gradient(x, q, self.chains, q_model)
        if settings.weight_decay:
            g.W.sub_(machine.W, alpha=settings.weight_decay)
        if settings.centred:
            centre(g, self.mu, self.lam.lerp_(q.mean(0), SLIDE))
        if settings.momentum:
            for new, old in zip(g, self.velocity, strict=True):
                new.add_(old, alpha=settings.momentum)
            self.velocity = g
        for parameter, step in zip(machine, g, strict=True):
            parameter.add_(step, alpha=settings.rate * (1 - done if settings.falling else 1))

    def upward(self, x: BinaryRows, first: int, draw: Draw) -> tuple[Tensor, Tensor]:
        """p(h | x) for every row, and what the chains, the rows from `first` on, draw h from."""
        q = self.p_h_given_x(x)
        return q, q[first:]

    def p_h_given_x(self, x: BinaryRows) -> Tensor:
        """σ(b + xW): (n, M) → (n, N)."""
        return self.machine.hidden_input(x).sigmoid_()

    def draw_x_given_h(self, h: Tensor, draw: Draw) -> BinaryRows:
        """A sample from p(x | h): (n, N) → (n, M)."""
        return BinaryRows.of(draw(self.machine.visible_input(h).sigmoid_()), self.N)

    def sweeps(self, q: Tensor, k: int, draw: Draw) -> tuple[BinaryRows, Tensor]:
        """k sweeps of chains whose p(h | x) is q, (n, N). Returns the new x and its q."""
        for _ in range(k):
            h = draw(q)
            x = self.draw_x_given_h(h, draw)
            q = self.p_h_given_x(x)
        return x, q

    def model(self) -> RBM:
        """A copy as a NumPy machine."""
        return RBM(*map(as_array, self.machine))

    def state(self) -> dict[str, Array]:
        """A copy of everything that updates change."""
        tensors = {"lam": self.lam, "chains": self.chains.floats(), **self.machine._asdict()}
        tensors |= {f"velocity_{name}": v for name, v in self.velocity._asdict().items()}
        return {name: as_array(v) for name, v in tensors.items()}

    def restore(self, state: dict[str, Array]) -> None:
        """Go back to an earlier `state()`."""
        found = {name: as_tensor(v, self.mu.device) for name, v in state.items()}
        self.lam, self.chains = found["lam"], BinaryRows.of(found["chains"], self.N)
        self.machine = Tensors(*(found[name] for name in "Wab"))
        self.velocity = Tensors(*(found[f"velocity_{name}"] for name in "Wab"))
