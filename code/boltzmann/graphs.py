"""Draw a Bayesian network, in the book's figure style."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.mathtext import MathTextParser
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from ._core import Array
from .bayesnet import BayesNet
from .bayesnet.layout import Places, layout
from .palette import GRID, INK, MUTED, PAPER

# In inches: for each unit of the layout, across and down; between labels; between arrows that
# pass side by side; around the drawing.
ACROSS, DOWN, GAP, LANE, EDGE = 0.58, 0.72, 0.3, 0.07, 0.12
Pairs = dict[str, Array]  # each label's centre (x, y), or its width and height, in inches
Lanes = dict[float, list[float]]


def draw(net: BayesNet, observed: Collection[str] = (), title: str = "") -> Axes:
    """Nodes in rows, with an arrow from each parent to its child. Observed nodes are shaded.

    Names and the title are plain text, unless the whole of one is a formula, as in `"$x_1$"`.
    """
    observed = [net.as_name(v) for v in ([observed] if isinstance(observed, str) else observed)]
    places, short = layout(net), all(_is_formula(str(v)) or len(str(v)) <= 2 for v in net.names)
    figure = plt.figure(layout="constrained")
    figure.set_layout_engine("none")  # asked for at once, "none" would last only until a save
    ax = figure.add_axes((0, 0, 1, 1))
    labels: dict[str, Text] = {}
    sizes: Pairs = {}
    for name in places:
        fill = GRID if name in observed else PAPER
        box = {"boxstyle": f"{'circle' if short else 'round'},pad=0.4", "fc": fill, "ec": INK}
        labels[name] = label = ax.text(
            0, 0, str(name), ha="center", va="center", fontsize=11, bbox=box,
            parse_math=_is_formula(str(name)),
        )  # fmt: skip
        size = _inches(label) + 0.14  # with its box
        sizes[name] = np.full(2, size.max()) if short else size
    tallest = max(height for _, height in sizes.values())
    scale = np.array([1, max(DOWN, tallest + (0.3 if short else 0.55))])  # inches for each unit
    centres = {name: scale * place for name, place in _spread(places, sizes).items()}
    points = [centres[v] + side * sizes[v] / 2 for v in places for side in (-1, 1)]
    lanes = _lanes(centres, sizes, sum(map(len, net.parents.values())))
    style: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 13, "color": MUTED, "zorder": 4}
    for name in net.names:
        labels[name].set_position(tuple(centres[name] / scale))
        for parent in net.parents[name]:
            if _is_clear(parent, name, centres, sizes):
                A, B = (tuple(centres[v] / scale) for v in (parent, name))
                boxes = [labels[v].get_bbox_patch() for v in (parent, name)]
                ax.add_artist(FancyArrowPatch(A, B, patchA=boxes[0], patchB=boxes[1], **style))
                continue
            points += (route := _route(parent, name, centres, sizes, lanes))
            curve = Path(route / scale, [Path.MOVETO] + [Path.CURVE4] * (len(route) - 1))
            ax.add_artist(FancyArrowPatch(path=curve, **style))
    _frame(ax, np.array(points), scale[1], str(title))
    return ax


def _inches(text: Text) -> Array:
    """The width and height of a text."""
    return np.divide(text.get_window_extent().size, text.figure.dpi)


def _is_formula(text: str) -> bool:
    """Whether the text lies between one pair of dollar signs, and can be typeset."""
    try:
        return bool(re.fullmatch(r"\$[^$]+\$", text) and MathTextParser("path").parse(text))
    except ValueError:
        return False


def _spread(places: Places, sizes: Pairs) -> Places:
    """The places with x in inches, and each row widened until none of its labels touch."""
    spread: Places = {}
    for level in {y for _, y in places.values()}:
        row = sorted((v for v in places if places[v][1] == level), key=places.__getitem__)
        x, widths = np.array([(ACROSS * places[v][0], sizes[v][0]) for v in row]).T
        x = np.r_[0, np.maximum(np.diff(x), (widths[1:] + widths[:-1]) / 2 + GAP).cumsum()]
        spread |= {v: (float(u), level) for v, u in zip(row, x - x[-1] / 2, strict=True)}
    return spread


def _is_clear(parent: str, child: str, centres: Pairs, sizes: Pairs) -> bool:
    """Whether a straight arrow would touch no other label."""
    line = Path([centres[parent], centres[child]])
    others = (v for v in centres if v not in (parent, child))
    boxes = (Bbox([centres[v] - sizes[v] / 2, centres[v] + sizes[v] / 2]) for v in others)
    return not any(line.intersects_bbox(box, filled=False) for box in boxes)


def _lanes(centres: Pairs, sizes: Pairs, arrows: int) -> Lanes:
    """For the y of each row, from the top down, the xs at which an arrow can pass its labels."""
    reach = max(abs(centres[v][0]) + sizes[v][0] for v in centres) + LANE * (arrows + 2)
    lanes = {y: np.arange(-reach, reach, LANE) for _, y in centres.values()}
    for v, (x, y) in centres.items():
        lanes[y] = lanes[y][np.abs(lanes[y] - x) > sizes[v][0] / 2 + LANE]
    return {y: list(lanes[y]) for y in sorted(lanes, reverse=True)}


def _route(parent: str, child: str, centres: Pairs, sizes: Pairs, lanes: Lanes) -> list[Array]:
    """The control points of cubic curves that pass each row upright, in a lane that they use up."""
    (x0, y0), (x1, y1) = centres[parent], centres[child]
    half = max(height for _, height in sizes.values()) / 2 + 0.02
    stops = [(x0, y0 - sizes[parent][1] / 2 - 0.02)]
    for y in (y for y in lanes if y0 > y > y1):
        x, above = stops[-1]
        aim = x + (x1 - x) * (above - y) / (above - y1)
        x = lanes[y].pop(int(np.abs(np.subtract(lanes[y], aim)).argmin()))
        stops += [(x, y + half), (x, y - half)]
    x1 += np.clip(stops[-1][0] - x1, -1, 1) * sizes[child][0] / 4  # so that heads stay apart
    stops.append((x1, y1 + sizes[child][1] / 2 + 0.02))
    points = [stops[0]]
    for (xa, ya), (xb, yb) in pairwise(stops):
        points += [(xa, (ya + yb) / 2), (xb, (ya + yb) / 2), (xb, yb)]
    return list(np.array(points))


def _frame(ax: Axes, points: Array, down: float, title: str) -> None:
    """Size the figure to hold these points, (n, 2) in inches, under the title."""
    heading = ax.set_title(title, loc="center", parse_math=_is_formula(title))
    wide, tall = _inches(heading)
    reach = max(np.abs(points[:, 0]).max(), wide / 2, 1.6) + EDGE
    low, high = points[:, 1].min() - EDGE, points[:, 1].max() + EDGE
    height = high - low + (tall + 1.5 * EDGE) * bool(title)
    ax.set(xlim=(-reach, reach), ylim=(low / down, high / down))
    ax.set_position((0, 0, 1, (high - low) / height))
    plt.figure(ax.figure).set_size_inches(2 * reach, height)
    ax.set_axis_off()
