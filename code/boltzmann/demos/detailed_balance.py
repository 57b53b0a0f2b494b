"""Stationary, reversible, convergent: three different things."""

from collections.abc import Callable, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from .. import kernels, markov
from .._core import Array, as_floats
from .._core.inputs import as_probabilities
from ..palette import BLUE, GRID, MUTED, RED
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, drawing, marks

Kernel = Callable[[Array], Array]  # from the energies of the target to a transition matrix

STEPS = 30
MAX_STATES = 6
RADIUS = 0.2  # of a state's circle; their centres lie between −1 and 1
SQUARE = [0, 1, 3, 2]  # 00, 01, 11, 10: the states of two units, in clockwise order
CLOCKWISE = np.roll(np.eye(4), 1, axis=1)
# Choose a unit, and propose to have it off three times as often as to have it on.
LOPSIDED = kernels.random_scan(np.log(3) * np.array([0, 1, 1, 2]))[np.ix_(SQUARE, SQUARE)]


def rotating(energy: Array) -> Array:
    """Stay or step clockwise, at rates that send the same flow along every edge."""
    leave = np.exp(energy - energy.max()) / 2
    return np.diag(1 - leave) + leave[:, None] * CLOCKWISE


def _on_square(gibbs: Kernel) -> Kernel:
    """A Gibbs kernel with its states in clockwise order. The reordering is its own inverse."""
    return lambda energy: gibbs(energy[SQUARE])[np.ix_(SQUARE, SQUARE)]


KERNELS: dict[str, Kernel] = {
    "Metropolis": lambda E: kernels.metropolis_hastings(E, (CLOCKWISE + CLOCKWISE.T) / 2),
    "asymmetric, with Hastings": lambda E: kernels.metropolis_hastings(E, LOPSIDED),
    "asymmetric, without": lambda E: kernels.metropolis_hastings(E, LOPSIDED, hastings=False),
    "random-scan Gibbs": _on_square(kernels.random_scan),
    "fixed-order Gibbs": _on_square(kernels.fixed_order),
    "rotating": rotating,
}


def detailed_balance(
    T: ArrayLike | None = None, target: ArrayLike | None = None, names: Sequence[str] | None = None
) -> Demo:
    """The flows of probability between a few states, and what they say about a kernel.

    T: your own transition matrix, shown as it is and as a Metropolis–Hastings proposal.
    target: the distribution that T is meant to keep; by default, its stationary one.
    names: a short name for each of its states.
    """
    if T is not None:
        options, base, labels = _own(T, target, names)
        heavy, default = len(base) - 1, 1
    elif target is None and names is None:
        options, base, labels = KERNELS, np.ones(4), ["00", "01", "11", "10"]
        heavy, default = 2, 3
    else:
        raise ValueError("target and names describe your own kernel: give its matrix T as well")
    n = len(base)
    angle = np.pi / 2 - 2 * np.pi * (np.arange(n) - (n % 2 == 0) / 2) / n
    points = np.c_[np.cos(angle), np.sin(angle)]
    points /= np.abs(points).max()
    history = np.arange(STEPS + 1)

    def frame(kernel: str, weight: float) -> Frame:
        pi = base * np.where(np.arange(n) == heavy, weight, 1)
        pi /= pi.sum()
        with np.errstate(divide="ignore"):
            matrix = options[kernel](-np.log(pi))
        flow = markov.flows(matrix, pi)
        current = np.where(np.isclose(flow, flow.T, rtol=1e-9, atol=0), 0, flow - flow.T)
        facts = {
            "Stationary?": markov.is_stationary(matrix, pi),
            "Reversible?": markov.is_reversible(matrix, pi),
        }
        settles = markov.converges(matrix)
        facts["Converges to π?"] = settles and facts["Stationary?"]
        x, y = points.T
        change = pi @ matrix - pi
        tables = {
            "states": {"x": x, "y": y, "text": labels},
            "mass": _beside(points, [f"π = {p:.2f}" for p in pi]),
            "change": _beside(points, [_change(value) for value in change]),
            **_arrows("flow", flow, points, gap=0.035),
            **_arrows("net", current, points, gap=None),
            "none": {"x": 0, "y": 0, "text": "none" if facts["Reversible?"] else ""},
            "path": {"x": history, "y": markov.evolve(matrix, 0, STEPS)[:, heavy]},
            "level": {"x": STEPS, "x2": 0, "y": pi[heavy], "y2": pi[heavy], "text": "target"},
        }
        return Frame(tables, facts, _readout(facts["Stationary?"], facts["Reversible?"], settles))

    first = "fixed-order Gibbs" if T is None else next(iter(options))
    weights = [0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8]
    controls = (
        Choice("kernel", "Kernel", list(options), first),
        Slider("weight", f"Target π: weight of state {labels[heavy]}", weights, default),
    )
    return Demo("detailed-balance", controls, frame, _panels(labels, labels[heavy]))


def _own(
    T: ArrayLike, target: ArrayLike | None, names: Sequence[str] | None
) -> tuple[dict[str, Kernel], Array, list[str]]:
    """The kernels, target and state names for a reader's matrix."""
    Q = markov.as_kernel(T)
    if not 2 <= len(Q) <= MAX_STATES:
        raise ValueError(
            f"the graph has room for 2 to {MAX_STATES} states, not {len(Q)}. "
            "For a larger T, use markov.is_stationary, is_reversible and converges."
        )
    if target is None:
        try:
            target = markov.stationary_distribution(Q)
        except ValueError as error:
            raise ValueError(f"{error}. Choose one, and give it as target.") from error
    target = as_floats(target, "target")
    if target.shape != (len(Q),):
        raise ValueError(f"target must have shape ({len(Q)},) to fit T, not {target.shape}")
    labels = [str(name) for name in (range(len(Q)) if names is None else names)]
    if len(labels) != len(Q):
        raise ValueError(f"names must name all {len(Q)} states, but has {len(labels)}")
    options: dict[str, Kernel] = {
        "yours": lambda E: Q,
        "as a proposal, with Hastings": lambda E: kernels.metropolis_hastings(E, Q),
        "as a proposal, without": lambda E: kernels.metropolis_hastings(E, Q, hastings=False),
    }
    return options, as_probabilities(target, "target"), labels


def _arrows(name: str, flow: Array, points: Array, gap: float | None) -> dict[str, Table]:
    """An arrow for each positive flow, as wide as the flow is large, and its value as text.

    `gap` sets it to the left of the line between the states, to leave room for the flow back.
    """
    outlines, places, texts = [], [np.empty((0, 2))], []
    for i, j in permutations(range(len(flow)), 2):
        if flow[i, j] <= 0:
            continue
        chord = points[j] - points[i]
        along = chord / np.linalg.norm(chord)
        left, width = np.array([-along[1], along[0]]), 0.01 + 0.7 * min(flow[i, j], 0.25)
        shift = 0 if gap is None else gap + width / 2
        start, end = points[i] + 1.2 * RADIUS * along, points[j] - 1.2 * RADIUS * along
        outlines.append(drawing.arrow(start + shift * left, end + shift * left, width, 0.04))
        across = (j - i) % len(flow) not in (1, len(flow) - 1)
        clear = shift + width / 2 + 0.1 + 0.14 * abs(left[0])  # text is wider than it is tall
        middle = 0.6 if len(flow) == 3 else 0.5  # inside a triangle, the three middles would touch
        part, aside = (0.3, shift + width / 2 + 0.18) if across else (middle, clear)
        places.append(points[i] + part * chord + aside * left)
        value = float(f"{flow[i, j]:.9g}")  # so that round-off cannot make equal flows read apart
        texts.append(f"{value:.3f}" if value >= 5e-4 else f"{value:.0e}")
    if len(flow) > 4 and len(texts) > 2 * len(flow):  # too crowded to read: the widths must do
        places, texts = places[:1], []
    x, y = np.vstack(places).T
    return {name: drawing.paths(outlines), f"{name}_text": {"x": x, "y": y, "text": texts}}


def _beside(points: Array, texts: list[str]) -> Table:
    """A text outside each state: above or below it, or beside those at the sides of the ring."""
    x, y = points.T
    side = (np.abs(y) < 0.4) & (len(points) > 2)
    x = x + side * np.sign(x) * (RADIUS + 0.38)
    return {"x": x, "y": y + ~side * np.where(y > -0.4, 1, -1) * (RADIUS + 0.12), "text": texts}


def _change(value: float) -> str:
    if abs(value) < 1e-12:
        return "in = out"
    return f"{'gains' if value > 0 else 'loses'} {abs(value):.2g}"


def _readout(stationary: bool, reversible: bool, settles: bool) -> str:
    if reversible:
        flows = "Every flow is matched by the flow back, so no state gains or loses."
    elif stationary:
        flows = "Probability circulates, yet each state gets back as much as it sends."
    else:
        flows = "Some states gain at the expense of others, so one step spoils π."
    if not settles:
        return f"{flows} But the chain never forgets its start: it is periodic, or split in parts."
    if stationary:
        return f"{flows} From any start, the chain settles at π."
    return f"{flows} The chain settles, but at the wrong distribution."


def _panels(names: list[str], heavy: str) -> list[Panel]:
    size = 13 if max(map(len, names)) < 4 else 10

    def graph(title: str, alt: str, name: str, colour: str, note: str) -> Panel:
        layers = [
            marks.shapes(name, colour),
            marks.dots("states", GRID, size=1100, stroke=MUTED, strokeWidth=1),
            marks.labels("states", fontWeight="bold", fontSize=size, strokeOpacity=0),
            marks.labels(f"{name}_text", fontSize=11),
            marks.labels(note, MUTED),
            *([marks.labels("none", MUTED, fontSize=14)] if name == "net" else []),
        ]
        return Panel(title, alt, layers, Axis(-1.8, 1.8), Axis(-1.42, 1.42), height=256, equal=True)

    flows = graph(
        "Flow each way, π(i) T(i → j)",
        "The states on a ring, joined by a pair of arrows that are as wide as the probability"
        " which flows each way in one step.",
        "flow", BLUE, "mass",
    )  # fmt: skip
    current = graph(
        "Net current: flow minus flow back",
        "The same states, with one arrow wherever the two flows differ. Beside each state is"
        " what it gains or loses in one step.",
        "net", RED, "change",
    )  # fmt: skip
    settling = Panel(
        f"The chance of being in {heavy}, starting from {names[0]}",
        f"The probability of being in state {heavy} against the number of steps, beside a dashed"
        " line at its probability under the target.",
        [
            marks.segments("level", MUTED, strokeDash=[4, 3]),
            marks.line("path", BLUE, strokeWidth=1.2),
            marks.dots("path", BLUE, size=22),
            marks.labels("level", MUTED, align="right", dy=-10, fontSize=11),
        ],
        Axis(0, STEPS, "steps"),
        Axis(0, 1, "probability", [0, 0.5, 1]),
        share=1,
        height=64,
    )
    return [flows, current, settling]
