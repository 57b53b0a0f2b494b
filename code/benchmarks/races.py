"""One piece of work, done by a peer and by this package, and the rows that report it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from threadpoolctl import threadpool_limits

from .timing import Job, Options, Row, duration, in_turn


class Disagreement(Exception):
    """The two sides did not do the same work, so their times cannot be compared."""


@dataclass(frozen=True)
class Race:
    """ours: one job for each row of the table, under the row's name.

    target: the ratio to reach.
    compare: from the peer's result and ours to a few words on how they agree, or `Disagreement`.
    share: how much of the work the peer's job does, if all of it would take too long.
    """

    peer_name: str
    peer: Job
    ours: dict[str, Job]
    target: float
    compare: Callable[[Any, Any], str]
    rounds: int = 3
    share: float = 1


HEADER = ["Work", "Peer", "Target", "One thread", "Two threads", "Results: peer's, ours"]


def run(race: Race, options: Options) -> list[Row]:
    """Time the race with each number of threads, and check its results each time."""
    cells = {work: ["not measured"] * 2 for work in race.ours}
    notes = {}
    for threads in options.threads:
        with limited_to(threads):
            times, results = in_turn([race.peer, *race.ours.values()], race.rounds, options)
            for work, seconds, result in zip(race.ours, times[1:], results[1:], strict=True):
                cells[work][threads - 1] = _ratio(times[0] / race.share, seconds, race.target)
                notes[work] = race.compare(results[0], result)
    return [
        [work, race.peer_name, f"{race.target:g}×", *cells[work], notes[work]] for work in cells
    ]


@contextmanager
def limited_to(threads: int) -> Iterator[None]:
    """Give PyTorch, and the libraries under NumPy, so many threads for now."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with threadpool_limits(threads):
            yield
    finally:
        torch.set_num_threads(before)


def agreed(condition: object, words: str) -> str:
    """The words, if the condition holds."""
    if not condition:
        raise Disagreement(f"the peer's result and ours differ: {words}")
    return words


def _ratio(theirs: float, ours: float, target: float) -> str:
    ratio = theirs / ours
    verdict = "" if ratio >= target else ", missed"
    decimals = 2 if ratio < 2.995 else 1 if ratio < 20 else 0
    return f"**{ratio:.{decimals}f}×**{verdict} ({duration(theirs)} / {duration(ours)})"
