"""The book's figure style, and the few drawings that several pages share.

Every panel is a small figure of its own, so that panels stand side by side on a desk and
stack on a phone with their labels still legible. In a notebook, whose theme is unknown, a figure
brings its own paper. On the site it is transparent, and the dark theme swaps INK, MUTED, GRID and
PAPER; the other colours suit both themes.
"""

import os
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib_inline.backend_inline import set_matplotlib_formats
from numpy.typing import ArrayLike

from ._core import as_count, as_finite, as_floats
from ._core.inputs import as_table
from .palette import BLUE, COLOURS, GRID, INK, MUTED, PAPER, RED

ON_SITE = os.environ.get("BOLTZMANN_SITE") == "1"  # or else this is a reader's notebook
MAX_IMAGES = 400  # in one grid, past which none could be made out

#: A colour map for amounts. It fades out, so that zero looks like the page in either theme.
SHADES = LinearSegmentedColormap.from_list("shades", [to_rgba(BLUE, 0), to_rgba(BLUE)])
#: The same for values of either sign.
SIGNED = LinearSegmentedColormap.from_list(
    "signed",
    [(0, to_rgba(RED)), (0.5, to_rgba(RED, 0)), (0.5, to_rgba(BLUE, 0)), (1, to_rgba(BLUE))],
)

STYLE: dict[str, Any] = {
    "figure.figsize": (3.6, 2.8),
    "figure.constrained_layout.use": True,
    "figure.facecolor": "none" if ON_SITE else PAPER,
    "axes.facecolor": "none",
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.axisbelow": True,
    "lines.linewidth": 1.7,
    "lines.markersize": 4.5,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.handlelength": 1.8,
    "legend.labelspacing": 0.25,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "grid.color": GRID,
    "svg.hashsalt": "boltzmann",
    **dict.fromkeys(["text.color", "axes.labelcolor"], INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], MUTED),
    "lines.markeredgewidth": 1.2,
    "patch.edgecolor": INK,
}


def use_style() -> None:
    """Draw all later figures in the book's style, and show them in notebooks as SVG."""
    plt.switch_backend(plt.get_backend())  # a notebook's backend sets its own style as it loads
    plt.rcParams.update(STYLE)  # type: ignore[arg-type]
    # JupyterLab hides the SVG in a notebook that someone else has run, but shows a PNG.
    set_matplotlib_formats(*["svg"] if ON_SITE else ["svg", "png"])


def panel(xlabel: str, ylabel: str, title: str = "", **settings: Any) -> Axes:
    """A new panel with labelled axes. `settings` go to `Axes.set`, as in `yscale="log"`."""
    ax = plt.figure().add_subplot()
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title, **settings)
    return ax


def band(ax: Axes, x: ArrayLike, runs: ArrayLike, label: str, **style: Any) -> None:
    """The median of `runs`, (len(x), runs), in a band from their 10th to 90th percentile."""
    x, runs = as_floats(x, "x"), as_floats(runs, "runs")
    if runs.ndim != 2 or runs.shape[:1] != x.shape:
        raise ValueError(f"runs needs a row for each x, {x.shape}, but has shape {runs.shape}")
    low, median, high = np.percentile(runs, [10, 50, 90], axis=1)
    (line,) = ax.plot(x, median, label=label, **style)
    ax.fill_between(x, low, high, color=line.get_color(), alpha=0.2, linewidth=0)


def estimates(
    ax: Axes, x: ArrayLike, values: ArrayLike, stderr: ArrayLike, style: str, label: str
) -> None:
    """Bars of two standard errors each way, or a hollow mark where the error is infinite.

    style: a marker and then a line, as in "o-".
    """
    x, values, stderr = as_finite(x, "x"), as_finite(values, "values"), np.array(stderr, float)
    if x.ndim != 1 or not x.shape == values.shape == stderr.shape:
        raise ValueError(f"values and stderr need one number for each x, of shape {x.shape}")
    (line,) = ax.plot(x, values, style, label=label, markevery=[])
    bar, colour = np.isfinite(stderr), line.get_color()
    ax.errorbar(x[bar], values[bar], 2 * stderr[bar], fmt=style[0], color=colour)
    ax.plot(x[~bar], values[~bar], style[0], color=colour, fillstyle="none")


def guide(ax: Axes, y: float, label: str, x: float = 0.99, above: bool = True) -> None:
    """A dotted level to compare with, named at the fraction `x` of the way along."""
    ax.axhline(y, color=MUTED, linestyle=":", linewidth=1.2)
    ax.annotate(
        label, (x, y), xycoords=ax.get_yaxis_transform(), color=MUTED, fontsize=9,
        xytext=(0, 2 if above else -3), textcoords="offset points",
        ha="right" if x > 0.5 else "left", va="bottom" if above else "top",
    )  # fmt: skip


def images(
    x: ArrayLike, columns: int, title: str = "", signed: bool = False, captions: Sequence[str] = ()
) -> Axes:
    """Square images, (n, side²), in a grid. Blue is 1, or if `signed` positive; orange negative."""
    x = as_table(x, None, values="real" if signed else "unit")
    if len(x) > MAX_IMAGES:
        raise ValueError(f"{len(x):,} images are more than {MAX_IMAGES}: show a few, as x[:24]")
    side, rows = round(x.shape[1] ** 0.5), -(-len(x) // as_count(columns, "columns"))
    if side**2 != x.shape[1]:
        raise ValueError(f"rows of {x.shape[1]} values are not square images: use imshow")
    top = float(np.abs(x).max()) or 1 if signed else 1
    pitch = 1 + 0.06 * columns if len(captions) else 1  # of the rows, with room for a line of text
    height = 3.5 * pitch * rows / columns + (0.35 if title else 0.1)
    ax = plt.figure(figsize=(3.6, height)).add_subplot()
    for i, image in enumerate(x):
        left, up = i % columns, pitch * (i // columns)
        if i < len(captions):
            ax.text(left + 0.45, up + 0.97, captions[i], ha="center", va="top", fontsize=9)
        ax.imshow(
            image.reshape(side, side), cmap=SIGNED if signed else SHADES, interpolation="none",
            vmin=-top if signed else 0, vmax=top, extent=(left, left + 0.9, up + 0.9, up),
        )  # fmt: skip
        ax.add_patch(plt.Rectangle((left, up), 0.9, 0.9, fill=False, color=GRID, linewidth=0.8))
    ax.set(title=title, xlim=(-0.02, columns - 0.08), ylim=(pitch * rows - 0.08, -0.02))
    ax.set_axis_off()
    return ax


def filters(W: ArrayLike, columns: int, title: str = "") -> Axes:
    """The columns of W, (side², N), as images, each scaled by its own largest weight."""
    W = as_table(W, None, "W", "real").astype(float)
    largest = np.abs(W).max(axis=0)
    return images((W / np.where(largest, largest, 1)).T, columns, title, signed=True)


def network(
    visible: Sequence[tuple[float, float]],
    hidden: Sequence[tuple[float, float]],
    couplings: ArrayLike,
    title: str = "",
) -> Axes:
    """Units at the given points, joined where `couplings`, (K, K), is not zero."""
    points = np.array([*visible, *hidden])
    ax = plt.figure(figsize=(3.6, 2.3)).add_subplot()
    for pair in np.argwhere(np.triu(as_table(couplings, len(points), "couplings", "real"))):
        ax.plot(*points[pair].T, color=MUTED, linewidth=0.9, zorder=1)
    for name, layer, colour in (("x", visible, GRID), ("h", hidden, PAPER)):
        for i, point in enumerate(layer, start=1):
            ax.scatter(*point, s=560, color=colour, edgecolor=INK, zorder=2)
            ax.text(*point, f"${name}_{i}$", ha="center", va="center")
    ax.set_title(title)
    ax.margins(0.12, 0.18)
    ax.set_axis_off()
    return ax
