"""Temperature decides between one deep state and many shallow ones."""

import numpy as np

from .._core import Array
from ..distributions import boltzmann_distribution
from ..palette import BLUE, GOLD, INK, MUTED, PAPER
from .kit import Axis, Demo, Frame, Panel, Slider, Table, drawing, marks

STATES = np.arange(48)
WELL, BASIN = 7, 30  # the states at the bottom of each
IN_WELL = np.abs(STATES - WELL) <= 1
BETAS = np.linspace(0, 5, 26)
DEPTH = 4.0


def landscape(width: float) -> Array:
    """The energy of each state: a narrow well, and a basin that is one unit less deep."""
    well = DEPTH * np.exp(-((STATES - WELL) ** 2))
    basin = (DEPTH - 1) * np.exp(-(((STATES - BASIN) / (width / 2)) ** 6))
    return DEPTH - well - basin


def temperature() -> Demo:
    """An energy landscape, and the Boltzmann distribution on it at any temperature."""
    fine = np.linspace(0, BETAS[-1], 101)  # the β of the curves

    def frame(beta: float, width: float) -> Frame:
        E, in_basin = landscape(width), np.abs(STATES - BASIN) <= width / 2
        p, curves = boltzmann_distribution(beta * E), boltzmann_distribution(np.outer(fine, E))
        well, basin = p[IN_WELL].sum(), p[in_basin].sum()
        colours = np.where(IN_WELL, BLUE, np.where(in_basin, GOLD, MUTED))
        tables: dict[str, Table] = {
            "ground": {"x": STATES, "y": E, "y2": -0.8},
            "mass": {"x": STATES, "y": E, "size": (1500 * p).round(1), "colour": colours},
            "names": {"x": [WELL + 3.8, BASIN], "y": [0, 0.2], "text": ["well", "basin"]},
            "p": {**drawing.bars(p.round(4)), "colour": colours},
            "well": {"x": fine, "y": curves[:, IN_WELL].sum(axis=1)},
            "basin": {"x": fine, "y": curves[:, in_basin].sum(axis=1)},
            "now": {"x": beta, "y": [well, basin], "colour": [BLUE, GOLD]},
        }
        facts = {"In the well": well, "In the basin": basin, "Elsewhere": p[colours == MUTED].sum()}
        return Frame(tables, facts, _readout(beta, well, basin, in_basin.sum()))

    controls = (
        Slider("beta", "β, from hot to cold", BETAS, 1),
        Slider("width", "Width of the basin", range(3, 30, 2), 21),
    )
    return Demo("temperature", controls, frame, _panels())


def _readout(beta: float, well: float, basin: float, count: int) -> str:
    if beta == 0:
        return "Infinitely hot: energy counts for nothing, and all states are equally likely."
    if well > 0.9:
        return "Cold: nearly all the probability has drained into the state of lowest energy."
    if well > basin:
        return "Depth beats number: the narrow well holds more probability than the whole basin."
    return (
        "Number beats depth: the bottom of the well is the likeliest single state, but the"
        f" basin's {count} states together hold more."
    )


def _panels() -> list[Panel]:
    states = Axis(-0.5, len(STATES) - 0.5, "state", [0, 10, 20, 30, 40])
    energy = Panel(
        "The landscape, with probability as the area of a disc",
        "The energy of 48 states in a row, with a deep, narrow well on the left and a wide,"
        " shallower basin on the right. A disc on each state shows its probability.",
        [
            marks.area("ground", MUTED, opacity=0.13, interpolate="monotone"),
            marks.line("ground", MUTED, strokeWidth=1.2, interpolate="monotone"),
            marks.discs("mass", None, opacity=0.8),
            marks.labels("names", INK, strokeOpacity=0),
        ],
        states,
        Axis(-0.8, DEPTH + 0.3, "energy E", range(5)),
        share=1,
        height=130,
    )
    each = Panel(
        "State by state",
        "A bar for the probability of each state. The tallest is at the bottom of the well.",
        [marks.boxes("p", None)],
        states,
        Axis(0, 1, "probability", [0, 0.5, 1]),
        height=110,
    )
    together = Panel(
        "Valley by valley",
        "The total probability of the well and of the basin against beta. The basin holds more"
        " when the system is warm, and the well takes over as it cools.",
        [
            marks.line("well", BLUE),
            marks.line("basin", GOLD),
            marks.dots("now", None, size=80, stroke=PAPER),
        ],
        Axis(0, BETAS[-1], "inverse temperature β"),
        Axis(0, 1, "probability", [0, 0.5, 1]),
        height=110,
        key={"well": BLUE, "basin": GOLD},
    )
    return [energy, each, together]
