"""`greedy`: train a stack of RBMs, each on the hidden layer of the one below."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from .._core import Array, Seed, as_count, check_room
from .._core.inputs import as_labels, as_table
from .._core.storage import File, as_path, temporary_path
from ..dbn import DBN
from ..fast import fit
from ..fast.checkpoints import left_to_chance, offer_checkpoint
from ..fast.tensors import Tensors, as_tensor
from ..rbm import RBM
from .updown import up_down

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
        drawn = np.random.default_rng(number) if left_to_chance(seed) else number
        return usual | both | own | {"seed": drawn, "checkpoint": file}

    with _folder(checkpoint or checkpoints, machines) as folder:
        for N in sizes[:-1]:
            # The layer above replaces this machine's prior, so its likelihood is no test of it.
            usual = {"k": 1, "persistent": False, "check": False}
            start = _start(x, N, LOWER_BIAS, rng)
            machines.append(fit(x, N, **settings(lower, **usual, start=start)))
            W, _, b = Tensors.of(machines[-1])
            x = torch.addmm(b, as_tensor(x), W).sigmoid_().numpy()  # the next layer's data
        if y is not None:
            x = np.hstack([x, np.eye(max(y.max() + 1, 2), dtype=np.float32)[y]])
        net = DBN.stack([*machines, _start(x, sizes[-1], TOP_BIAS, rng)])
        return up_down(net, data, y, **settings(top, k=1, rate=1.0), lower_rate=0)


def _check_keywords(lower: dict[str, Any], top: dict[str, Any], both: dict[str, Any]) -> None:
    """Refuse a setting that no layer would take, before any is trained."""
    own = {"seed", "checkpoint", "lower_rate"}  # `greedy` decides these
    below, above = (set(f.__kwdefaults__ or ()) - own for f in (fit, up_down))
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
