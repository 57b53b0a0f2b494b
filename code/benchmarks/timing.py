"""How things are timed: rivals take turns, and each keeps its best time."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Job = Callable[[], Any]
Row = list[str]

REST = 0.2  # seconds; a library's threads spin for a while after a job, and would slow the next one


@dataclass(frozen=True)
class Options:
    """quick: a smoke test, on work too small to mean anything."""

    quick: bool = False
    threads: tuple[int, ...] = (1, 2)
    clock: Callable[[], float] = time.perf_counter

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full


@dataclass(frozen=True)
class Table:
    """Each of `rows` measures one thing, under a name for the command line."""

    header: Row
    rows: Mapping[str, Callable[[Options], list[Row]]]


def timed(job: Job, options: Options) -> tuple[float, Any]:
    """The seconds that a job took, and what it returned."""
    start = options.clock()
    result = job()
    return options.clock() - start, result


def in_turn(jobs: list[Job], rounds: int, options: Options) -> tuple[list[float], list[Any]]:
    """Each job's best time and last result. Taking turns shares any disturbance among them."""

    def rested(job: Job) -> tuple[float, Any]:
        time.sleep(0 if options.quick else REST)
        return timed(job, options)

    runs = [[rested(job) for job in jobs] for _ in range(options.size(rounds, 1))]
    best = [min(seconds for seconds, _ in turns) for turns in zip(*runs, strict=True)]
    return best, [result for _, result in runs[-1]]


def duration(seconds: float) -> str:
    """Two or three significant figures, and a unit."""
    value, unit = (seconds, "s") if seconds >= 0.9995 else (1000 * seconds, "ms")
    return (
        f"{value:.0f} {unit}" if value >= 99.5 else f"{value:.{1 if value >= 9.95 else 2}f} {unit}"
    )
