"""The 784–500–500–2000 deep belief net that ships as `pretrained.dbn()`."""

from functools import partial
from pathlib import Path

import numpy as np

from boltzmann import deep
from boltzmann._core.types import Array
from boltzmann.datasets import mnist
from boltzmann.dbn import DBN

from . import record, steps
from .steps import Numbers, Settings

FULL: Settings = {
    "threads": 1,
    "seeds": [0, 1, 2],
    "train_rows": 58_000,  # the first of the training images
    "held_out_rows": 2000,  # the last of them, on which the seed to ship is chosen
    "test_rows": 10_000,
    "greedy": {
        "sizes": [500, 500, 2000],
        "lower": {"epochs": 20, "rate": 1.0, "weight_decay": 1e-4},
        "top": {"epochs": 200, "k": 1, "rate": 1.0, "label_boost": 15, "weight_decay": 1e-5},
    },
    "up_down": {
        "epochs": 25,
        "k": 3,
        "rate": 0.3,
        "lower_rate": 0.05,
        "label_boost": 15,
        "weight_decay": 1e-5,
    },
    "sweeps": [20, 200],
}
QUICK = FULL | {
    "seeds": [0, 1],
    "train_rows": 200,
    "held_out_rows": 50,
    "test_rows": 50,
    "greedy": {"sizes": [8, 6, 12], "epochs": 1},
    "up_down": {"epochs": 1},
}


def train(settings: Settings, work: Path, seed: int) -> tuple[list[DBN], Array]:
    """One seed's net after greedy training and after up-down, and the seconds that each took."""
    x, y = (v[: settings["train_rows"]] for v in mnist("train", "grey"))
    first = steps.step_folder(work, len(x), settings["greedy"], seed)
    second = steps.step_folder(first, settings["up_down"])
    with steps.timed(first):
        greedy = deep.greedy(
            x, labels=y, **settings["greedy"], seed=seed, device="cpu", checkpoints=first
        )
    with steps.timed(second):
        state = second / "state.npz"
        tuned = deep.up_down(
            greedy, x, y, **settings["up_down"], seed=seed, device="cpu", checkpoint=state
        )
    return [greedy, tuned], np.array([steps.seconds_in(first), steps.seconds_in(second)])


def scores(nets: list[DBN], x: Array, y: Array, name: str) -> Numbers:
    """For each net, the share of images that it gets wrong and the mean of −log p(true label)."""
    p = np.array([net.p_label(x) for net in nets])
    loss = -np.log(p[:, np.arange(len(y)), y]).mean(axis=1)
    return {f"{name}_error": (p.argmax(axis=2) != y).mean(axis=1), f"{name}_loss": loss}


def test_scores(settings: Settings, nets: list[DBN]) -> Numbers:
    """The same on the test images, and the error of the last net when it decides by Gibbs."""
    x, y = (v[: settings["test_rows"]] for v in mnist("test", "grey"))
    by_gibbs = np.array([nets[-1].classify_by_gibbs(x, k, rng=0) for k in settings["sweeps"]])
    return scores(nets, x, y, "test") | {"gibbs_error": (by_gibbs != y).mean(axis=1)}


def run(settings: Settings, work: Path) -> Numbers:
    """Train deep belief nets, choose one on held-out images, and only then score the test set."""
    nets, seconds = zip(*(train(settings, work, seed) for seed in settings["seeds"]), strict=True)
    x, y = (v[-settings["held_out_rows"] :] for v in mnist("train", "grey"))
    held_out = steps.columns([scores(pair, x, y, "held_out") for pair in nets])
    shipped = int(held_out["held_out_loss"][:, -1].argmin())  # steadier than a count of errors
    tests = [
        steps.once(
            steps.step_folder(work, settings, seed) / "scores.npz",
            partial(test_scores, settings, pair),
        )
        for seed, pair in zip(settings["seeds"], nets, strict=True)
    ]
    chosen = {"shipped": shipped, "dbn": nets[shipped][-1], "seconds": np.array(seconds)}
    return held_out | steps.columns(tests) | chosen


if __name__ == "__main__":
    record.main("digits", run, FULL, QUICK)
