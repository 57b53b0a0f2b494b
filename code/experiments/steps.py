"""The steps that experiments are made of. Each is kept in a folder, so that a run can resume."""

import hashlib
import json
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from boltzmann import fast
from boltzmann._core.storage import load_arrays, save_arrays
from boltzmann._core.types import Array
from boltzmann.ais.annealing import Annealer
from boltzmann.likelihood import log_likelihood
from boltzmann.rbm import RBM

Settings = dict[str, Any]
Numbers = dict[str, Any]  # names, and arrays or numbers


def step_folder(work: Path, *settings: Any) -> Path:
    """A folder in `work` that belongs to these settings alone."""
    return work / hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]


def clocks() -> Array:
    """Seconds on the wall clock, and seconds of processor time summed over all threads."""
    return np.array([time.perf_counter(), time.process_time()])


def once(path: Path, compute: Callable[[], Numbers]) -> Numbers:
    """The numbers from `compute` and the time that it took, unless `path` holds them already."""
    if not path.exists():
        began = clocks()
        save_arrays(path, "step", {**compute(), "scoring_seconds": clocks() - began})
    return load_arrays(path, "step")


@contextmanager
def timed(folder: Path) -> Iterator[None]:
    """Add the time that the block takes to `seconds_in(folder)`, even if it is interrupted."""
    began = clocks() - seconds_in(folder)
    try:
        yield
    finally:
        save_arrays(folder / "total.npz", "step", {"seconds": clocks() - began})


def seconds_in(folder: Path) -> Array:
    """The wall and processor seconds that `timed` has counted for this folder."""
    path = folder / "total.npz"
    return load_arrays(path, "step")["seconds"] if path.exists() else np.zeros(2)


def train(
    folder: Path,
    data: Array,
    settings: Settings,
    snapshots: Collection[int] = (),
    start: RBM | None = None,
) -> tuple[RBM, Array]:
    """`fast.fit(data, **settings)` on the CPU, and its wall and processor seconds.

    The machine after each epoch in `snapshots` is saved in `folder` as `<epoch>.npz`.
    """
    log, last = folder / "seconds.npz", folder / f"{settings['epochs']}.npz"
    seconds = load_arrays(log, "step") if log.exists() else {}
    began = clocks()

    def note(epoch: int, model: RBM) -> None:
        nonlocal began
        seconds[str(epoch)] = clocks() - began
        save_arrays(log, "step", seconds)
        if epoch in {*snapshots, settings["epochs"]}:
            model.save(folder / f"{epoch}.npz")
        began = clocks()

    if not last.exists():
        state = folder / "state.npz"
        fast.fit(data, **settings, start=start, device="cpu", checkpoint=state, after_epoch=note)
    return RBM.load(last), np.sum(list(seconds.values()), axis=0)


def train_and_finish(
    work: Path, data: Array, fit: Settings, finish: Settings
) -> tuple[RBM, Array, Path]:
    """`train`, then on from there with the changes in `finish`, if any. Gives the folder too."""
    folder = step_folder(work, len(data), fit)
    model, seconds = train(folder, data, fit)
    if not finish:
        return model, seconds, folder
    folder = step_folder(folder, finish)
    model, more = train(folder, data, fit | finish, start=model)
    return model, seconds + more, folder


def forward(model: RBM, data: Array, settings: Settings) -> Numbers:
    """log Z from the forward chains alone. Their effective number is stored with it."""
    estimate = _annealer(model, data, settings).forward(settings["chains"])
    return {**estimate._asdict(), "effective_chains": estimate.effective_chains}


def test_scores(model: RBM, data: Array, test: Array, settings: Settings) -> Numbers:
    """The mean log-likelihood of `test` by AIS, and in reverse from evenly spaced rows of it."""
    found, chains = forward(model, data, settings), settings["chains"]
    reverse = _annealer(model, data, settings).reverse(test[:: len(test) // chains][:chains])
    return (
        found
        | {f"reverse_{name}": value for name, value in reverse._asdict().items()}
        | {"log_likelihood": log_likelihood(model, test, found["log_z"]).mean()}
        | {"reverse_log_likelihood": log_likelihood(model, test, reverse.log_z).mean()}
    )


def columns(rows: list[Numbers]) -> dict[str, Array]:
    """One array for each name, with the rows along its first axis."""
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _annealer(model: RBM, data: Array, settings: Settings) -> Annealer:
    return Annealer(model, data, settings["temperatures"], settings["rng"], "cpu")
