"""`fit`: from data and settings to a trained RBM."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import ArrayLike

from .._core import Array, Seed, as_count, as_number, check_room
from .._core.blocks import binary_rows, column_sums, some_rows
from .._core.inputs import as_table, has_grey
from .._core.storage import File
from ..learning.divergence import check_machine, diverged
from ..logistic import bernoulli
from ..pseudolikelihood import pseudo_log_likelihood
from ..rbm import RBM
from .draws import Draw
from .epochs import Epochs, check_weights
from .tensors import Device, Tensors, as_tensor
from .trainer import Settings, Trainer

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
    device: Device = None,
    progress: bool = True,
    checkpoint: File | None = None,
    after_epoch: Callable[[int, RBM], object] | None = None,
) -> RBM:
    """An RBM with `n_hidden` hidden units, trained on `data`, (n, M).

    Values between 0 and 1 are probabilities, from which each batch is sampled afresh.
    `epochs`, `rate` and `weight_decay` are by default chosen from the data, by rules of thumb.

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
    loop = Epochs(len(data), epochs, batch_size, seed, device, progress, checkpoint)
    momentum = as_number(momentum, "momentum", below=1)
    decay = min(0.003 * data.shape[1] / len(data), 0.05)  # few wide rows are easily memorised
    settings = Settings(
        rate=_default_rate(data) * (1 - momentum) if rate is None else rate,
        weight_decay=decay if weight_decay is None else weight_decay,
        falling=falling, k=k, persistent=persistent, centred=centred, momentum=momentum,
    )  # fmt: skip
    start = _as_start(start, data, as_count(n_hidden, "n_hidden"), loop.rng)
    mu = as_tensor(column_sums(data) / len(data), loop.device)
    trainer = Trainer(Tensors.of(start, loop.device), mu, settings)
    fix = f"Lower the rate from {settings.rate:g}" + ", or the momentum" * (momentum > 0)

    def step(rows: Array, done: float, draw: Draw) -> None:
        batch = data.take(rows, axis=0)
        x = draw(as_tensor(batch, loop.device)) if grey else torch.from_numpy(batch).to(loop.device)
        trainer.update(x, done, draw)

    def after(epoch: int) -> None:
        check_weights(trainer.machine.W, start.W, epoch, fix)
        if after_epoch:
            after_epoch(epoch, trainer.model())

    def judge(model: RBM) -> None:
        _check_conditionals(model, start, data, fix)
        if check:
            x = binary_rows(data) if grey else data
            penalty = settings.weight_decay / 2 * ((start.W**2).sum() - (model.W**2).sum())
            check_machine([start, model], x, fix + CLUSTERS, saved=penalty)

    arrays = {"data": given, "start.W": start.W, "start.a": start.a, "start.b": start.b}
    return loop.run(trainer, step, after, judge, arrays, vars(settings), "start.W")


def _default_rate(data: Array) -> float:
    """0.3, or less where many units move together.

    The likelihood curves most sharply along the data's direction of greatest variance, and a
    step that is long against that curvature overshoots. For MNIST the variance is about 5.
    """
    x = some_rows(data, 256)
    x -= x.mean(axis=0)
    variance = np.linalg.eigvalsh(x @ x.T)[-1] / len(x)
    return round(1.5 / max(float(variance), 5.0), 6)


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
