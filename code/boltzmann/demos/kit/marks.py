"""The marks that demos share. Each is a layer of Vega-Lite that draws one named table.

All read the columns x and y. `style` holds Vega-Lite's properties of the mark, such as
`strokeDash=[4, 3]`. A `colour` of None reads the column colour.

Tables hold true values, even off the scale. There a dot becomes an arrowhead on the edge of the
panel, and so do the points of a `curve` and the tops of `capped` bars.
"""

from difflib import get_close_matches
from typing import Any

from ...palette import INK, PAPER

Mark = dict[str, Any]
ARROWHEAD = "M0,-1.5L1.5,1.2L-1.5,1.2Z"  # in radii of the dot that it replaces
OFF_SCALE = {"▴▾ off the scale": f"{PAPER}00"}  # for the key of a panel that may show arrowheads
# Vega-Lite passes over a property that it does not know, so a misspelt one would do nothing.
PROPERTIES = """
    align angle aria ariaRole ariaRoleDescription aspect bandSize baseline binSpacing blend clip
    color continuousBandSize cornerRadius cornerRadiusBottomLeft cornerRadiusBottomRight
    cornerRadiusEnd cornerRadiusTopLeft cornerRadiusTopRight cursor description dir
    discreteBandSize dx dy ellipsis fill fillOpacity filled font fontSize fontStyle fontWeight
    height href innerRadius interpolate invalid limit line lineBreak lineHeight minBandSize
    opacity order orient outerRadius padAngle point radius radius2 radius2Offset radiusOffset
    shape size smooth stroke strokeCap strokeDash strokeDashOffset strokeJoin strokeMiterLimit
    strokeOffset strokeOpacity strokeWidth style tension text theta theta2 theta2Offset
    thetaOffset thickness time timeUnitBandPosition timeUnitBandSize tooltip type url width x x2
    x2Offset xOffset y y2 y2Offset yOffset
"""


def line(table: str, colour: str, **style: Any) -> Mark:
    """Points joined in order. NaN leaves a gap, so one table can hold several lines."""
    style = {"strokeWidth": 2, "strokeJoin": "round", **style}
    return _mark(table, "line", colour, {"order": False, **style})


def curve(table: str, colour: str, every: int = 0, **style: Any) -> list[Mark]:
    """A line that may leave the scale, and an arrowhead for each of its points that has.

    every: for a dense line, mark only the points whose x is a multiple of this.
    """
    return [
        line(table, colour, clip=True, **style),
        _arrowheads(table, colour, "y", every),
    ]


def shapes(table: str, colour: str, **style: Any) -> Mark:
    """Filled polygons, with a row of NaN after each."""
    return line(table, colour, fill=colour, interpolate="linear-closed", strokeWidth=0, **style)


def area(table: str, colour: str, **style: Any) -> Mark:
    """The band between y and y2."""
    return _mark(table, "area", colour, style, y2="y2")


def dots(table: str, colour: str | None, **style: Any) -> Mark:
    """A dot for each row, or an arrowhead if it is off the scale. `filled=False` gives rings."""
    style = {"filled": True, "opacity": 1, "size": 50, **_at_edge("y"), **style}
    return _mark(table, "point", colour, style)


def discs(table: str, colour: str | None, **style: Any) -> Mark:
    """Dots whose area, in square pixels, is the column size."""
    mark = dots(table, colour, **style)
    mark["encoding"]["size"] = {"field": "size", "type": "quantitative", "scale": None}
    return mark


def segments(table: str, colour: str | None, **style: Any) -> Mark:
    """Straight strokes from (x, y) to (x2, y2)."""
    return _mark(table, "rule", colour, style, x2="x2", y2="y2")


def boxes(table: str, colour: str | None, **style: Any) -> Mark:
    """Rectangles with corners at (x, y) and (x2, y2): bars, cells, shading."""
    return _mark(table, "rect", colour, style, x2="x2", y2="y2")


def capped(table: str, colour: str, **style: Any) -> list[Mark]:
    """Upright bars that may outgrow the scale, and an arrowhead on each that has."""
    middle = {"expr": "(scale('x', datum.x2) - scale('x', datum.x)) / 2"}
    above = {"expr": "-scale('y', datum.y2) - 2 || 0"}
    heads = _arrowheads(table, colour, "y2", xOffset=middle, yOffset=above)
    return [boxes(table, colour, clip=True, **style), heads]


def labels(table: str, colour: str | None = INK, **style: Any) -> Mark:
    """The column text, written at (x, y)."""
    return _mark(table, "text", colour, style, text="text")


def images(table: str, smooth: bool = False) -> Mark:
    """The column picture, made by `drawing.picture`, between (x, y) and (x2, y2)."""
    style = {"aspect": False, "smooth": smooth}
    return _mark(table, "image", INK, style, x2="x2", y2="y2", url="picture")


def icons(table: str, size: int = 12) -> Mark:
    """The column picture as squares that hang from (x, y), like tick labels.

    They are `size` pixels wide, or less where that would not leave a clear gap between them.
    """
    side = {"expr": f"min({size}, 0.65 * (scale('x', 1) - scale('x', 0)))"}
    style = {"width": side, "height": side, "baseline": "top", "yOffset": 5, "smooth": False}
    return _mark(table, "image", INK, style, url="picture")


def faded(colour: str, opacity: float) -> str:
    """The colour for the key of a mark that is drawn with this opacity."""
    return f"{colour}{round(255 * opacity):02x}"


def _overshoot(y: str) -> tuple[str, str]:
    """Vega expressions: how many pixels a point lies to the right of the panel, and below it."""
    across, down = "scale('x', datum.x)", f"scale('y', datum.{y})"
    return (
        f"round({across} - clamp({across}, 0, width))",
        f"round({down} - clamp({down}, 0, height))",
    )


def _at_edge(y: str) -> dict[str, Any]:
    """Properties that bring a point back inside the edge, as an arrowhead that points to it."""
    right, below = _overshoot(y)
    expressions = {
        "shape": f"{right} || {below} ? '{ARROWHEAD}' : 'circle'",
        "angle": f"{below} < 0 ? 0 : {below} > 0 ? 180 : 90 * clamp({right}, -1, 1) || 0",
        "xOffset": f"-({right} + 6 * clamp({right}, -1, 1)) || 0",
        "yOffset": f"-({below} + 6 * clamp({below}, -1, 1)) || 0",
    }
    return {name: {"expr": expression} for name, expression in expressions.items()}


def _arrowheads(table: str, colour: str, y: str, every: int = 0, **style: Any) -> Mark:
    """Only those points of a table, with heights in the column `y`, that are off the scale."""
    wanted = f"isValid(datum.{y}) && ({' || '.join(_overshoot(y))})"
    if every:
        wanted += f" && datum.x % {every} == 0"
    shown = {"filled": True, "size": 30, "opacity": {"expr": f"{wanted} ? 1 : 0"}, "invalid": None}
    return _mark(table, "point", colour, shown | _at_edge(y) | style, y=y)


def _mark(table: str, kind: str, colour: str | None, style: dict[str, Any], **columns: str) -> Mark:
    if unknown := sorted(style.keys() - PROPERTIES.split()):
        near = "".join(f": try {v}" for v in get_close_matches(unknown[0], PROPERTIES.split(), 1))
        raise TypeError(f"Vega-Lite's marks have no property {unknown[0]}{near}")
    encoding: dict[str, Any] = {channel: {"field": name} for channel, name in columns.items()}
    if colour is None:
        encoding["color"] = {"field": "colour", "type": "nominal", "scale": None}
    mark = {"type": kind, "color": colour or INK, **style}
    return {"data": {"name": table}, "mark": mark, "encoding": encoding}
