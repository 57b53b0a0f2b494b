"""The trained machine fills in the hidden part of a test digit."""

from functools import lru_cache

import numpy as np

from .. import pretrained
from .._core import Array
from ..completion import fill_in
from ..datasets import mnist
from ..palette import BLUE, GRID, RED
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, marks
from .noise_to_digits import SIDE, sheet

CHAINS, SHOWN = 16, 3  # all are scored, and the first few are drawn
MOMENTS = [1, 3, 10, 30, 200]
DIGITS = tuple("0123456789")
MASKS = ("top half", "bottom half", "scattered 80%")


def typical(x: Array) -> Array:
    """The row of x, (n, M), that lies nearest to their mean."""
    return x[((x - x.mean(axis=0)) ** 2).sum(axis=1).argmin()]


def overlap(guess: Array, truth: Array) -> Array:
    """The Dice coefficient of images, (..., M): the ink that they share, over their mean ink.

    Unlike the share of the true ink that is found, it cannot be raised by inking everything.
    """
    return 2 * (guess * truth).sum(axis=-1) / (guess + truth).sum(axis=-1)


def masked_digit(seed: int = 0) -> Demo:
    """Independent completions of the test image of each digit that is nearest to their mean."""
    model, (test, labels) = pretrained.rbm(), mnist("test", "sampled")
    truths = {digit: typical(test[labels == int(digit)]) for digit in DIGITS}
    lower = np.arange(model.M) >= model.M // 2
    rng = np.random.default_rng(seed)
    masks = np.array([lower, ~lower, rng.random(model.M) < 0.2])
    rngs = dict(zip(DIGITS, rng.spawn(len(DIGITS)), strict=True))  # so that any may run first

    @lru_cache(len(DIGITS))
    def guesses(digit: str) -> Array:
        """(moments, masks, chains, M)"""
        known, rng = np.repeat(masks, CHAINS, axis=0), rngs[digit]
        path = fill_in(model, np.tile(truths[digit], (len(known), 1)), known, MOMENTS[-1], rng)
        return path[np.subtract(MOMENTS, 1)].reshape(len(MOMENTS), len(MASKS), CHAINS, -1)

    def frame(digit: str, hidden: str, sweeps: int) -> Frame:
        p, truth, i = guesses(digit)[MOMENTS.index(sweeps)], truths[digit], MASKS.index(hidden)
        known = masks[i]
        row, column = np.divmod(np.flatnonzero(~known), SIDE)
        left, top = column / SIDE, 1 - row / SIDE
        tables = {
            "cover": {"x": left, "x2": left + 1 / SIDE, "y": top, "y2": top - 1 / SIDE},
            "given": sheet(np.array([truth * known, np.where(known, truth, -truth)]), 2, levels=2),
            "filled": sheet(np.where(known, p[i], -p[i])[:SHOWN], SHOWN, levels=4),
        }
        scores = 100 * overlap(p * ~masks[:, None], truth * ~masks[:, None])
        means = scores.mean(axis=1).round(1)
        errors = (scores.std(axis=1, ddof=1) / np.sqrt(CHAINS)).round(1)
        names = [f"Overlap in %: {MASKS[0]}", *MASKS[1:]]
        facts = {name: f"{m} ± {e}" for name, m, e in zip(names, means, errors, strict=True)}
        return Frame(tables, facts, _readout(i, sweeps, means, errors))

    controls = (
        Choice("digit", "Digit", DIGITS, "3"),
        Choice("hidden", "Hide the", MASKS, MASKS[0]),
        Slider("sweeps", "Sweeps", MOMENTS, MOMENTS[0], film=True),
    )
    return Demo("masked-digit", controls, frame, _panels(), pause=800)


def _readout(mask: int, sweeps: int, means: Array, errors: Array) -> str:
    """Set the scattered pixels against the chosen half, or else against the top one."""
    if sweeps < MOMENTS[-1]:
        return "The hidden pixels start blank, and strokes grow in from the ones that are held."
    half = mask % 2
    lead, error = means[-1] - means[half], np.hypot(errors[-1], errors[half])
    if abs(lead) <= 2 * error:
        return (
            f"For this image the {MASKS[half]} and the scattered pixels are filled in about equally"
            " well: they differ by no more than two standard errors."
        )
    verdict = "worse" if lead > 0 else "better"
    return (
        f"For this image the {MASKS[half]} is filled in {verdict} than the scattered pixels, by"
        f" {abs(lead):.1f} ± {error:.1f} points."
    )


def _panels() -> list[Panel]:
    given = Panel(
        "Shown, and the truth",
        "A test digit with part of it covered, and beside it the whole digit.",
        [marks.boxes("cover", GRID, stroke=GRID, strokeWidth=0.5), marks.images("given")],
        Axis(0, 2),
        Axis(0, 1),
        height=104,
        equal=True,
        key={"seen": BLUE, "hidden": RED},
    )
    filled = Panel(
        f"{SHOWN} of {CHAINS} guesses",
        "Three completions of the covered part, which begin as stubs and grow into strokes.",
        [marks.images("filled")],
        Axis(0, SHOWN),
        Axis(0, 1),
        height=104,
        equal=True,
        key={"held fixed": BLUE, "filled in": RED},
    )
    return [given, filled]
