"""Fine-tune a deep belief net by up-down: wake–sleep below, and an RBM's update on top."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from .._core import Array, Seed, as_number
from .._core.blocks import some_rows
from .._core.inputs import as_table
from .._core.storage import File
from ..beliefnet import SigmoidBeliefNet
from ..dbn import DBN
from ..fast.draws import Draw
from ..fast.epochs import Epochs, check_weights
from ..fast.products import BinaryRows
from ..fast.tensors import Device, Tensors, as_array, as_tensor
from ..fast.trainer import Settings, Trainer
from .divergence import check_deep
from .labels import TopTrainer, as_one_of

Update = Callable[[Tensor], Tensor]  # trains the top RBM on codes, and returns those of its chains


def up_down(
    net: DBN,
    data: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    k: int = 3,
    persistent: float = 0,
    epochs: int | None = None,
    batch_size: int = 100,
    rate: float = 0.3,
    lower_rate: float = 0.05,
    label_boost: float = 15,
    weight_decay: float = 1e-5,
    check: bool = True,
    seed: Seed = 0,
    device: Device = None,
    progress: bool = True,
    checkpoint: File | None = None,
) -> DBN:
    """`net`, fine-tuned on `data`, (n, M), and its `labels`, (n,), if it has label units.

    rate: the top RBM's step, which is centred. It falls linearly to zero, as does the next.
    lower_rate: the step of the delta rule below. At 0 the lower layers are frozen.
    label_boost: how many times longer the step is for the weights of the label units.
    check: raise `Diverged` if the net ends clearly worse, at the data or at their labels.
    The other settings are those of `fast.fit`, and concern the top RBM.
    """
    data = np.ascontiguousarray(as_table(data, net.M, "data"))
    y = as_one_of(labels, net.classes, len(data))
    loop = Epochs(len(data), epochs, batch_size, seed, device, progress, checkpoint)
    settings = Settings(rate=rate, k=k, persistent=persistent, weight_decay=weight_decay)
    lower_rate, boost = as_number(lower_rate, "lower_rate"), as_number(label_boost, "label_boost")
    mu = as_tensor(np.r_[net.code(some_rows(data, 5000)).mean(axis=0), y.mean(axis=0)], loop.device)
    top = TopTrainer(Tensors.of(net.top, loop.device), mu, settings, net.classes, boost)
    trainer = UpDown(net, top)
    fix = f"Lower the top's rate from {settings.rate:g}"

    def step(rows: Array, done: float, draw: Draw) -> None:
        x, labels = as_tensor(data[rows], loop.device), as_tensor(y[rows], loop.device)
        update_top = partial(top.learn, y=labels, done=done, draw=draw)
        if lower_rate:
            trainer.update(x, update_top, lower_rate * (1 - done), draw)
        else:
            update_top(trainer.up.sample(draw(x), draw)[-1])

    def after(epoch: int) -> None:
        check_weights(top.machine.W, net.top.W, epoch, fix)
        for now, W in zip(trainer.up.W + trainer.down.W, [*net.p.W, *net.q.W][::-1], strict=True):
            check_weights(now, W, epoch, f"Lower lower_rate from {lower_rate:g}")

    def judge(tuned: DBN) -> None:
        if check:
            both = fix + f" and lower_rate from {lower_rate:g}" * (lower_rate > 0)
            check_deep(net, tuned, data, y, both)

    arrays = {"data": data, "labels": y} | {f"net.{name}": v for name, v in trainer.state().items()}
    recorded = {"rate": settings.rate, "lower_rate": lower_rate, "label_boost": label_boost}
    recorded |= {name: v for name, v in vars(settings).items() if name != "falling"}
    return loop.run(trainer, step, after, judge, arrays, recorded, "net.W")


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
