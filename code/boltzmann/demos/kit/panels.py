"""A panel: marks on a pair of axes, as a chart in Vega-Lite."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...palette import GRID, INK, MUTED
from .marks import Mark

COLUMN, GAP = 720, 20  # the width of the text and the space between panels, in pixels
STYLE = {
    "aria": False,  # the panel as a whole has its alt text
    "font": "sans-serif",
    "view": {"stroke": None},
    "text": {"fontSize": 12},
    "axis": {
        "grid": False,
        "domainColor": MUTED,
        "tickColor": MUTED,
        "gridColor": GRID,
        "tickSize": 4,
        "labelColor": MUTED,
        "labelFontSize": 11,
        "labelFlush": False,
        "titleColor": INK,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
    },
    "axisX": {"titleY": 21},
    "axisY": {"titleX": -37},
}


@dataclass(frozen=True)
class Axis:
    """A range that stays put while the data move. With no title, no axis is drawn.

    ticks: where to put them, or a dictionary from each place to its label.
    knee: make the scale symmetric-log: linear well below this size, and logarithmic above it.
    """

    low: float
    high: float
    title: str = ""
    ticks: Sequence[float] | Mapping[Any, str] | None = None
    log: bool = False
    knee: float | None = None

    def encoding(self, column: str) -> dict[str, Any]:
        """The axis in Vega-Lite's terms."""
        axis: dict[str, Any] = {"title": self.title, "tickCount": 5}
        if self.ticks is not None:
            values = [float(tick) for tick in self.ticks]
            labels = [f"{value:,g}".replace("-", "−") for value in values]
            if isinstance(self.ticks, Mapping):
                labels = list(self.ticks.values())
            expression = f"{json.dumps(labels)}[indexof({values}, datum.value)]"
            axis |= {"values": values, "labelExpr": expression, "tickCount": 100}
        scale: dict[str, Any] = {"type": "log" if self.log else "linear"}
        if self.knee:
            scale = {"type": "symlog", "constant": self.knee}
        scale |= {"nice": False, "zero": False}
        return {
            "field": column,
            "type": "quantitative",
            "scale": {**scale, "domain": [float(self.low), float(self.high)]},
            "axis": axis if self.title else None,
        }


@dataclass(frozen=True)
class Panel:
    """Marks drawn in order, each from the columns x and y of a table of the frame.

    alt: what the panel shows, for a reader who cannot see it.
    share: how much of a row it takes on a desk. On a phone each panel has a row to itself.
    height: of the plotting area, in pixels.
    equal: keep a unit of x as long as a unit of y, and do not stretch to fill the share.
    key: labels and their colours, for marks that cannot be labelled where they stand.
    """

    title: str
    alt: str
    marks: Sequence[Mark]
    x: Axis
    y: Axis
    share: float = 1 / 2
    height: int = 180
    equal: bool = False
    key: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def chart(self) -> dict[str, Any]:
        """The panel in Vega-Lite, with no data yet."""
        left, bottom = 52 if self.y.title else 4, 36 if self.x.title else 4
        padding = {"left": left, "bottom": bottom, "right": 12 if self.x.title else 4, "top": 8}
        width = self.share * (COLUMN + GAP) - GAP - left - padding["right"]
        if self.equal:
            width = self.height * abs((self.x.high - self.x.low) / (self.y.high - self.y.low))
        return {
            "layer": list(self.marks),
            "encoding": {"x": self.x.encoding("x"), "y": self.y.encoding("y")},
            "width": round(width),
            "height": self.height,
            "padding": padding,
            "autosize": "none",
            "background": None,
            "config": STYLE,
        }

    @property
    def tables(self) -> list[str]:
        """The names of the tables that its marks draw."""
        return list(dict.fromkeys(mark["data"]["name"] for mark in self.marks))
