"""Where the time of a training run goes, by a timer around each of its parts."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any
from unittest.mock import patch

from boltzmann import fast
from boltzmann.fast import binary_rows as bits
from boltzmann.fast import tensors, trainer
from boltzmann.fast.binary_rows import Bits

from . import training
from .races import limited_to
from .timing import Job, Options, Row, Table, duration, in_turn

# Each part is charged for these functions, less the time that they spend in other parts.
PARTS: dict[str, list[tuple[Any, str]]] = {
    "Adding up rows": [(bits, "_add_up")],
    "Dense products": [(bits, "product"), (tensors, "product")],
    "Finding and ordering ones": [(Bits, v) for v in ("of", "above", "mean", "transposed_times")],
    "Drawing units": [(tensors, "toss")],
    "Centring": [(trainer, "centre")],
    "Sigmoids, decay, step": [(trainer.Trainer, "update")],
    "Checks, start, batches": [(fast, "fit")],
}


def seconds_in_parts(job: Job, clock: Callable[[], float]) -> dict[str, float]:
    spent, running = dict.fromkeys(["", *PARTS], 0.0), [""]

    def charged(part: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            running.append(part)
            start = clock()
            result = function(*arguments, **options)
            seconds = clock() - start
            spent[running.pop()] += seconds
            spent[running[-1]] -= seconds
            return result

        return call

    with ExitStack() as timers:
        for part, functions in PARTS.items():
            for owner, name in functions:
                timers.enter_context(patch.object(owner, name, charged(part, getattr(owner, name))))
        job()
    return {part: spent[part] for part in PARTS}


def row(N: int, batch_size: int, dense: bool, options: Options) -> list[Row]:
    race = training.beside_scikit_learn(N, batch_size, dense, options)
    work, job = next(item for item in race.ours.items() if item[0].endswith(", PCD-1"))
    with limited_to(1):
        jobs: list[Job] = [race.peer, job, partial(seconds_in_parts, job, options.clock)]
        (theirs, ours, _), (*_, spent) = in_turn(jobs, race.rounds, options)
    shares = [f"{seconds / sum(spent.values()):.0%}" for seconds in spent.values()]
    return [[work, duration(ours), *shares, f"{theirs / race.target / ours:.0%}"]]


TABLE = Table(
    ["Work, one thread", "Time", *PARTS, "The target allows"],
    {
        "profile-300-50": partial(row, 300, 50, False),
        "profile-500-20": partial(row, 500, 20, False),
        "profile-500-128": partial(row, 500, 128, False),
        "profile-dense": partial(row, 500, 128, True),
    },
)
