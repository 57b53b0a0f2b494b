"""A demo's first frame as a PNG, for a saved notebook to show where no kernel runs.

All lengths are in the page's pixels.
"""

import io
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image

from ...palette import INK, MUTED
from . import sketch
from .controls import Control
from .frames import Frame, show
from .panels import COLUMN, GAP, Panel

MARGIN, LINE = 12, 18
WIDTH = COLUMN + 2 * MARGIN
SHARPNESS = 1.5  # pixels of the file to one of the page
STYLE = {
    "font.size": 11.5,
    "text.color": INK,
    "text.parse_math": False,
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.scale_dashes": False,
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize"], 10),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], MUTED),
}


def png(controls: Sequence[Control], panels: Sequence[Panel], frame: Frame) -> bytes:
    """The default settings, the panels, the facts and the readout, on white."""
    file = io.BytesIO()
    with style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(Glyph|Matplotlib currently does not support)")
        page = figure(controls, panels, frame)
        page.savefig(file, format="rgba", dpi=72 * SHARPNESS)
    width = int(WIDTH * SHARPNESS)
    image = Image.frombytes("RGBA", (width, file.tell() // (4 * width)), file.getvalue())
    file = io.BytesIO()
    image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(file, "png")
    return file.getvalue()


def figure(controls: Sequence[Control], panels: Sequence[Panel], frame: Frame) -> Figure:
    """The still as a figure. Its height is known only once all has been given a place."""
    page = Figure(dpi=72)
    texts: list[tuple[float, float, str, dict[str, Any]]] = []
    boxes = []

    def write(x: float, y: float, room: float, words: Sequence[str], **font: Any) -> float:
        """Break lines between `words` to fit the room. Returns the level below the last."""
        whole = [word.replace(" ", "\N{NO-BREAK SPACE}") for word in words]
        for line in textwrap.wrap(" ".join(whole), int(room / 6.3), break_on_hyphens=False):
            texts.append((x, y, line, font))
            y += LINE
        return y

    top = write(0, 0, COLUMN, [f"{c.label}: {c.texts[c.position]}   " for c in controls]) + 6
    left, bottom = 0.0, top
    for panel in panels:
        room = panel.share * (COLUMN + GAP) - GAP
        if left + room > COLUMN + 1:
            left, top = 0, bottom
        y = write(left, top, room / 1.1, panel.title.split(), weight="bold")
        x = left
        for label, colour in panel.key.items():
            if x > left and x + 7 * (len(label) + 2) > left + room:
                x, y = left, y + LINE
            texts += [
                (x, y, "■", {"color": sketch.colour(colour)}),
                (x + 13, y, label, {"color": MUTED}),
            ]
            x += 7 * (len(label) + 3)
        pad = panel.chart["padding"]
        y += LINE * bool(panel.key) + pad["top"]
        inside = room - pad["left"] - pad["right"]
        width = min(panel.chart["width"], inside)
        height = panel.height * width / panel.chart["width"]
        boxes.append((left + pad["left"] + (inside - width) / 2, y + height, width, height))
        left, bottom = left + room + GAP, max(bottom, y + height + pad["bottom"] + 10)
    facts = [f"{name}: {show(fact)}   ".replace("?:", "?") for name, fact in frame.facts.items()]
    y = write(0, bottom, COLUMN, facts)
    y = write(0, y + 4, COLUMN, frame.readout.split())
    y = write(0, y + 4, COLUMN, ["This is a still. Run the cell to use the demo."], color=MUTED)

    tall = y + 2 * MARGIN
    page.set_size_inches(WIDTH / 72, tall / 72)
    for x, y, text, font in texts:
        page.text((x + MARGIN) / WIDTH, 1 - (y + MARGIN + 12) / tall, text, **font)
    for panel, (x, y, width, height) in zip(panels, boxes, strict=True):
        corner = (x + MARGIN) / WIDTH, 1 - (y + MARGIN) / tall
        sketch.draw(page.add_axes((*corner, width / WIDTH, height / tall)), panel, frame)
    return page
