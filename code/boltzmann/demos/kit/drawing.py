"""Columns for marks that take some geometry: bars, arrows, several lines in one, pictures."""

import base64
import io
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor

from ..._core import Array, as_floats
from ...palette import BLUE, RED
from .frames import Table


def bars(heights: ArrayLike, width: float = 0.8) -> Table:
    """For `boxes`: bars that stand at x = 0, 1, 2, ..."""
    heights = np.asarray(heights)
    places = np.arange(len(heights))
    return {"x": places - width / 2, "x2": places + width / 2, "y": 0, "y2": heights}


def paths(pieces: Iterable[ArrayLike]) -> Table:
    """For `line` and `shapes`: several lists of points, each (n, 2), with gaps between them."""
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([np.empty((0, 2)), *(np.vstack([piece, gap]) for piece in pieces)]).T
    return {"x": x, "y": y}


def arrow(start: ArrayLike, end: ArrayLike, width: float, head: float) -> Array:
    """The outline of an arrow, (7, 2), for a panel with equal scales.

    `width` is that of the shaft, and the head stands out from it by about `head`.
    """
    start, end = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
    length = float(np.linalg.norm(end - start))
    along = (end - start) / (length or 1)
    neck = max(length - width / 2 - 2 * head, 0)
    side = [(0, width / 2), (neck, width / 2), (neck, width / 2 + 0.8 * head)]
    outline = [*side, (length, 0), *((u, -v) for u, v in reversed(side))]
    return start + np.array(outline) @ [along, [-along[1], along[0]]]


def icons(x: Array, y: float) -> Table:
    """For `marks.icons`: flattened square binary images, to hang from (0, y), (1, y), ..."""
    side = round(x.shape[1] ** 0.5)
    pictures = [picture(np.where(row, 1, 0.35).reshape(side, side)) for row in x]
    return {"x": np.arange(len(x)), "y": y, "picture": pictures}


def picture(values: ArrayLike, levels: int = 16) -> str:
    """For `images`: an array of (rows, columns) as a small PNG, first row on top.

    1 is blue, −1 is orange, and 0 is clear, so that it suits either theme. Each sign gets `levels`
    shades, counting clear: fewer make a smaller file, and 2 suit binary pixels.
    """
    values = as_floats(values, "values")
    if values.ndim != 2 or not (np.abs(values) <= 1).all():
        raise ValueError("a picture needs an array of (rows, columns), with values from −1 to 1")
    if not 2 <= levels <= 128:
        raise ValueError(f"levels must be from 2 to 128, not {levels}")
    shade = np.rint(values * (levels - 1))
    image = Image.fromarray(np.where(shade < 0, levels - shade, shade).astype(np.uint8))
    hues = [ImageColor.getrgb(hue) for hue in ([BLUE, RED] if shade.min() < 0 else [BLUE])]
    alphas = np.linspace(0, 255, levels).round().astype(int)
    image.putpalette([v for hue in hues for alpha in alphas for v in (*hue, alpha)], "RGBA")
    file = io.BytesIO()
    image.save(file, "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
