"""The loop of the PyTorch trainers: shuffled batches, a progress bar, and checkpoints."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from .._core.limits import as_count
from .._core.types import Array
from ..learning.divergence import diverged
from . import defaults
from .checkpoints import Checkpoint
from .products import threads_for
from .tensors import Draw, bernoulli_source

MAX_WEIGHT = 100  # a unit is certain, to float32, at an input of 17


def check_weights(W: Tensor, start: Array, epoch: int, fix: str) -> None:
    """Stop a run whose weights have grown out of all proportion."""
    if not (largest := float(W.abs().max())) <= MAX_WEIGHT + np.abs(start).max():
        raise diverged(f"a weight was {largest:.3g} by epoch {epoch}", fix)


def schedule(rows: int, batch_size: int, epochs: int | None) -> tuple[int, int]:
    """The number of epochs, checked or chosen, and the number of batches in each."""
    batches = math.ceil(rows / as_count(batch_size, "batch_size"))
    return defaults.epochs(batches) if epochs is None else as_count(epochs, "epochs"), batches


class Resumable(Protocol):
    """Anything in training that can hand over its state, and take it back."""

    def state(self) -> dict[str, Array]:
        """A copy of everything that updates change."""

    def restore(self, state: dict[str, Array]) -> None:
        """Go back to an earlier `state()`."""


class Epochs(NamedTuple):
    """`number` passes over `rows` rows of data, each cut into `batches` of nearly equal size.

    `weights` counts those of the machine, which with the batch decide how many threads to use.
    """

    number: int
    rows: int
    batches: int
    weights: int
    device: torch.device

    def run(
        self,
        trainer: Resumable,
        step: Callable[[Array, float, Draw], None],
        after: Callable[[int], None],
        saved: Checkpoint,
        progress: bool,
    ) -> None:
        """Call `step(row numbers, share of the run done, draw)`, and `after(epochs done)`."""
        (done, state), batches = saved.latest, self.batches
        if done:
            trainer.restore(state)
        updates = self.number * batches
        bar = tqdm(total=updates, initial=done * batches, unit=" updates", disable=not progress)
        with threads_for(self.rows // batches * self.weights), bar:
            for epoch in range(done, self.number):
                rng = np.random.default_rng([saved.seed, epoch])  # so that any epoch can resume
                order, draw = rng.permutation(self.rows), bernoulli_source(rng, self.device)
                with torch.inference_mode():  # spares each operation the bookkeeping for autograd
                    for t, rows in enumerate(np.array_split(order, batches), epoch * batches):
                        step(rows, t / updates, draw)
                        bar.update()
                after(epoch + 1)
                saved.keep(epoch + 1, trainer.state())
