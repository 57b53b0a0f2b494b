"""The full run of Project e: machines trained on the 8 × 8 Ising model, across its transition."""

from functools import partial
from pathlib import Path

import numpy as np

from booktools.exercises.audit import solved

from . import record, steps
from .steps import Numbers, Settings

FULL: Settings = {
    "threads": 1,
    "temperatures": [1.8, 2.0, 2.3, 2.6, 3.2],
    "seeds": [0, 1, 2],
    "learn": {"rows": 50_000, "N": 128, "epochs": 40},
}
QUICK = FULL | {"temperatures": [3.2], "seeds": [0], "learn": {"rows": 200, "N": 2, "epochs": 1}}


def run(settings: Settings, work: Path) -> Numbers:
    """Train and measure as the solution does, with more data, hidden units, updates and seeds."""
    solution = solved("ising")

    def trial(T: float, seed: int) -> Numbers:
        rng = np.random.default_rng([seed, round(100 * T)])
        model, x, histogram, tilt = solution["learn_magnet"](T, **settings["learn"], rng=rng)
        return {
            "histogram": histogram,
            "tilt": tilt,
            "couplings": solution["coupling_map"](model, x),
        }

    def at(T: float) -> Numbers:
        rows = [
            steps.once(
                steps.step_folder(work, settings["learn"], T, seed) / "trial.npz",
                partial(trial, T, seed),
            )
            for seed in settings["seeds"]
        ]
        return steps.columns(rows) | {"exact": solution["exact_energies"](8, T)[1]}

    return steps.columns([at(T) for T in settings["temperatures"]])


if __name__ == "__main__":
    record.main("ising", run, FULL, QUICK)
