"""Gibbs chains of the trained machine, from noise to digits."""

import numpy as np

from .. import pretrained
from .._core import Array
from ..datasets import mnist
from ..logistic import bernoulli
from ..palette import BLUE, GRID, MUTED, PAPER
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, drawing, marks

CHAINS, COLUMNS, SIDE = 6, 3, 28
MOMENTS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 1500, 2000]
STARTS = ("noise", "test digits")


def noise_to_digits(seed: int = 0) -> Demo:
    """Six chains of the 784 × 500 machine, with their free energy."""
    model, rng = pretrained.rbm(), np.random.default_rng(seed)
    test = mnist("test", "sampled")[0][:1000]
    low, high = np.percentile(model.free_energy(test), [5, 95])
    x = np.vstack([bernoulli(np.full((CHAINS, model.M), 0.5), rng), test[:CHAINS]])
    shown, energies = [], []
    for sweep in range(1, MOMENTS[-1] + 1):
        p = model.p_x_given_h(bernoulli(model.p_h_given_x(x), rng))
        x = bernoulli(p, rng)
        if sweep in MOMENTS:
            shown.append(np.split(p, 2))
            energies.append(np.split(model.free_energy(x), 2))
    F = np.array(energies)  # (moment, start, chain)

    def frame(start: str, sweeps: int) -> Frame:
        i, j = MOMENTS.index(sweeps), STARTS.index(start)
        tables = {
            "images": sheet(shown[i][j], COLUMNS),
            "band": {"x": 1, "x2": MOMENTS[-1], "y": low, "y2": high},
            "curves": drawing.paths(np.c_[MOMENTS, curve] for curve in F[:, j].T),
            "now": {"x": sweeps, "y": F[i, j]},
        }
        arrived = int((F[i, j] <= high).sum())
        facts = {"Mean free energy": F[i, j].mean(), "Chains as low as digits": arrived}
        return Frame(tables, facts, _readout(start, arrived))

    controls = (
        Choice("start", "Start from", STARTS, STARTS[0]),
        Slider("sweeps", "Sweeps", MOMENTS, MOMENTS[0], film=True),
    )
    images = Panel(
        "Six chains",
        "Six images that begin as speckle and turn into handwritten digits as the sweeps go by.",
        [marks.images("images")],
        Axis(0, COLUMNS),
        Axis(0, CHAINS / COLUMNS),
        height=200,
        equal=True,
    )
    ticks = {y: f"−{-y}" for y in range(-1100, -600, 100)}  # no commas, which crowd the title
    energy = Panel(
        "Free energy",
        "The free energy of each chain against sweeps, on a logarithmic axis. From noise it falls"
        " into the band that holds most test digits.",
        [
            marks.boxes("band", GRID),
            marks.line("curves", MUTED, strokeWidth=1),
            marks.dots("now", BLUE, size=70, stroke=PAPER),
        ],
        Axis(1, MOMENTS[-1], "sweeps", [1, 10, 100, 1000], log=True),
        Axis(min(F.min(), low) - 10, F.max() + 10, "free energy F", ticks),
        key={"now": BLUE, "90% of test digits": GRID},
    )
    return Demo("noise-to-digits", controls, frame, [images, energy], pause=450)


def sheet(x: Array, columns: int, levels: int = 6) -> Table:
    """Digits, (n, 784), as one picture in which each takes a unit square."""
    grid = x.reshape(-1, columns, SIDE, SIDE).swapaxes(1, 2).reshape(-1, columns * SIDE)
    picture = drawing.picture(grid, levels)
    return {"x": 0, "x2": columns, "y": 0, "y2": len(x) // columns, "picture": picture}


def _readout(start: str, arrived: int) -> str:
    if start != STARTS[0]:
        return "These chains need no burn-in. Watch how long each keeps its first digit."
    if arrived == 0:
        return "Burn-in: every chain is still less probable than 95% of test digits."
    if arrived < CHAINS:
        verb = "has" if arrived == 1 else "have"
        return f"{arrived} of the {CHAINS} chains {verb} come down to the free energy of digits."
    return "Every chain has come down to the level of digits. That does not show that they mix."
