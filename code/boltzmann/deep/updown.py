"""What `up_down` does with each batch: wake–sleep below, and an RBM's update on top."""

from collections.abc import Callable

import torch
from torch import Tensor

from .._core import Array
from ..beliefnet import SigmoidBeliefNet
from ..dbn import DBN
from ..fast.binary_rows import BinaryRows
from ..fast.devices import as_array, as_tensor
from ..fast.draws import Draw
from ..fast.trainer import Trainer

Update = Callable[[Tensor], Tensor]  # trains the top RBM on codes, and returns those of its chains


class Layers:
    """A sigmoid belief net, in the order of its pass. W[l]: (sources, units), b[l]: (units,)."""

    def __init__(self, net: SigmoidBeliefNet, device: torch.device) -> None:
        self.W = [as_tensor(W.T, device) for W in net.W[::-1]]
        self.b = [as_tensor(b, device) for b in net.b[-2::-1]]
        self.unused = net.b[-1]  # the biases of the first layer, which is always given

    def sample(self, given: Tensor, draw: Draw) -> list[Tensor]:
        """The states of all the layers, each drawn from the one before."""
        s = [given]
        for W, b in zip(self.W, self.b, strict=True):
            s.append(draw(BinaryRows.of(s[-1], len(b)).times(W, b).sigmoid_()))
        return s

    def learn(self, s: list[Tensor], rate: float) -> None:
        """One step of the delta rule, for each layer's state to follow from the one before."""
        for l, (W, b) in enumerate(zip(self.W, self.b, strict=True)):
            source = BinaryRows.of(s[l], len(b))
            error = (s[l + 1] - source.times(W, b).sigmoid_()).mul_(rate / len(source))
            W.add_(source.T @ error)
            b.add_(error.sum(0))

    def net(self) -> SigmoidBeliefNet:
        """A copy as a NumPy net."""
        W, b = ([as_array(v).T for v in group[::-1]] for group in (self.W, self.b))
        return SigmoidBeliefNet(W, [*b, self.unused])


class UpDown:
    """A deep belief net in training."""

    def __init__(self, net: DBN, top: Trainer) -> None:
        self.up, self.down = Layers(net.q, top.mu.device), Layers(net.p, top.mu.device)
        self.top, W, b = top, self.up.W + self.down.W, self.up.b + self.down.b
        self.lower = {f"{n}{l}": v[l] for l in range(len(W)) for n, v in (("W", W), ("b", b))}

    def update(self, x: Tensor, update_top: Update, rate: float, draw: Draw) -> None:
        """One step of up-down on the images x, (n, M)."""
        awake = self.up.sample(draw(x), draw)  # from the image up to its code
        code = update_top(awake[-1])  # where the top RBM's chain ends
        dream = self.down.sample(code, draw)  # from that code down to an image
        self.down.learn(awake[::-1], rate)
        self.up.learn(dream[::-1], rate)

    def model(self) -> DBN:
        """A copy as a NumPy net."""
        return DBN(self.down.net(), self.up.net(), self.top.model())

    def state(self) -> dict[str, Array]:
        """A copy of everything that updates change."""
        return self.top.state() | {name: as_array(v) for name, v in self.lower.items()}

    def restore(self, state: dict[str, Array]) -> None:
        """Go back to an earlier `state()`."""
        self.top.restore(state)
        for name, v in self.lower.items():
            v.copy_(as_tensor(state[name]))
