"""Learning with both phases of the gradient, and with one switched off."""

import numpy as np
from numpy.random import Generator

from .._core import Array, Statistics
from ..datasets import bars_and_stripes
from ..distributions import entropy
from ..enumeration import histogram, states
from ..learning import flatten, train
from ..likelihood import log_likelihood
from ..palette import BLUE, GREEN, INK, MUTED, PAPER, RED
from ..phases import Exact, Phase, data_statistics, model_statistics
from ..rbm import RBM
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, drawing, marks, percent

MOMENTS = [*range(5), 6, 8, *range(10, 100, 10), *range(100, 300, 20), *range(300, 1001, 50)]
UPDATES = MOMENTS[-1]
LOW, HIGH = -1.9, 9.0  # of the landscape, in nats
PUSH = 9  # the length of an arrow, in nats, for each unit of probability


def _off(model: RBM, batch: Array, rng: Generator) -> Statistics:
    return {"W": 0 * model.W, "a": 0 * model.a, "b": 0 * model.b}


PHASES: dict[str, tuple[Phase, Phase]] = {
    "both": (data_statistics, Exact()),
    "positive only": (data_statistics, _off),
    "negative only": (_off, Exact()),
}


def two_phases(seed: int = 0) -> Demo:
    """Exact gradient ascent on 2 × 2 bars and stripes, and how each phase pushes each image."""
    data, x = bars_and_stripes(2), states(4)
    p_data = histogram(data)
    order = np.lexsort((x.sum(axis=1), p_data == 0))  # the images of the data first
    start, places = RBM.random(4, 4, seed, scale=1), np.arange(len(x))
    history, divergence = {}, {}
    for name, (positive, negative) in PHASES.items():
        run = train(
            start, data, negative, positive=positive, updates=UPDATES, rate=1, snapshots=UPDATES
        )
        history[name] = [run.models[update] for update in MOMENTS]
        L = log_likelihood(RBM.stack(history[name]), data).mean(axis=-1)
        divergence[name] = -entropy(p_data) - L
    icons = drawing.icons(x[order], LOW)

    def frame(phases: str, updates: int) -> Frame:
        i = MOMENTS.index(updates)
        model, kl = history[phases][i], divergence[phases]
        log_p = log_likelihood(model, x[order])
        level, p = -log_p, np.exp(log_p)
        low = level <= HIGH
        at, height = places[low], level[low]
        positive, negative = flatten(model.statistics(data)), flatten(model_statistics(model))
        tables = {
            "icons": icons,
            "levels": {"x": at - 0.32, "x2": at + 0.32, "y": height, "y2": height},
            "high": {"x": places[~low], "y": level[~low]},
            "down": _arrows(level, -p_data[order] * (phases != "negative only")),
            "up": _arrows(level, p * (phases != "positive only")),
            "shade": {"x": -0.5, "x2": len(data) - 0.5, "y": LOW, "y2": HIGH},
            "diagonal": {"x": [0, 1], "y": [0, 1]},
            "moments": {"x": positive, "y": negative},
            "kl": {"x": MOMENTS, "y": kl},
            "now": {"x": updates, "y": kl[i]},
        }
        facts = {
            "KL": kl[i],
            "Mean F of the data": model.free_energy(data).mean(),
        }
        return Frame(tables, facts, _readout(phases, updates, p, x[order], kl[i]))

    controls = (
        Choice("phases", "Phases", list(PHASES), "both"),
        Slider("updates", "Updates", MOMENTS, 0, film=True),
    )
    return Demo("two-phases", controls, frame, _panels(len(x)), pause=200)


def _arrows(level: Array, push: Array) -> Table:
    """Upright arrows from each state's level, for the pushes that are large enough to see."""
    (x,) = np.nonzero(np.abs(push) > 0.01)
    tail = np.minimum(level[x], HIGH)  # from the arrowhead, for a level that is off the scale
    return {"x": x, "x2": x, "y": tail + PUSH * push[x], "y2": tail}


def _readout(phases: str, updates: int, p: Array, x: Array, kl: float) -> str:
    if updates == 0:
        return "Random weights: the landscape has nothing to do with the data. Press Play."
    likeliest = "".join(str(int(unit)) for unit in x[p.argmax()])
    heap = f"The image {likeliest} now has {percent(p.max())} of the probability."
    if phases == "positive only":
        return f"Nothing pushes back, so every parameter only grows. {heap}"
    if phases == "negative only":
        return f"The model flees its own samples and never looks at the data. {heap}"
    if kl < 0.1:
        return "On each image of the data the two pushes nearly cancel, and learning slows down."
    return (
        "The data pull their six images down. The model pushes each image up as hard as it"
        " believes in it, and the ten that the data lack feel only that."
    )


def _panels(count: int) -> list[Panel]:
    landscape = Panel(
        "The two pushes",
        "A level for the free energy of each of the sixteen images. Arrows push the six images of"
        " the data down, and push every image up in proportion to its probability.",
        [
            marks.boxes("shade", MUTED, opacity=0.14),
            marks.segments("down", BLUE, strokeWidth=2.5),
            marks.dots("down", BLUE, shape="triangle-down", size=70),
            marks.segments("up", RED, strokeWidth=2.5),
            marks.dots("up", RED, shape="triangle-up", size=70),
            marks.segments("levels", INK, strokeWidth=3),
            marks.dots("high", INK, size=45),
            marks.icons("icons"),
        ],
        Axis(-0.5, count - 0.5, "image x", ticks=[]),
        Axis(LOW, HIGH, "−log p = F(x) + log Z", [0, 3, 6, 9]),
        share=1,
        height=160,
        key={
            "positive phase": BLUE,
            "negative phase": RED,
            "in the data": marks.faded(MUTED, 0.25),
            **marks.OFF_SCALE,
        },
    )
    moments = Panel(
        "The moments",
        "Each parameter's moment under the model against the same moment under the data. With"
        " both phases the points gather on the diagonal.",
        [
            marks.line("diagonal", MUTED, strokeWidth=1, strokeDash=[3, 3]),
            marks.dots("moments", GREEN, opacity=0.75, size=40),
        ],
        Axis(0, 1, "under the data", [0, 0.5, 1]),
        Axis(0, 1, "under the model", [0, 0.5, 1]),
        height=120,
    )
    fit = Panel(
        "The misfit",
        "The divergence of the model from the data against updates. It falls with both phases"
        " and rises with either alone.",
        [marks.line("kl", INK), marks.dots("now", INK, size=80, stroke=PAPER)],
        Axis(0, 1.3 * UPDATES, "updates", [0, 10, 100, UPDATES], knee=1),
        Axis(
            1e-3, 1e4, "KL(data ‖ model)", {0.01: "0.01", 1: "1", 100: "100", 1e4: "10⁴"}, log=True
        ),
        height=120,
    )
    return [landscape, moments, fit]
