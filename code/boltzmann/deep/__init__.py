"""Train a deep belief net with PyTorch: greedily, and then by up-down (Section 14.12)."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from .. import fast
from .._core.blocks import some_rows
from .._core.inputs import as_labels, as_table
from .._core.limits import as_count, as_number, check_room
from .._core.storage import File, as_path, temporary_path
from .._core.types import Array, Seed
from ..dbn import DBN
from ..fast.checkpoints import Checkpoint, left_to_chance, offer_checkpoint
from ..fast.epochs import Epochs, check_weights, schedule
from ..fast.tensors import Draw, Tensors, as_device, as_tensor
from ..fast.trainer import Trainer, as_rule
from ..learning.rescue import handing_over
from ..rbm import RBM
from .divergence import check_deep
from .updown import UpDown

# Hidden units that start mostly off learn sparse features, which tell classes apart far better.
LOWER_BIAS, TOP_BIAS = -2.5, -2.0


def greedy(
    data: ArrayLike,
    sizes: Sequence[int],
    labels: ArrayLike | None = None,
    *,
    lower: dict[str, Any] | None = None,
    top: dict[str, Any] | None = None,
    seed: Seed = 0,
    checkpoint: File | None = None,
    checkpoints: File | None = None,
    **both: Any,
) -> DBN:
    """A net with hidden layers of these `sizes`, each trained as an RBM on the one below.

    data: (n, M), in [0, 1]. labels: (n,), numbered from 0; they join the top RBM.
    lower: settings of `fast.fit` for the lower RBMs, which by default use CD-1.
    top: settings of `up_down` for the top RBM.
    checkpoint: a folder to keep each layer's state in. The same call resumes from it.
    checkpoints: the same, by its other name.
    both: settings for all the layers, such as `epochs`, `device` and `progress`.
    """
    x = data = as_table(data, None, "data")
    y = None if labels is None else as_labels(labels, rows=len(data))
    sizes, rng = [as_count(N, "a size") for N in sizes], np.random.default_rng(seed)
    if len(sizes) < 2:
        raise ValueError("give at least two hidden sizes; for a single RBM use fast.fit")
    for M, N in pairwise([data.shape[1], *sizes]):
        check_room((M, N), "the weights", "use fewer units")
    if checkpoint and checkpoints:
        raise TypeError("checkpoint and checkpoints name one folder: pass only one of them")
    lower, top = lower or {}, top or {}
    _check_keywords(lower, top, both)
    machines: list[RBM] = []

    def settings(own: dict[str, Any], **usual: Any) -> dict[str, Any]:
        number, file = int(rng.integers(2**63)), _layer_file(folder, machines)
        drawn = np.random.default_rng(number) if left_to_chance(seed, "W") else number
        return usual | both | own | {"seed": drawn, "checkpoint": file}

    with _folder(checkpoint or checkpoints, machines) as folder:
        for N in sizes[:-1]:
            # The layer above replaces this machine's prior, so its likelihood is no test of it.
            usual = {"k": 1, "persistent": False, "check": False}
            start = _start(x, N, LOWER_BIAS, rng)
            machines.append(fast.fit(x, N, **settings(lower, **usual, start=start)))
            W, _, b = Tensors.of(machines[-1])
            x = torch.addmm(b, as_tensor(x), W).sigmoid_().numpy()  # the next layer's data
        if y is not None:
            x = np.hstack([x, np.eye(max(y.max() + 1, 2), dtype=np.float32)[y]])
        net = DBN.stack([*machines, _start(x, sizes[-1], TOP_BIAS, rng)])
        return up_down(net, data, y, **settings(top, k=1, rate=1.0), lower_rate=0)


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
    device: str | torch.device | None = None,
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
    if labels is not None and not net.classes:
        raise ValueError("this net has no label units: give the labels to `greedy` as well")
    y = np.zeros((len(data), 0))
    if net.classes:
        y = np.eye(net.classes)[as_labels(labels, net.classes, len(data))]
    epochs, batches = schedule(len(data), batch_size, epochs)
    rule = as_rule(k, persistent, True, 0.0, weight_decay)
    rate, lower_rate = as_number(rate, "rate"), as_number(lower_rate, "lower_rate")
    device, root = as_device(device), int(np.random.default_rng(seed).integers(2**63))

    mu = np.r_[net.code(some_rows(data, 5000)).mean(axis=0), y.mean(axis=0)]
    top = Trainer(Tensors.of(net.top, device), as_tensor(mu, device), classes=net.classes, **rule)
    trainer = UpDown(net, top, as_number(label_boost, "label_boost"))
    arrays = {"data": data, "labels": y} | {f"net.{name}": v for name, v in trainer.state().items()}
    run = {"seed": root, "epochs": epochs, "batches": batches, "rate": rate}
    run |= {"lower_rate": lower_rate, "label_boost": label_boost, **rule}
    free = ["net.lam", *left_to_chance(seed, "net.W")]  # each processor rounds λ in its own way
    saved = Checkpoint(checkpoint, arrays, run, free)
    fix, lower_fix = f"Lower the top's rate from {rate:g}", f"Lower lower_rate from {lower_rate:g}"

    def step(rows: Array, done: float, draw: Draw) -> None:
        x, labels = as_tensor(data[rows], device), as_tensor(y[rows], device)
        trainer.update(x, labels, rate * (1 - done), lower_rate * (1 - done), draw)

    def after(epoch: int) -> None:
        check_weights(top.model.W, net.top.W, epoch, fix)
        for layer, W in zip(trainer.up + trainer.down, [*net.p.W, *net.q.W][::-1], strict=True):
            check_weights(layer.W, W, epoch, lower_fix)

    loop = Epochs(epochs, len(data), batches, net.top.W.size, device)
    with handing_over(trainer.net), saved:
        loop.run(trainer, step, after, saved, progress)
        tuned = trainer.net()
        if check:
            check_deep(
                net, tuned, data, y, fix + f" and lower_rate from {lower_rate:g}" * (lower_rate > 0)
            )
    return tuned


def _check_keywords(lower: dict[str, Any], top: dict[str, Any], both: dict[str, Any]) -> None:
    """Refuse a setting that no layer would take, before any is trained."""
    own = {"seed", "checkpoint", "lower_rate"}  # `greedy` decides these
    below, above = (set(f.__kwdefaults__ or ()) - own for f in (fast.fit, up_down))
    places = [(both, below & above, "all layers"), (lower, below, "lower"), (top, above, "top")]
    for given, known, place in places:
        for name in sorted(given.keys() - known, key=str):
            fix = f"choose from {', '.join(sorted(known))}"
            if name in below | above:
                fix = f"pass it in {'lower' if name in below else 'top'}={{...}}"
            elif name in ("seed", "checkpoint", "checkpoints"):
                fix = "pass it to greedy itself"
            raise TypeError(f"greedy has no setting {name!r} for {place}: {fix}")


def _layer_file(folder: Path, finished: list[RBM]) -> Path:
    return folder / f"layer-{len(finished) + 1}.npz"


@contextmanager
def _folder(named: File | None, finished: list[RBM]) -> Iterator[Path]:
    """Where the layers keep their state: if not `named`, a folder that outlasts only a failure."""
    folder = as_path(named) if named else temporary_path()
    if folder.is_file():
        raise ValueError(f"{folder} is a file, but greedy keeps one for each layer: name a folder")
    try:
        yield folder
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt | OSError) and any(folder.glob("*.npz")):
            offer_checkpoint(error, f"with layer {len(finished) + 1}", folder)
        elif finished and not named:  # the layer that failed will need other settings
            _layer_file(folder, finished).unlink(missing_ok=True)
            error.add_note(
                f"To keep the layers below layer {len(finished) + 1}, leave their settings as "
                f"they are and pass checkpoint={str(folder)!r}"
            )
        elif not named:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    if not named:
        shutil.rmtree(folder, ignore_errors=True)


def _start(x: Array, N: int, bias: float, rng: np.random.Generator) -> RBM:
    plain = RBM.from_base_rates(x, N, rng)
    return RBM(plain.W, plain.a, plain.b + bias)
