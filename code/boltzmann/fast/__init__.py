"""Train a binary RBM quickly, with PyTorch, on a CPU or a GPU (Section 14.7).

`learning.train` is the definition, and the tests hold this trainer to it.
"""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import ArrayLike

from .._core.blocks import binary_rows, column_sums, some_rows
from .._core.inputs import as_table, has_grey
from .._core.limits import as_count, as_number, check_room
from .._core.storage import File
from .._core.types import Array, Seed
from ..learning.divergence import Diverged, check_machine, diverged
from ..learning.rescue import handing_over
from ..logistic import bernoulli
from ..pseudolikelihood import pseudo_log_likelihood
from ..rbm import RBM
from . import defaults
from .checkpoints import Checkpoint, left_to_chance
from .epochs import Epochs, check_weights, schedule
from .tensors import Draw, Tensors, as_device, as_tensor
from .trainer import Trainer, as_rule

__all__ = ["Diverged", "fit"]

CLUSTERS = ", or for data in distant clusters use learning.train with phases.Tempered()"


def fit(
    data: ArrayLike,
    n_hidden: int,
    *,
    k: int = 5,
    persistent: float = 0.9,
    epochs: int | None = None,
    batch_size: int = 100,
    rate: float | None = None,
    falling: bool = True,
    centred: bool = True,
    momentum: float = 0.0,
    weight_decay: float | None = None,
    start: RBM | None = None,
    check: bool = True,
    seed: Seed = 0,
    device: str | torch.device | None = None,
    progress: bool = True,
    checkpoint: File | None = None,
    after_epoch: Callable[[int, RBM], object] | None = None,
) -> RBM:
    """An RBM with `n_hidden` hidden units, trained on `data`, (n, M).

    Values between 0 and 1 are probabilities, from which each batch is sampled afresh.
    `epochs`, `rate` and `weight_decay` are chosen from the data by default: see `defaults`.

    k: sweeps for each update.
    persistent: True for PCD, False for CD, or the chance that a chain goes on instead of
        restarting at the data. A few restarts save PCD from chains that are stuck in one mode.
    batch_size: the most rows in a batch; an epoch is cut into batches of nearly equal size.
    rate: the step size; with `falling`, it falls linearly to zero.
    centred: use the centred gradient.
    momentum: the share of each step that is added to the next.
    weight_decay: c in the penalty c ΣW² / 2 on the mean log-likelihood.
    start: a machine to go on from, in place of `RBM.from_base_rates`.
    check: raise `Diverged` if the likelihood ends clearly lower than it began.
    seed: the same seed gives the same machine, on the same hardware and number of threads.
    device: a CUDA GPU by default if there is one that works, and else the CPU.
    checkpoint: a file to keep the run's state in. The same call resumes from it, exactly.
    after_epoch: called with the number of epochs done and the machine so far.
    """
    given = as_table(data, None, "data", floats=False)
    grey = has_grey(given)
    data = np.ascontiguousarray(given, None if grey else bool)
    epochs, batches = schedule(len(data), batch_size, epochs)
    momentum = as_number(momentum, "momentum", below=1)
    rate = defaults.rate(data) * (1 - momentum) if rate is None else as_number(rate, "rate")
    decay = defaults.weight_decay(data) if weight_decay is None else weight_decay
    rule = as_rule(k, persistent, centred, momentum, decay)
    device, rng = as_device(device), np.random.default_rng(seed)
    root = int(rng.integers(2**63))
    start = _as_start(start, data, as_count(n_hidden, "n_hidden"), rng)

    mu = as_tensor(column_sums(data) / len(data), device)
    trainer = Trainer(Tensors.of(start, device), mu, **rule)
    arrays = {"data": given, "start.W": start.W, "start.a": start.a, "start.b": start.b}
    run = {"seed": root, "epochs": epochs, "batches": batches, "rate": rate, "falling": falling}
    saved = Checkpoint(checkpoint, arrays, run | rule, left_to_chance(seed, "start.W"))
    fix = f"Lower the rate from {rate:g}" + ", or the momentum" * (momentum > 0)

    def step(rows: Array, done: float, draw: Draw) -> None:
        batch = data.take(rows, axis=0)
        x = draw(as_tensor(batch, device)) if grey else torch.from_numpy(batch).to(device)
        trainer.update(x, rate * (1 - done) if falling else rate, draw)

    def after(epoch: int) -> None:
        check_weights(trainer.model.W, start.W, epoch, fix)
        if after_epoch:
            after_epoch(epoch, trainer.model.rbm())

    loop = Epochs(epochs, len(data), batches, start.W.size, device)
    with handing_over(lambda: trainer.model.rbm()), saved:
        loop.run(trainer, step, after, saved, progress)
        model = trainer.model.rbm()
        _check_conditionals(model, start, data, fix)
        if check:
            x = binary_rows(data) if grey else data
            penalty = rule["weight_decay"] / 2 * ((start.W**2).sum() - (model.W**2).sum())
            check_machine([start, model], x, fix + CLUSTERS, saved=penalty)
    return model


def _as_start(start: RBM | None, data: Array, N: int, rng: np.random.Generator) -> RBM:
    M = data.shape[1]
    check_room((M, N), "the weights", "lower n_hidden")
    if start is None:
        return RBM.from_base_rates(data, N, rng)
    if not isinstance(start, RBM) or start.W.shape != (M, N):
        raise ValueError(f"start must be one binary RBM with {M} visible and {N} hidden units")
    return start


def _check_conditionals(model: RBM, start: RBM, data: Array, fix: str) -> None:
    """Weights can stay finite and still be nonsense, so try them on a few rows of the data."""
    x = bernoulli(some_rows(data, 16), np.random.default_rng(0))
    before, after = (pseudo_log_likelihood(machine, x).mean() for machine in (start, model))
    if after < 1.5 * before - 1:
        sign = f"the pseudo-likelihood of the data fell from {before:.1f} to {after:.1f}"
        raise diverged(sign, fix)
