"""The loop of `fit` and `up_down`: shuffled batches, a progress bar, and checkpoints."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from .._core import Array, Seed, as_count
from .._core.storage import File
from ..learning.divergence import diverged
from ..learning.rescue import handing_over
from .checkpoints import Checkpoint, left_to_chance
from .draws import Draw, bernoulli_source
from .products import threads_for
from .tensors import Device, as_device

Model = TypeVar("Model")
MAX_WEIGHT = 100  # a unit is certain, to float32, at an input of 17


def check_weights(W: Tensor, start: Array, epoch: int, fix: str) -> None:
    """Stop a run whose weights have grown out of all proportion."""
    if not (largest := float(W.abs().max())) <= MAX_WEIGHT + np.abs(start).max():
        raise diverged(f"a weight was {largest:.3g} by epoch {epoch}", fix)


class Epochs:
    """Passes over `rows` rows of data, in batches of nearly equal size. The rest is as in `fit`."""

    def __init__(
        self, rows: int, epochs: int | None, batch_size: int, seed: Seed,
        device: Device, progress: bool, checkpoint: File | None,
    ) -> None:  # fmt: skip
        self.rows, self.batches = rows, math.ceil(rows / as_count(batch_size, "batch_size"))
        enough = max(10, math.ceil(3000 / self.batches))  # learning is counted in updates
        self.count = enough if epochs is None else as_count(epochs, "epochs")
        self.device, self.progress, self.file = as_device(device), progress, checkpoint
        self.rng, self.by_chance = np.random.default_rng(seed), left_to_chance(seed)
        self.seed = int(self.rng.integers(2**63))

    def run(
        self,
        trainer: Any,
        step: Callable[[Array, float, Draw], None],
        after: Callable[[int], None],
        judge: Callable[[Model], None],
        arrays: dict[str, Array],
        settings: dict[str, Any],
        weights: str,
    ) -> Model:
        """Call `step(row numbers, share done, draw)`, `after(epochs done)`, and at last `judge`.

        trainer: hands over its `model()` and its `state()`, and can `restore` such a state.
        arrays, settings: all that the run starts from, by name, as its checkpoint records them.
        weights: the name of the RBM's W among the arrays.
        """
        run = {"seed": self.seed, "epochs": self.count, "batches": self.batches}
        saved = Checkpoint(self.file, arrays, run | settings, ["seed", weights] * self.by_chance)
        (done, state), batches, updates = saved.latest, self.batches, self.count * self.batches
        if done:
            trainer.restore(state)
        quiet = not self.progress
        bar = tqdm(total=updates, initial=done * batches, unit=" updates", disable=quiet)
        with handing_over(trainer.model), saved:
            with threads_for(self.rows // batches * arrays[weights].size), bar:
                for epoch in range(done, self.count):
                    rng = np.random.default_rng([saved.seed, epoch])  # so that any epoch can resume
                    order, draw = rng.permutation(self.rows), bernoulli_source(rng, self.device)
                    with torch.inference_mode():  # spares each operation autograd's bookkeeping
                        for t, rows in enumerate(np.array_split(order, batches), epoch * batches):
                            step(rows, t / updates, draw)
                            bar.update()
                    after(epoch + 1)
                    saved.keep(epoch + 1, trainer.state())
            judge(model := trainer.model())
        return model
