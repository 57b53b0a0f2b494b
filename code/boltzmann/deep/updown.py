"""What `deep.up_down` does with each batch: wake–sleep below, and an RBM's update on top."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .._core.types import Array
from ..beliefnet import SigmoidBeliefNet
from ..dbn import DBN
from ..fast.binary_rows import Bits
from ..fast.tensors import Draw, as_tensor
from ..fast.trainer import Trainer


class Layer(NamedTuple):
    """Logistic units, given the layer that feeds them. W: (sources, units), b: (units,)."""

    W: Tensor
    b: Tensor

    def predict(self, source: Tensor | Bits) -> Tensor:
        """The probability that each unit is on: (n, sources) → (n, units)."""
        return Bits.of(source, len(self.b)).times(self.W, self.b).sigmoid_()

    def learn(self, source: Tensor, target: Tensor, rate: float) -> None:
        """One step of the delta rule."""
        bits = Bits.of(source, len(self.b))
        error = (target - self.predict(bits)).mul_(rate / bits.n)
        self.W.add_(bits.transposed_times(error))
        self.b.add_(error.sum(0))


class UpDown:
    """A deep belief net in training. Each list of layers is in the order of its pass."""

    def __init__(self, net: DBN, top: Trainer, label_boost: float) -> None:
        self.start, self.top, self.label_boost = net, top, label_boost
        self.up, self.down = (_layers(part, top.mu.device) for part in (net.q, net.p))

    def update(self, x: Tensor, y: Tensor, rate: float, lower_rate: float, draw: Draw) -> None:
        """One step on the images x, (n, M), with their one-of-K labels y, (n, K)."""
        awake = [draw(x)]
        for layer in self.up:
            awake.append(draw(layer.predict(awake[-1])))
        self.update_top(torch.cat([awake[-1], y], dim=1), rate, draw)
        if not lower_rate:
            return
        dream = [self.top.chains.floats()[:, : awake[-1].shape[1]]]  # where the top's chains ended
        for layer in self.down:
            dream.append(draw(layer.predict(dream[-1])))
        for layers, states in ((self.down, awake[::-1]), (self.up, dream[::-1])):
            for l, layer in enumerate(layers):
                layer.learn(states[l], states[l + 1], lower_rate)

    def update_top(self, visible: Tensor, rate: float, draw: Draw) -> None:
        """The top RBM's own update, with a longer step for the weights of the labels.

        A label is one unit among hundreds, so its weights must grow far larger than the others.
        """
        first = visible.shape[1] - self.top.classes
        U, c = self.top.model.W[first:], self.top.model.a[first:]
        before = U.clone()
        self.top.update(visible, rate, draw)
        extra = (U - before).mul_(self.label_boost - 1)
        U.add_(extra)
        c.sub_(extra @ self.top.lam)  # as centring does, so that no label gains on average

    def net(self) -> DBN:
        """A copy as a NumPy net."""
        p, q = _net(self.down, self.start.p), _net(self.up, self.start.q)
        return DBN(p, q, self.top.model.rbm())

    def state(self) -> dict[str, Array]:
        """A copy of everything that updates change."""
        lower = {name: np.array(v.cpu().numpy()) for name, v in self._lower().items()}
        return self.top.state() | lower

    def restore(self, state: dict[str, Array]) -> None:
        """Go back to an earlier `state()`."""
        self.top.restore(state)
        for name, v in self._lower().items():
            v.copy_(as_tensor(state[name]))

    def _lower(self) -> dict[str, Tensor]:
        layers = enumerate(self.up + self.down)
        return {f"{name}{l}": v for l, layer in layers for name, v in layer._asdict().items()}


def _layers(net: SigmoidBeliefNet, device: torch.device) -> list[Layer]:
    pairs = zip(net.W, net.b, strict=False)  # the top layer is given, so its biases are left over
    return [Layer(as_tensor(W.T, device), as_tensor(b, device)) for W, b in pairs][::-1]


def _net(layers: list[Layer], old: SigmoidBeliefNet) -> SigmoidBeliefNet:
    W, b = zip(*((v.W.T.cpu().numpy(), v.b.cpu().numpy()) for v in layers[::-1]), strict=True)
    return SigmoidBeliefNet(W, [*b, old.b[-1]])
