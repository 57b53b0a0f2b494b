"""One Gibbs chain in a Bayesian network, an update at a time."""

from functools import lru_cache
from math import prod

import numpy as np

from .. import bayesnet
from .._core import Array
from ..bayesnet import BayesNet, GibbsUpdate
from ..bayesnet.layout import layout
from ..palette import BLUE, GOLD, GRID, INK, MUTED, PAPER
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, drawing, marks, show

UPDATES = 90
RADIUS = 0.3  # of a node, in the units of the layout
CIRCLE = np.array([[np.cos(t), np.sin(t)] for t in np.linspace(0, 2 * np.pi, 28, endpoint=False)])
State = dict[str, int]
# For each case: the network, the query, the evidence, and where the other nodes start.
CASES: dict[str, tuple[BayesNet, str, State, State]] = {
    "sprinkler": (bayesnet.sprinkler(), "R", {"W": 1}, {"C": 1, "S": 0, "R": 1}),
    "burglary": (bayesnet.burglary(), "B", {"J": 1, "M": 1}, {"B": 0, "E": 0, "A": 1}),
    "exclusive or": (bayesnet.exclusive_or(), "A", {"X": 1}, {"A": 0, "B": 1}),
}


def gibbs_blanket(seed: int = 0) -> Demo:
    """The node being redrawn, its Markov blanket, its conditional, and the tally so far."""

    @lru_cache(len(CASES))
    def chain(network: str) -> tuple[list[str], list[State]]:
        """The node that each update redraws, and the state after it."""
        net, _, evidence, start = CASES[network]
        rng = np.random.default_rng(seed)
        s = {v: np.array([k]) for v, k in (start | evidence).items()}
        order, path = [[*start][t % len(start)] for t in range(UPDATES)], []
        for name in order:
            s |= GibbsUpdate(net, name)(s, rng)
            path.append({v: int(k[0]) for v, k in s.items()})
        return order, path

    def frame(network: str, update: int) -> Frame:
        net, query, evidence, _ = CASES[network]
        order, path = chain(network)
        name, s = order[update - 1], path[update - 1]
        p = GibbsUpdate(net, name).conditional(s)[1]
        exact = bayesnet.exact_posterior(net, query, evidence)[1]
        t = np.arange(1, update + 1)
        share = np.cumsum([state[query] for state in path[:update]]) / t
        tables: dict[str, Table] = {
            "exact": {"x": [0, UPDATES], "y": exact},
            "question": {"x": UPDATES, "y": exact, "text": f"P({query} | {', '.join(evidence)})"},
            "share": {"x": t, "y": share},
            "now": {"x": update, "y": share[-1]},
        }
        facts = {
            "Redrawn": name,
            "Its blanket": ", ".join(v for v in net.names if v in net.markov_blanket(name)),
            "P(true | blanket)": p,
            "Share so far": share[-1],
            "Exact": exact,
        }
        return Frame(tables | _graph(net, evidence, s, name), facts, _readout(net, s, name, p))

    controls = (
        Choice("network", "Network", list(CASES), "sprinkler"),
        Slider("update", "Update", range(1, UPDATES + 1), 1, film=True),
    )
    return Demo("gibbs-blanket", controls, frame, _panels(), pause=700)


def _graph(net: BayesNet, evidence: State, s: State, name: str) -> dict[str, Table]:
    places = {v: np.array(place) for v, place in layout(net).items()}
    middle = min(y for _, y in places.values()) / 2
    places = {v: place - [0, middle] for v, place in places.items()}

    def discs(names: list[str], radius: float) -> Table:
        return drawing.paths(places[v] + radius * CIRCLE for v in names)

    def arrow(parent: str, child: str) -> Array:
        way = places[child] - places[parent]
        gap = (RADIUS + 0.03) * way / np.linalg.norm(way)
        return drawing.arrow(places[parent] + gap, places[child] - gap, 0.025, 0.065)

    x, y = np.array([places[v] for v in net.names]).T
    blanket = [v for v in net.names if v in net.markov_blanket(name)]
    return {
        "blanket": discs(blanket, RADIUS + 0.12),
        "redrawn": discs([name], RADIUS + 0.12),
        "arrows": drawing.paths(arrow(u, v) for v in net.names for u in net.parents[v]),
        "rims": discs([*net.names], RADIUS + 0.015),
        "free": discs([v for v in net.names if v not in evidence], RADIUS),
        "observed": discs([*evidence], RADIUS),
        "names": {"x": x, "y": y, "text": [f"{v} = {s[v]}" for v in net.names]},
    }


def _readout(net: BayesNet, s: State, name: str, p: float) -> str:
    """The update as one would work it by hand: the node's own entry times its children's."""

    def product(value: int) -> str:
        tables = [name, *net.children(name)]
        terms = [float(np.exp(net.log_probability(s | {name: value}, [v]))) for v in tables]
        return f"{' × '.join(map(show, terms))} = {show(prod(terms))}"

    result = "It has no choice, and is" if p in (0, 1) else "The draw gives"
    return f"For {name} = 1: {product(1)}. For {name} = 0: {product(0)}. {result} {s[name]}."


def _panels() -> list[Panel]:
    graph = Panel(
        "The state of the chain",
        "The network, with each node's current value. The node that has just been redrawn has a"
        " blue ring, and the nodes of its Markov blanket have gold ones.",
        [
            marks.shapes("blanket", GOLD, opacity=0.6),
            marks.shapes("redrawn", BLUE),
            marks.shapes("arrows", MUTED),
            marks.shapes("rims", INK),
            marks.shapes("free", PAPER),
            marks.shapes("observed", GRID),
            marks.labels("names", INK),
        ],
        Axis(-1.9, 1.9),
        Axis(-1.5, 1.5),
        height=220,
        equal=True,
        key={"redrawn": BLUE, "its blanket": marks.faded(GOLD, 0.6), "observed": GRID},
    )
    tally = Panel(
        "How often the query is true",
        "The share of updates after which the query was true, against the number of updates,"
        " with a dashed line at the exact posterior probability.",
        [
            marks.line("exact", INK, strokeDash=[4, 3], strokeWidth=1.2),
            marks.labels("question", INK, align="right", dy=-9),
            marks.line("share", BLUE),
            marks.dots("now", BLUE),
        ],
        Axis(0, UPDATES, "update", range(0, UPDATES + 1, 30)),
        Axis(0, 1, "share so far", [0, 0.5, 1]),
        height=150,
        key={"this chain": BLUE, "exact": INK},
    )
    return [graph, tally]
