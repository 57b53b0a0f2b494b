"""Two independent causes become dependent once their effect is seen."""

import numpy as np

from .._core import Array
from ..beliefnet import SigmoidBeliefNet, log_prior, posterior
from ..palette import BLUE, GOLD, INK, MUTED
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, drawing, marks, show

FIRST_WEIGHT, BIAS = 10.0, -5.0
NOTABLE = 0.01  # the least change in a probability that the bars can show
EFFECTS = ("unobserved", "on", "off")
PRIORS = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5]
BELIEFS = ("prior", "given x", "and h₂ on", "and h₂ off")


def explaining_away() -> Demo:
    """The exact posterior of a sigmoid belief net with two causes, h₁ and h₂, of one effect x."""
    controls = (
        Choice("effect", "The effect x is", EFFECTS, "on"),
        Slider("weight", "Weight of h₂", np.linspace(-10, 10, 21), 10),
        Slider("prior", "Prior of each cause", PRIORS, 0.1, log=True),
    )
    return Demo("explaining-away", controls, _frame, _panels())


def _frame(effect: str, weight: float, prior: float) -> Frame:
    cause_bias = np.log(prior / (1 - prior))
    net = SigmoidBeliefNet(
        [np.array([[FIRST_WEIGHT, weight]])], [np.array([BIAS]), np.full(2, cause_bias)]
    )
    p = np.exp(log_prior(net)) if effect == "unobserved" else posterior(net, [effect == "on"])
    p = p.reshape(2, 2)  # p[h₁, h₂]
    first, second = p.sum(axis=1), p.sum(axis=0)
    beliefs = np.array([prior, first[1], p[1, 1] / second[1], p[1, 0] / second[0]])
    coupling = round(float(np.log(p[1, 1] * p[0, 0] / (p[1, 0] * p[0, 1]))), 6) + 0.0
    tables: dict[str, Table] = {
        "joint": drawing.bars(p.ravel(), 0.44),
        "product": drawing.bars(np.outer(first, second).ravel(), 0.88),
        "beliefs": drawing.bars(beliefs, 0.6),
        "values": {"x": np.arange(4), "y": beliefs, "text": list(map(show, beliefs))},
    }
    return Frame(tables, {"Coupling between the causes": coupling}, _readout(coupling, beliefs))


def _readout(coupling: float, beliefs: Array) -> str:
    if coupling == 0:
        return "The causes are independent: learning h₂ would tell us nothing about h₁."
    on, off = beliefs[2:]
    numbers = f"The probability of h₁ is {show(on)} if h₂ is on, and {show(off)} if it is off."
    if abs(on - off) >= NOTABLE:
        return f"The causes {'compete' if coupling < 0 else 'support each other'}. {numbers}"
    if max(on, off) < NOTABLE:
        return f"The causes are coupled, but h₁ is all but ruled out either way. {numbers}"
    return f"The causes are coupled, but h₂ moves the probability of h₁ by less than {NOTABLE}."


def _panels() -> list[Panel]:
    joint = Panel(
        "Which causes are on?",
        "For the four states of the two causes, a narrow bar for the exact probability, in front"
        " of a wide bar for the product of the two marginal probabilities.",
        [marks.boxes("product", MUTED, opacity=0.4), marks.boxes("joint", BLUE)],
        Axis(-0.6, 3.6, "causes", dict(enumerate(["neither", "h₂ only", "h₁ only", "both"]))),
        Axis(0, 1.1, "probability", [0, 0.5, 1]),
        height=140,
        key={"exact": BLUE, "if independent": marks.faded(MUTED, 0.4)},
    )
    belief = Panel(
        "Belief in the first cause",
        "The probability that the first cause is on: beforehand, given what is known of the"
        " effect, and given also that the second cause is on, or off.",
        [marks.boxes("beliefs", GOLD), marks.labels("values", INK, dy=-8)],
        Axis(-0.6, 3.6, "what we know", dict(enumerate(BELIEFS))),
        Axis(0, 1.1, "probability", [0, 0.5, 1]),
        height=140,
        key={"h₁ is on": GOLD},
    )
    return [joint, belief]
