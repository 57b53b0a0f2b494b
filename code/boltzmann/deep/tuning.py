"""`up_down`: from a net, data and settings to a fine-tuned net."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array, Seed, as_number
from .._core.blocks import some_rows
from .._core.inputs import as_table
from .._core.storage import File
from ..dbn import DBN
from ..fast.devices import Device, as_tensor
from ..fast.draws import Draw
from ..fast.epochs import Epochs, check_weights
from ..fast.tensors import Tensors
from ..fast.trainer import Settings
from .divergence import check_deep
from .labels import TopTrainer, as_one_of
from .updown import UpDown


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
