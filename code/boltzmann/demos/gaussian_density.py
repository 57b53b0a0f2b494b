"""A Gaussian-binary machine is a mixture whose parts are tied together."""

import numpy as np

from .._core import Array
from ..distributions import boltzmann_distribution
from ..enumeration import states
from ..gaussian import GaussianRBM
from ..likelihood import log_likelihood
from ..palette import BLUE, INK, MUTED, RED
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, drawing, marks

LENGTH = 1.5  # of each column of W
EDGE = 2.8  # the picture runs from −EDGE to EDGE
PIXELS = 40
LETTER = np.array([0.143, 0.22])  # the width and height of a letter of a name, on that scale
# Where a name may stand: sixteen points around a square.
SIDES = np.array([(u, v) for u in range(-2, 3) for v in range(-2, 3) if 2 in (abs(u), abs(v))]) / 2


def fan(N: int, angle: float, width: float) -> GaussianRBM:
    """Two visible units, b = 0, and N columns of W with `angle` degrees between neighbours.

    `a` centres the means on the origin.
    """
    turn = np.radians(angle) * (np.arange(N) - (N - 1) / 2)
    W = LENGTH * np.array([np.cos(turn), np.sin(turn)])
    return GaussianRBM(W, -W.sum(axis=1) / 2, np.zeros(N), np.full(2, width))


def gaussian_density() -> Demo:
    """The density of a machine with two real visible units, and the weight of each Gaussian."""
    centres = (np.arange(PIXELS) + 0.5) / PIXELS * 2 * EDGE - EDGE
    grid = np.stack(np.meshgrid(centres, centres[::-1]), axis=-1).reshape(-1, 2)

    def frame(hidden: str, angle: float, width: float) -> Frame:
        model = fan(int(hidden), angle, width)
        h = states(model.N)
        means, p = model.mean_x_given_h(h), boltzmann_distribution(model.hidden_free_energy(h))
        log_p = log_likelihood(model, grid).reshape(PIXELS, PIXELS)
        names = ["".join(str(int(unit)) for unit in state) for state in h]
        edges = [
            means[[i, j]] for i, j in np.argwhere(np.abs(h[:, None] - h).sum(-1) == 1) if i < j
        ]
        shafts = [np.array([model.a, model.a + w]) for w in model.W.T]
        columns = [drawing.arrow(start, end, 0.04, 0.08) for start, end in shafts]
        rows = (np.arange(len(h)) + 0.5) / len(h)
        square = {"x": -EDGE, "x2": EDGE, "y": -EDGE, "y2": EDGE}
        tables = {
            "density": {**square, "picture": drawing.picture(np.exp(log_p - log_p.max()), 48)},
            "edges": drawing.paths(np.round(edges, 3)),
            "columns": drawing.paths(np.round(columns, 3)),
            "means": {"x": means[:, 0].round(3), "y": means[:, 1].round(3)},
            "mean_names": _names(means, names, np.array(shafts), np.array(edges)),
            "weights": {"x": 0, "x2": p, "y": rows - 0.3 / len(h), "y2": rows + 0.3 / len(h)},
            "names": {"x": 0, "y": rows, "text": names},
            "values": {"x": p, "y": rows, "text": [f"{value:.2f}" for value in p]},
        }
        coupling = round(float(model.W[:, 0] @ model.W[:, 1]) / width**2, 9) + 0.0
        facts = {"Gaussians": len(h), "Coupling of h₁ and h₂": coupling}
        return Frame(tables, facts, _readout(coupling, p))

    controls = (
        Choice("hidden", "Hidden units", ["2", "3"], "2"),
        Slider("angle", "Angle in degrees", range(50, 131, 10), 90),
        Slider("width", "Width s", [0.3, 0.35, 0.4, 0.5, 0.6, 0.8, 1.0], 0.4),
    )
    return Demo("gaussian-density", controls, frame, _panels())


def _names(means: Array, names: list[str], arrows: Array, edges: Array) -> Table:
    """Each state's name beside its mean, on the side with most room. Equal means share a label.

    arrows, edges: (n, 2, 2), the two ends of each. A name may cross an edge if it has to.
    """
    together: dict[tuple[float, ...], list[str]] = {}
    for mean, name in zip(means.round(2), names, strict=True):
        together.setdefault(tuple(mean), []).append(name)
    texts = [", ".join(group) for group in together.values()]
    solid, thin = (
        np.linspace(ends[:, 0], ends[:, 1], 16).reshape(-1, 2) for ends in (arrows, edges)
    )
    solid, places = np.vstack([solid, means]), []
    for mean, text in zip(together, texts, strict=True):
        half = LETTER * [len(text), 1] / 2
        spots = mean + SIDES * (half + 0.16)
        outward = 0.01 * SIDES @ mean  # to settle a tie
        others = means[np.abs(means - mean).max(axis=1) > 0.01]
        gaps = np.linalg.norm(spots[:, None] - others, axis=-1).min(axis=-1)
        own = gaps > np.linalg.norm(spots - mean, axis=-1)  # or it would seem to name another
        score = 5 * _room(spots, half, solid) + _room(spots, half, thin) + 0.2 * own + outward
        places.append(spots[score.argmax()])
        solid = np.vstack([solid, places[-1] + SIDES * half])
    x, y = np.round(places, 2).T
    return {"x": x, "y": y, "text": texts}


def _room(spots: Array, half: Array, points: Array) -> Array:
    """The gap between a box at each spot and the nearest of the points, up to what is ample."""
    return np.minimum((np.abs(spots[:, None] - points) - half).max(axis=-1).min(axis=-1), 0.14)


def _readout(coupling: float, p: Array) -> str:
    if len(p) > 4:
        needed = int(np.searchsorted(np.sort(p)[::-1].cumsum(), 0.9)) + 1
        return (
            "The eight means are the shadow of a cube. Those farthest from the centre weigh"
            f" most, and it takes {needed} of them to carry 90% of the weight."
        )
    if coupling == 0:
        return "At a right angle the hidden units are independent, and all four blobs are alike."
    if coupling > 0:
        return "At an acute angle the hidden units like to agree: weight moves to 00 and 11."
    return "At an obtuse angle the hidden units like to differ: weight moves to 01 and 10."


def _panels() -> list[Panel]:
    density = Panel(
        "The density p(x)",
        "A density in the plane, made of round blobs whose centres are the corners of a"
        " parallelogram. Its sides are the columns of the weight matrix.",
        [
            marks.images("density", smooth=True),
            marks.line("edges", INK, strokeWidth=0.8, opacity=0.7),
            marks.shapes("columns", RED),
            marks.dots("means", INK, size=28),
            marks.labels("mean_names", fontSize=11, strokeOpacity=0),
        ],
        Axis(-EDGE, EDGE, "x₁", [-2, 0, 2]),
        Axis(-EDGE, EDGE, "x₂", [-2, 0, 2]),
        share=0.55,
        height=240,
        equal=True,
        key={"means a + Wh": INK, "columns of W": RED},
    )
    weights = Panel(
        "The weight of each Gaussian",
        "A bar for the probability of each hidden state. With two hidden units they are equal"
        " only when the columns are at a right angle.",
        [
            marks.boxes("weights", BLUE),
            marks.labels("names", align="right", dx=-6),
            marks.labels("values", MUTED, align="left", dx=5, fontSize=11),
        ],
        Axis(0, 0.6, "probability p(h)", [0, 0.25, 0.5]),
        Axis(1, 0, "hidden state h", ticks=[]),
        share=0.45,
        height=200,
    )
    return [density, weights]
