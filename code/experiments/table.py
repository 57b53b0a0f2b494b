"""CD-1, CD-10 and PCD-1 on thresholded MNIST, with a large step and with a small one."""

from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from boltzmann._core.types import Array
from boltzmann.datasets import mnist
from boltzmann.likelihood import pseudo_log_likelihood
from boltzmann.rbm import RBM

from . import record, steps
from .steps import Numbers, Settings

FULL: Settings = {
    "threads": 1,
    "train_rows": 60_000,
    "test_rows": 2000,
    "fit": {
        "n_hidden": 128,
        "batch_size": 64,
        "momentum": 0.5,
        "weight_decay": 0.0,
        "centred": False,
        "falling": False,
    },
    "regimes": [{"rate": 0.05, "epochs": 5}, {"rate": 0.005, "epochs": 40}],
    "signals": {
        "CD-1": {"k": 1, "persistent": False},
        "CD-10": {"k": 10, "persistent": False},
        "PCD-1": {"k": 1, "persistent": True},
    },
    "seeds": [0, 1, 2, 3, 4],
    "snapshots": 5,
    "ais": {"temperatures": 10_000, "chains": 100},
}
FIRST_REGIME = FULL | {"regimes": FULL["regimes"][:1], "snapshots": 1}  # repeated in TensorFlow
QUICK = FULL | {
    "train_rows": 200,
    "test_rows": 10,
    "fit": FULL["fit"] | {"n_hidden": 4},
    "regimes": [{"rate": 0.05, "epochs": 2}],
    "seeds": [0],
    "snapshots": 2,
    "ais": {"temperatures": 20, "chains": 5},
}
Training = Callable[[Path, Array, Settings, list[int]], tuple[RBM, Array]]


def run(settings: Settings, work: Path, train: Training = steps.train) -> Numbers:
    """Train and score every regime, signal and seed. Results have those as their first axes."""
    data = mnist("train", "threshold")[0][: settings["train_rows"]]
    test = mnist("test", "threshold")[0][: settings["test_rows"]]
    axes, rows = (settings["regimes"], settings["signals"].values(), settings["seeds"]), []
    for regime, signal, seed in product(*axes):
        fit, count = settings["fit"] | regime | signal | {"seed": seed}, settings["snapshots"]
        epochs = [regime["epochs"] * (i + 1) // count for i in range(count)]
        ais = settings["ais"] | {"rng": seed}
        folder = steps.step_folder(work, len(data), fit, epochs)
        print(regime, signal, "seed", seed, flush=True)
        _, seconds = train(folder, data, fit, epochs)
        scoring = partial(score, [folder / f"{epoch}.npz" for epoch in epochs], data, test, ais)
        scores = steps.once(steps.step_folder(folder, len(test), ais) / "scores.npz", scoring)
        rows.append(scores | {"epochs": epochs, "seconds": seconds})
    shape = [len(axis) for axis in axes]
    return {name: v.reshape(*shape, *v.shape[1:]) for name, v in steps.columns(rows).items()}


def score(snapshots: list[Path], data: Array, test: Array, ais: Settings) -> Numbers:
    """The cheap scores of every snapshot, and the log-likelihood of the last."""
    models = [RBM.load(path) for path in snapshots]
    return steps.test_scores(models[-1], data, test, ais) | {
        "pseudo_likelihood": [pseudo_log_likelihood(m, test).mean() for m in models],
        "reconstruction_error": [reconstruction_error(m, test) for m in models],
    }


def reconstruction_error(model: RBM, x: Array) -> float:
    """The squared distance from an image to its mean-field round trip, averaged over images."""
    return float(np.mean(((x - model.p_x_given_h(model.p_h_given_x(x))) ** 2).sum(-1)))


if __name__ == "__main__":
    record.main("table", run, FULL, QUICK)
