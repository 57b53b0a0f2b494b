"""A panel drawn by Matplotlib, for where there is no JavaScript engine to run Vega.

It follows the properties that `marks` and the book's demos use, and passes over any others.
The figure must have 72 dots an inch, so that Matplotlib's points are Vega's pixels.
"""

import base64
import io
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import is_color_like, to_rgba
from matplotlib.image import BboxImage
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox, TransformedBbox, offset_copy
from PIL import Image

from ..._core import Array
from ...palette import MUTED, PAPER
from .frames import Frame, Table, rows
from .marks import Mark
from .panels import Panel

ARROWS = {"triangle-up": "^", "triangle-down": "v", "triangle-left": "<", "triangle-right": ">"}
SHAPES = {"square": "s", "diamond": "D", "cross": "P", "triangle": "^", **ARROWS}


def draw(ax: Axes, panel: Panel, frame: Frame) -> None:
    """The panel's axes, and its marks in order."""
    for name, side, axis in ("x", "bottom", panel.x), ("y", "left", panel.y):
        getattr(ax, f"set_{name}scale")(**_scale(panel.chart["encoding"][name]["scale"]))
        drawn = getattr(ax, f"{name}axis")
        drawn.set_visible(bool(axis.title))
        ax.spines[side].set_visible(bool(axis.title))
        drawn.set_major_formatter(lambda value, _: f"{value:,g}".replace("-", "−"))
        if axis.ticks is not None:
            labels = list(axis.ticks.values()) if isinstance(axis.ticks, Mapping) else None
            drawn.set_ticks(list(axis.ticks), labels)
        ax.set(**{f"{name}lim": (axis.low, axis.high), f"{name}label": axis.title})
    ax.minorticks_off()
    ax.xaxis.set_label_coords(0.5, -21 / ax.bbox.height)
    ax.yaxis.set_label_coords(-37 / ax.bbox.width, 0.5)
    for order, mark in enumerate(panel.marks, start=3):
        layer = _Layer(ax, mark, frame.tables[mark["data"]["name"]], order)
        if layer.rows and hasattr(layer, layer.mark["type"]):
            getattr(layer, layer.mark["type"])()


def colour(name: Any, opacity: float = 1) -> tuple[float, float, float, float]:
    """Red, green, blue and alpha. Grey stands in for what only a browser can paint."""
    red, green, blue, alpha = to_rgba(name if is_color_like(name) else MUTED)
    return red, green, blue, alpha * opacity


def _scale(scale: dict[str, Any]) -> dict[str, Any]:
    if scale["type"] != "symlog":
        return {"value": scale["type"]}
    knee = scale["constant"]  # Matplotlib's own symlog is another curve
    there_and_back = (
        lambda v: np.sign(v) * np.log1p(np.abs(v) / knee),
        lambda v: np.sign(v) * np.expm1(np.abs(v)) * knee,
    )
    return {"value": "function", "functions": there_and_back}


class _Layer:
    """One mark and its table, with a method for each of Vega-Lite's types of mark."""

    def __init__(self, ax: Axes, layer: Mark, table: Table, order: int) -> None:
        mark = layer["mark"] if isinstance(layer["mark"], dict) else {"type": layer["mark"]}
        # Only Vega can evaluate an expression. `point` and `image` redo those of `marks`.
        self.computed = {
            k: v["expr"] for k, v in mark.items() if isinstance(v, dict) and "expr" in v
        }
        self.mark = mark = {name: v for name, v in mark.items() if name not in self.computed}
        self.encoding = {"x": {"field": "x"}, "y": {"field": "y"}, **layer.get("encoding", {})}
        self.ax, self.rows = ax, rows(table)
        self.x, self.y, self.x2, self.y2 = (
            np.array(self.each(name), dtype=float) for name in ("x", "y", "x2", "y2")
        )
        self.colours = list(map(colour, self.each("color"), self.each("opacity", 1)))
        self.edge = colour(mark["stroke"], mark.get("opacity", 1)) if "stroke" in mark else "none"
        self.dashes: Any = (0, mark["strokeDash"]) if mark.get("strokeDash") else "-"
        right, down = (mark.get(f"d{name}", 0) + mark.get(f"{name}Offset", 0) for name in "xy")
        page: Any = ax.figure
        self.placed: dict[str, Any] = {
            "zorder": order,
            "clip_on": bool(mark.get("clip")),
            "transform": offset_copy(ax.transData, page, right, -down, units="points"),
        }
        self.stroked = {"linewidth": mark.get("strokeWidth", 1), **self.placed}

    def each(self, name: str, default: Any = None) -> list[Any]:
        """A property for each row: from its column if it has one, or else from the mark."""
        column = self.encoding.get(name, {}).get("field")
        return [row.get(column, self.mark.get(name, default)) for row in self.rows]

    def paint(self, colours: Any) -> dict[str, Any]:
        """The colours go inside a shape or, if it is not filled, round it."""
        filled = self.mark.get("filled", self.mark["type"] != "point")
        face, rim = (colours, self.edge) if filled else ("none", colours)
        return {"facecolor": face, "edgecolor": rim, "snap": False, **self.stroked}

    def fill(self, polygons: list[Array], colours: Any) -> None:
        self.ax.add_collection(PolyCollection(polygons, **self.paint(colours)))

    def line(self) -> None:
        x, y = self.x, self.y
        if "fill" in self.mark:
            pieces = np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x)))
            self.fill([piece[~np.isnan(piece).any(axis=1)] for piece in pieces], self.colours[0])
        else:
            self.ax.plot(x, y, color=self.colours[0], linestyle=self.dashes, **self.stroked)

    def area(self) -> None:
        self.ax.fill_between(self.x, self.y, self.y2, facecolor=self.colours[0], **self.placed)

    def rule(self) -> None:
        ends = np.transpose([[self.x, self.y], [self.x2, self.y2]], (2, 0, 1))
        look = {"color": self.colours, "linestyle": self.dashes, **self.stroked}
        self.ax.add_collection(LineCollection(list(ends), **look))

    def rect(self) -> None:
        x, y, x2, y2 = self.x, self.y, self.x2, self.y2
        self.fill(list(np.transpose([[x, y], [x2, y], [x2, y2], [x, y2]], (2, 0, 1))), self.colours)

    def point(self) -> None:
        points = np.column_stack([self.x, self.y])
        shapes, sizes = np.array(self.each("shape", "")), np.array(self.each("size", 30), float)
        if "shape" in self.computed:
            points, shapes = self.arrowheads(points)
        if wanted := self.computed.get("opacity"):  # the arrowheads alone, and perhaps not all
            every = re.search(r"datum\.x % (\d+)", wanted)
            sizes *= (shapes != "") & (self.x % int(every[1]) == 0 if every else True)
        for shape in np.unique(shapes):
            some = shapes == shape
            look = self.paint(np.array(self.colours)[some])
            x, y = points[some].T
            self.ax.scatter(x, y, sizes[some], marker=SHAPES.get(shape, "o"), **look)

    def arrowheads(self, points: Array) -> tuple[Array, Array]:
        """Bring points that are off the scale back inside, each with a shape that points to it."""
        inset, pixels = 6, self.ax.transData
        if self.encoding["y"]["field"] == "y2":  # the tops of bars
            inset, points[:, 0] = -2, (self.x + [row["x2"] for row in self.rows]) / 2
        true = pixels.transform(points)
        edge = true.clip(self.ax.bbox.min, self.ax.bbox.max)
        right, up = way = np.sign((true - edge).round()).T
        shapes = np.select([up > 0, up < 0, right < 0, right > 0], list(ARROWS), "")
        return pixels.inverted().transform(edge - inset * way.T), shapes

    def text(self) -> None:
        mark, halo = self.mark, withStroke(linewidth=3, foreground=PAPER)
        font = {
            "size": 0.92 * mark.get("fontSize", 12),  # Matplotlib's typeface is a wide one
            "weight": mark.get("fontWeight", "normal"),
            "ha": mark.get("align", "center"),
            "va": mark["baseline"] if mark.get("baseline") in ("top", "bottom") else "center",
            "rotation": -mark.get("angle", 0),
            "path_effects": [halo] if mark.get("strokeOpacity", 1) else [],
        }
        for x, y, text, paint in zip(self.x, self.y, self.each("text"), self.colours, strict=True):
            if np.isfinite(x + y):
                self.ax.text(x, y, text, color=paint, **font, **self.placed)

    def image(self) -> None:
        ax, pixels = self.ax, self.placed["transform"].transform
        start = pixels(np.column_stack([self.x, self.y]))
        end = pixels(np.column_stack([self.x2, self.y2]))
        if "x2" not in self.encoding:  # icons, which hang from their points
            side = self.mark.get("width", min(12, 0.65 * ax.bbox.width / abs(ax.viewLim.width)))
            start, end = start - np.array([side / 2, 0]), start + np.array([side / 2, -side])
        blur = "bilinear" if self.mark.get("smooth") else "nearest"
        for url, *corners in zip(self.each("url"), start, end, strict=True):
            if str(url).startswith("data:image/png;base64,"):
                picture = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
                box = Bbox(ax.transAxes.inverted().transform(np.sort(corners, axis=0)))
                shown = BboxImage(TransformedBbox(box, ax.transAxes), interpolation=blur)
                shown.set(data=np.asarray(picture.convert("RGBA")), zorder=self.placed["zorder"])
                ax.add_artist(shown).set_clip_on(False)
