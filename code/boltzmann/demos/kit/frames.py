"""What a demo shows for one setting of its controls, and how that travels to the browser."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import ceil, isfinite, log10
from typing import Any

import numpy as np

from ..._core import Array

Table = Mapping[str, Any]  # columns of equal length; a single value stands for a whole column
DIGITS = 4  # significant digits sent to the browser: finer than a pixel


@dataclass(frozen=True)
class Frame:
    """Every frame of a demo has the same tables, columns and facts.

    tables: what the marks draw, each under the name that its mark gives.
    facts: the key numbers and verdicts, shown under the panels.
    readout: what is happening, in plain words.
    """

    tables: Mapping[str, Table]
    facts: Mapping[str, Any]
    readout: str


def show(fact: Any) -> str:
    """A fact as text: a verdict in words, a number to three digits."""
    if isinstance(fact, bool | np.bool_):
        return "yes" if fact else "no"
    if isinstance(fact, str):
        return fact
    text = f"{fact:,.0f}" if 100 <= abs(fact) < 1e7 else f"{fact:.3g}"
    if text == "1" and fact < 1 - 1e-12:  # a λ₂ just short of 1 is far from being 1
        text = f"{fact:.{1 + ceil(-log10(1 - fact))}f}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("-", "−").replace("inf", "∞")


def percent(share: float) -> str:
    """A share for a readout, which never rounds to all or to nothing."""
    return (
        "under 1%" if share < 0.01 else "over 99%" if 0.99 < share <= 1 + 1e-9 else f"{share:.0%}"
    )


def rows(table: Table) -> list[dict[str, Any]]:
    """A table as the browser will see it, one dictionary a row."""
    if len({len(column) for column in table.values() if np.ndim(column)}) > 1:
        raise ValueError(f"the columns {list(table)} differ in length")
    columns = np.broadcast_arrays(*(np.atleast_1d(column) for column in table.values()))
    return [dict(zip(table, row, strict=True)) for row in zip(*map(_plain, columns), strict=True)]


def pack(frames: Iterable[Frame]) -> dict[str, Any]:
    """Frames as JSON, with each distinct column stored once.

    Column c of table t in frame i is `pool[tables[t][c][i]]`. Fact j is `pool[facts[j][i]]`.
    """
    pool: list[Any] = []
    places: dict[Any, int] = {}

    def place(value: Any) -> int:
        column = np.asarray(value)
        key = (column.dtype, column.shape, column.tobytes())
        if key not in places:
            places[key] = len(pool)
            pool.append(_plain(column))
        return places[key]

    frames = list(frames)
    outlines = [[*f.facts, *((name, *table) for name, table in f.tables.items())] for f in frames]
    if any(outline != outlines[0] for outline in outlines):
        raise ValueError("every frame of a demo must have the same tables, columns and facts")
    return {
        "tables": {
            name: {column: [place(f.tables[name][column]) for f in frames] for column in table}
            for name, table in frames[0].tables.items()
        },
        "facts": [[place(show(f.facts[name])) for f in frames] for name in frames[0].facts],
        "readout": [place(frame.readout) for frame in frames],
        "pool": pool,
    }


def _plain(column: Array) -> Any:
    """Rounded Python values. NaN and infinity become None, which leaves a gap in a line."""
    if column.ndim > 1:
        raise ValueError(f"a column must be a list or one value, but has shape {column.shape}")
    if column.dtype.kind != "f":
        return column.tolist()
    values = [float(f"{v:.{DIGITS}g}") if isfinite(v) else None for v in column.ravel().tolist()]
    return values if column.ndim else values[0]
