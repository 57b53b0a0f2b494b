"""Choose the step of the 784 × 16 machine in implementation.md. The test set is not opened."""

from functools import partial
from itertools import product
from pathlib import Path

from boltzmann.datasets import mnist
from boltzmann.learning import Adam, train
from boltzmann.likelihood import log_likelihood
from boltzmann.phases import PCD
from boltzmann.rbm import RBM

from . import record, steps
from .steps import Numbers, Settings

FULL: Settings = {
    "threads": 1,
    "n_hidden": 16,
    "train": {"updates": 10_000, "batch_size": 50, "falling": True},
    "rates": [0.003, 0.005, 0.008],
    "seeds": [0, 1, 2],
}
QUICK = FULL | {"n_hidden": 2, "train": FULL["train"] | {"updates": 5}, "seeds": [0]}


def run(settings: Settings, work: Path) -> Numbers:
    """Train on the first 50,000 training images, and score exactly on the other 10,000."""
    x = mnist("train", "sampled")[0]
    seen, held_out = x[:50_000], x[50_000:]

    def trial(rate: float, seed: int) -> Numbers:
        start = RBM.from_base_rates(seen, settings["n_hidden"], seed)
        done = train(start, seen, PCD(), rate=rate, optimiser=Adam(), rng=seed, **settings["train"])
        return {"rate": rate, "seed": seed, "held_out": log_likelihood(done.model, held_out).mean()}

    rows = [
        steps.once(steps.step_folder(work, settings, pair) / "trial.npz", partial(trial, *pair))
        for pair in product(settings["rates"], settings["seeds"])
    ]
    return steps.columns(rows)


if __name__ == "__main__":
    record.main("sixteen", run, FULL, QUICK)
