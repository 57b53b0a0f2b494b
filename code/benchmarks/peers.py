"""The table of races."""

from collections.abc import Callable
from functools import partial

import torch

from . import alarm, quality, races, scoring, training
from .races import Race
from .timing import Options, Row, Table


def _run(make: Callable[[Options], Race], options: Options) -> list[Row]:
    return races.run(make(options), options)


def on_a_gpu(options: Options) -> list[Row]:
    if not torch.cuda.is_available():
        return [["CD-1, 500 hidden, batch 100, GPU", "autograd", "15×", *["not measured"] * 2, ""]]
    rows = _run(partial(training.beside_autograd, 1, 500, 100, 50_000, "cuda", 15), options)
    return [[f"{work} ({torch.cuda.get_device_name()})", *rest] for work, *rest in rows]


RACES: dict[str, Callable[[Options], Race]] = {
    **{
        f"{data}-{N}-{batch}": partial(training.beside_scikit_learn, N, batch, data == "dense")
        for data in ("mnist", "dense")
        for N, batch in [(128, 20), (128, 128), (300, 50), (500, 20), (500, 128)]
    },
    "cd10-128": partial(training.beside_autograd, 10, 128, 20, 4000, "cpu", 2),
    "cd10-500": partial(training.beside_autograd, 10, 500, 100, 8000, "cpu", 2),
    "likelihood": quality.race,
    "log-z": scoring.exact_log_z,
    "pseudo-likelihood": scoring.pseudo_likelihood,
    "ais": scoring.annealing,
    "alarm-forward": partial(alarm.race, "Forward sampling"),
    "alarm-rejection": partial(alarm.race, "Rejection sampling"),
    "alarm-weighting": partial(alarm.race, "Likelihood weighting"),
}
TABLE = Table(
    races.HEADER, {name: partial(_run, make) for name, make in RACES.items()} | {"gpu": on_a_gpu}
)
