"""The deep belief net dreams the digit whose label is held on."""

from itertools import islice

import numpy as np

from .. import pretrained
from ..palette import BLUE, RED
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, drawing, marks
from .noise_to_digits import sheet

CHAINS = 3
MOMENTS = [1, 10, 30, 60, 100, 200, 300, 500, 700, 1000]
DIGITS = tuple("0123456789")


def chosen_digit(seed: int = 0) -> Demo:
    """Three chains for each label, and what the net itself reads in their pictures."""
    net, rng = pretrained.dbn(), np.random.default_rng(seed)
    codes = islice(net.dream(range(len(DIGITS)), CHAINS, rng), MOMENTS[-1])
    pictures = {t: net.picture(v, rng) for t, v in enumerate(codes, start=1) if t in MOMENTS}
    beliefs = {t: net.p_label(x) for t, x in pictures.items()}

    def frame(digit: str, sweeps: int) -> Frame:
        y = int(digit)
        rows, held = slice(CHAINS * y, CHAINS * (y + 1)), np.arange(len(DIGITS)) == y
        p = beliefs[sweeps][rows]
        tables = {
            "images": sheet(pictures[sweeps][rows], CHAINS),
            "held": drawing.bars(p.mean(axis=0) * held),
            "others": drawing.bars(p.mean(axis=0) * ~held),
        }
        read = p.argmax(axis=1)
        right = int((read == y).sum())
        facts = {
            "Labels read": ", ".join(map(str, read)),
            "Chains that agree with the label": right,
        }
        return Frame(tables, facts, _readout(y, right))

    controls = (
        Choice("digit", "Hold the label", DIGITS, "2"),
        Slider("sweeps", "Sweeps", MOMENTS, MOMENTS[0], film=True),
    )
    images = Panel(
        "Three dreams",
        "Three images that begin as faint scraps of strokes and become the chosen digit.",
        [marks.images("images")],
        Axis(0, CHAINS),
        Axis(0, 1),
        height=130,
        equal=True,
    )
    reading = Panel(
        "Read as",
        "A bar for each digit. At first the probability lies anywhere; later it is on the label.",
        [marks.boxes("others", RED), marks.boxes("held", BLUE)],
        Axis(-0.6, 9.6, "label", list(range(10))),
        Axis(0, 1, "mean p(label)", [0, 0.5, 1]),
        height=130,
        key={"label held": BLUE, "other": RED},
    )
    return Demo("chosen-digit", controls, frame, [images, reading], pause=600)


def _readout(y: int, right: int) -> str:
    if right == CHAINS:
        return f"The net reads a {y} in every picture. Do you?".replace("a 8", "an 8")
    if not right:
        return "No chain is in the label's valley: the net reads other digits."
    return f"In {CHAINS - right} of the {CHAINS} pictures the net reads some other digit."
