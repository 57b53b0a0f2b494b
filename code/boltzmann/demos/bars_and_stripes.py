"""Four training signals on bars and stripes, scored exactly as they learn."""

import numpy as np

from .. import datasets
from .._core import Array, Statistics
from ..enumeration import state_index, states
from ..learning import train
from ..likelihood import log_likelihood, visible_distribution
from ..palette import BLUE, MUTED, PAPER, RED
from ..phases import CD, PCD, Exact, Phase
from ..rbm import RBM
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, drawing, marks, percent, show

UPDATES, SNAPSHOTS, RATE = 1500, 30, 0.5
HIDDEN, SAMPLES = 8, 16
LOWEST, TALLEST = -7.0, 0.3  # the ends of the axes of log-likelihood and of probability
SIGNALS: dict[str, Phase] = {"exact": Exact(), "CD-1": CD(1), "CD-10": CD(10), "PCD-1": PCD(1)}
STEPS = ("constant", "falling")


def bars_and_stripes(seed: int = 0) -> Demo:
    """One run for each signal and step, all from the same small random machine."""
    rng = np.random.default_rng(seed)
    data, x = datasets.bars_and_stripes(3), states(9)
    by_columns = np.ptp(data.reshape(-1, 3, 3), axis=2).any(axis=1)
    data = data[np.lexsort((data.sum(axis=1), by_columns))]  # whole rows first
    valid, ideal = state_index(data), -np.log(len(data))
    start = RBM.random(9, HIDDEN, rng, scale=0.3)
    uniforms = (rng.permutation(SAMPLES) + rng.random(SAMPLES)) / SAMPLES  # one in each sixteenth
    moments = list(range(0, UPDATES + 1, UPDATES // SNAPSHOTS))
    machines, scores = {}, {}
    for signal, phase in SIGNALS.items():
        for step, history in zip(STEPS, _histories(start, data, phase, rng), strict=True):
            machines[signal, step] = history
            scores[signal, step] = log_likelihood(RBM.stack(history), data).mean(axis=-1)
    icons = drawing.icons(data, 0)
    left = 4 * np.arange(HIDDEN)
    outlines = {"x": left, "x2": left + 3, "y": -1.5, "y2": 1.5}
    order = np.argsort(~np.isin(np.arange(len(x)), valid), kind="stable")  # valid images first

    def frame(signal: str, step: str, updates: int) -> Frame:
        i = moments.index(updates)
        model, L = machines[signal, step][i], scores[signal, step]
        p = visible_distribution(model)
        cumulative = p[order].cumsum()
        drawn = order[np.searchsorted(cumulative / cumulative[-1], uniforms)]
        dreams = np.where(x[drawn], 1, 0.14) * np.where(np.isin(drawn, valid), 1, -1)[:, None]
        (tall,) = np.nonzero(p[valid] > TALLEST)
        tables = {
            "others": drawing.paths(np.c_[moments, scores[name, step]] for name in SIGNALS),
            "curve": {"x": moments, "y": L},
            "now": {"x": updates, "y": L[i]},
            "ideal": {"x": UPDATES, "x2": 0, "y": ideal, "y2": ideal, "text": "ceiling, −log 14"},
            "bars": drawing.bars(p[valid].round(4), 0.7),
            "tall": {"x": tall, "y": TALLEST, "text": [f"{v:.2f}" for v in p[valid][tall]]},
            "even": {"x": -0.6, "x2": len(data) - 0.4, "y": 1 / len(data), "y2": 1 / len(data)},
            "icons": icons,
            "outlines": outlines,
            "samples": _sheet(dreams, 2),
            "weights": _sheet(np.clip(model.W.T / 6, -1, 1), 1),
        }
        share, spread = p[valid].sum(), p[valid].max() / p[valid].min()
        facts = {"L": L[i], "Share on the 14": share, "Likeliest ÷ rarest": spread}
        return Frame(tables, facts, _readout(updates, share, spread))

    controls = (
        Choice("signal", "Negative phase", list(SIGNALS), "CD-1"),
        Choice("step", "Step size", STEPS, STEPS[0]),
        Slider("updates", "Updates", moments, 250, film=True),
    )
    return Demo("bars-and-stripes", controls, frame, _panels(len(data)), pause=200)


def _histories(start: RBM, data: Array, phase: Phase, rng: np.random.Generator) -> list[list[RBM]]:
    """Snapshots for a constant step and for a falling one, trained as a stack to halve the wait."""
    left = iter(1 - np.arange(UPDATES) / UPDATES)

    def schedules(gradient: Statistics) -> Statistics:
        sizes = np.reshape([1, next(left)], (2, 1, 1))
        return {name: sizes * part for name, part in gradient.items()}

    batch = data if isinstance(phase, Exact) else np.tile(data, (3, 1))  # three chains a pattern
    run = train(
        RBM.stack([start, start]), batch, phase, updates=UPDATES, rate=RATE,
        optimiser=schedules, snapshots=SNAPSHOTS, check=False, rng=rng,
    )  # fmt: skip
    return [list(history) for history in zip(*(pair.unstack() for pair in run.models), strict=True)]


def _sheet(images: Array, rows: int) -> Table:
    """Flattened 3 × 3 images in a grid with clear gaps, centred on y = 0, a pixel to a unit."""
    padded = np.pad(images.reshape(rows, -1, 3, 3), [(0, 0), (0, 0), (0, 1), (0, 1)])
    sheet = padded.transpose(0, 2, 1, 3).reshape(4 * rows, -1)[:-1, :-1]
    height, width = sheet.shape
    return {
        "x": 0,
        "x2": width,
        "y": -height / 2,
        "y2": height / 2,
        "picture": drawing.picture(sheet),
    }


def _readout(updates: int, share: float, spread: float) -> str:
    valid = f"Bars and stripes make up {percent(share)} of the machine's samples."
    if updates == 0:
        return f"{valid} Press Play to train it."
    if spread < 1.5:
        return f"{valid} The fourteen patterns come about equally often."
    if spread < 1000:
        return f"{valid} It draws one of them {show(spread)} times as often as another."
    return f"{valid} It has all but forgotten some of the fourteen patterns."


def _panels(patterns: int) -> list[Panel]:
    curve = Panel(
        "Learning",
        "The exact log-likelihood against updates, for the chosen signal and thinly for the"
        " other three, under a dashed line at the best possible value.",
        [
            *marks.curve("others", MUTED, strokeWidth=1, opacity=0.7),
            marks.segments("ideal", MUTED, strokeDash=[4, 3]),
            marks.labels("ideal", MUTED, align="right", dy=-8, fontSize=11),
            *marks.curve("curve", BLUE, strokeWidth=2.5),
            marks.dots("now", BLUE, size=90, stroke=PAPER),
        ],
        Axis(0, UPDATES, "updates", [0, 500, 1000]),
        Axis(LOWEST, -2.2, "log-likelihood L", range(-7, -2)),
        height=140,
        key={"this": BLUE, "others": marks.faded(MUTED, 0.7), **marks.OFF_SCALE},
    )
    shares = Panel(
        "The fourteen patterns",
        "A bar for the machine's probability of each pattern, against a dashed line at one"
        " fourteenth, their share of the data.",
        [
            *marks.capped("bars", BLUE),
            marks.segments("even", MUTED, strokeDash=[4, 3]),
            marks.labels("tall", fontSize=11, fontWeight="bold", dy=12),
            marks.icons("icons"),
        ],
        Axis(-0.6, patterns - 0.4, "pattern x", ticks=[]),
        Axis(0, TALLEST, "probability", {0: "0", 1 / patterns: "1/14", 0.2: "0.2", 0.3: "0.3"}),
        height=140,
        key=marks.OFF_SCALE,
    )
    samples = Panel(
        "Exact samples",
        "Sixteen samples of the machine, blue if they are bars or stripes and orange if not.",
        [marks.images("samples")],
        Axis(0, 31),
        Axis(-3.5, 3.5),
        height=70,
        key={"valid": BLUE, "not valid": RED},
        equal=True,
    )
    weights = Panel(
        "Each hidden unit's weights",
        "The weights of each of the eight hidden units as an image, blue where positive and orange"
        " where negative.",
        [marks.images("weights"), marks.boxes("outlines", MUTED, filled=False, strokeWidth=0.7)],
        Axis(0, 31),
        Axis(-1.5, 1.5),
        height=30,
        key={"+": BLUE, "−": RED},
        equal=True,
    )
    return [curve, shares, samples, weights]
