"""How fast a Gibbs chain forgets its start, and how strong couplings stop it."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import kernels, markov
from .._core import Array
from ..blockgibbs import transition_matrix
from ..distributions import boltzmann_distribution, total_variation
from ..enumeration import check_size, state_index, states
from ..likelihood import visible_distribution
from ..palette import BLUE, GOLD, GRID, MUTED, PAPER, RED
from ..rbm import RBM
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, drawing, marks, percent, show

SWEEPS = 60
MAX_UNITS = 10
MAX_BARS = 32  # a larger machine has bars for its likeliest states only
FLOOR = 1e-3  # the foot of the logarithmic axis
TOPS = (0.004, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4)  # for the scale of the bars
STARTS = ("all off", "half on", "all on")
BARS_HEIGHT, CELL_HEIGHT = 105, 7  # in pixels; under its bar, a state has a cell for each unit


class Chain(NamedTuple):
    """A transition matrix with its π, its λ₂, and the τ of its slowest unit."""

    T: Array
    pi: Array
    rate: float
    tau: float


def magnet() -> RBM:
    """Four visible and four hidden units that like to agree, and slightly prefer to be on."""
    return RBM(np.ones((4, 4)), np.full(4, -1.95), np.full(4, -2.0))


def chain(machine: Any, coupling: float) -> Chain:
    """The Gibbs chain of the machine whose energy is multiplied by `coupling`."""
    x = states(_units(machine))
    if hasattr(machine, "tempered"):
        scaled = machine.tempered(coupling)
        T, pi = transition_matrix(scaled), visible_distribution(scaled)
        # The chain of the hidden layer has the same λ₂, and may have far fewer states.
        smaller = transition_matrix(scaled.transposed()) if machine.N < machine.M else T
    else:
        energy = coupling * machine.energy(x)
        T, pi = kernels.fixed_order(energy), boltzmann_distribution(energy)
        smaller = T
    moving = x[:, (pi @ x > 1e-12) & (pi @ x < 1 - 1e-12)]
    rate = round(markov.second_eigenvalue(smaller), 14)
    if moving.size and rate > 1 - 1e-11:  # frozen for longer than floating point can measure
        return Chain(T, pi, rate, np.inf)
    T = np.where(T < 1e-30, 0, T)  # steps too rare to matter, whose products would underflow
    return Chain(T, pi, rate, _longest_time(T, pi, moving) if moving.size else 1.0)


def _longest_time(T: Array, pi: Array, f: Array) -> float:
    """The largest `markov.exact_autocorrelation_time` of the columns of f, by a single solve."""
    f = f - pi @ f
    sums = np.linalg.solve(np.eye(len(T)) - T + pi, f)
    return float((2 * pi @ (f * sums) / (pi @ f**2) - 1).max())


def gibbs_mixing(machine: Any = None, seed: int = 0) -> Demo:
    """One Gibbs chain, the exact distribution of all such chains, and its distance from π.

    machine: an RBM, sampled by block Gibbs, or a general machine, swept in a fixed order. The
        coupling strength multiplies its weights and biases. The default is `magnet()`.
    """
    if machine is None:
        strength = Slider("coupling", "Coupling strength", np.linspace(0.5, 3, 11), 1.5)
    else:
        strength = Slider("coupling", "Coupling, × yours", np.linspace(0.2, 2, 10), 1)
    model = magnet() if machine is None else machine
    units = _units(model)
    x, t = states(units), np.arange(SWEEPS + 1)
    first = state_index(np.arange(units) < np.c_[[0, units // 2, units]])
    luck: Any = np.random.SeedSequence(seed).entropy
    solve = lru_cache(8)(lambda coupling: chain(model, coupling))
    usual = solve(strength.default).pi
    shown = np.sort(np.argsort(-usual, kind="stable")[:MAX_BARS])
    shown = shown[np.argsort(x[shown].sum(axis=1), kind="stable")]  # from fewest units on to most
    top = next((top for top in TOPS if top > 2 * usual.max()), 1.0)
    spelling = _spelling(x[shown], top)

    @lru_cache(32)
    def run(coupling: float, start: str) -> tuple[dict[str, Table], Array, Array]:
        T, pi, rate, _ = solve(coupling)
        begin = int(first[STARTS.index(start)])
        p = markov.evolve(T, begin, SWEEPS)
        tv = total_variation(p, pi)
        # Fresh luck for each setting: one freak draw would otherwise hop at every coupling.
        rng = np.random.default_rng([luck, begin, round(1000 * coupling)])
        sweep, unit = np.nonzero(x[markov.simulate(T, begin, SWEEPS, rng)])
        tables = {
            "lit": {"x": sweep - 0.45, "x2": sweep + 0.45, "y": unit + 0.55, "y2": unit + 1.45},
            "target": drawing.bars(pi[shown], 0.88),
            "distance": {"x": t, "y": np.maximum(tv, 1e-12)},
            "rate": {"x": t, "y": np.maximum(rate**t, 1e-12)},
        }
        return tables | spelling | _memory(solve(coupling)), p[:, shown], tv

    def frame(coupling: float, start: str, sweeps: int) -> Frame:
        tables, p, tv = run(coupling, start)
        _, pi, rate, tau = solve(coupling)
        strip = {"y": 0.5, "y2": units + 0.5}
        now = {
            "chains": drawing.bars(p[sweeps].round(4 if top > 0.02 else 6), 0.44),
            "strip": {"x": -0.5, "x2": SWEEPS + 0.5, **strip},
            "future": {"x": sweeps + 0.5, "x2": SWEEPS + 0.5, **strip},
            "cursor": {"x": sweeps - 0.5, "x2": sweeps + 0.5, **strip},
            "now": {"x": sweeps, "y": tables["distance"]["y"][sweeps]},
        }
        facts = {
            "λ₂": rate,
            "Autocorrelation time τ": tau,
            "TV": round(float(tv[sweeps]), 3) if tv[sweeps] >= FLOOR else f"< {FLOOR}",
        }
        if rest := len(x) - len(shown):
            here, wanted = (percent(1 - shares.sum()) for shares in (p[sweeps], pi[shown]))
            facts[f"In the other {rest} states"] = f"{here} now, {wanted} under π"
        return Frame(tables | now, facts, _readout(rate, tau, sweeps, tv[sweeps]))

    controls = (
        strength,
        Choice("start", "Start with the units", STARTS, STARTS[0]),
        Slider("sweeps", "Sweeps", range(SWEEPS + 1), 15, film=True),
    )
    return Demo("gibbs-mixing", controls, frame, _panels(units, len(shown), top))


def _units(machine: Any) -> int:
    """How many units the chain's state has."""
    if not (hasattr(machine, "tempered") or hasattr(machine, "sweep")):
        kind = type(machine).__name__
        raise ValueError(f"machine must be a binary RBM or a BoltzmannMachine, not {kind}")
    units = machine.M + machine.N if hasattr(machine, "sweep") else machine.M
    check_size(units, MAX_UNITS, "sample with run_chains and measure autocorrelation_time")
    return units


def _spelling(x: Array, top: float) -> dict[str, Table]:
    """Each state as a column of cells under its bar, as in the strip of the single chain."""
    row = top * CELL_HEIGHT / BARS_HEIGHT

    def cells(state: Array, unit: Array) -> Table:
        y = -row * (unit + 0.5)
        return {"x": state - 0.3, "x2": state + 0.3, "y": y, "y2": y - 0.85 * row}

    return {"on": cells(*np.nonzero(x)), "off": cells(*np.nonzero(1 - x))}


def _memory(solved: Chain) -> dict[str, Table]:
    """A bracket as long as τ along the foot of the distance panel."""
    beyond = solved.tau > SWEEPS
    end, level = min(solved.tau, SWEEPS), 2.8 * FLOOR
    text = f"τ = {show(solved.tau)}{' →' * beyond}"
    return {
        "tau": {"x": 0, "x2": end, "y": level, "y2": level},
        "tau_text": {"x": max(min(end / 2, SWEEPS - 10), 7), "y": level, "text": text},
    }


def _readout(rate: float, tau: float, sweeps: int, tv: float) -> str:
    slowest = (1 + rate) / max(1 - rate, 1e-16)  # the τ of the slowest mode, which no unit may show
    if tau == np.inf:
        pace = "The chain gets stuck for longer than we can measure."
    elif tau < SWEEPS and slowest > 5 * max(tau, 3):
        pace = "The chain can get stuck for far longer than τ suggests, as λ₂ shows."
    elif tau < 3:
        pace = "The chain moves freely and soon forgets where it began."
    elif tau < SWEEPS:
        pace = f"The chain lingers, then hops: one independent sample in about {tau:.0f} sweeps."
    else:
        pace = f"The chain gets stuck: one independent sample takes {show(tau)} sweeps."
    when = "At the start" if sweeps == 0 else f"After {sweeps} sweep{'s' * (sweeps > 1)}"
    return f"{pace} {when}, {percent(tv)} of the probability is in the wrong place."


def _panels(units: int, bars: int, top: float) -> list[Panel]:
    depth = CELL_HEIGHT * (units + 0.5)
    which = "state, from all off to all on"
    if bars < 2**units:
        which = f"the {bars} likeliest of the {2**units:,} states"
    one = Panel(
        "One chain",
        "A strip with a column for each sweep and a row for each unit, lit where the unit is on."
        " With strong coupling the units keep the same values for many sweeps at a time.",
        [
            marks.boxes("strip", GRID, opacity=0.7),
            marks.boxes("lit", GOLD, cornerRadius=1),
            marks.boxes("future", PAPER, opacity=0.72),
            marks.boxes("cursor", BLUE, filled=False, strokeWidth=2),
        ],
        Axis(-0.5, SWEEPS + 0.5, "sweep", range(0, SWEEPS + 1, 10)),
        Axis(units + 0.5, 0.5, "unit", sorted({1, units})),
        share=1,
        height=min(11 * units, 72),
        key={"unit on": GOLD, "unit off": GRID},
    )
    many = Panel(
        "All possible chains",
        "For each state, a narrow bar for the exact probability that the chain is there now,"
        " in front of a wide bar for its probability under the target.",
        [
            *marks.capped("target", MUTED, opacity=0.45),
            *marks.capped("chains", BLUE),
            marks.boxes("off", GRID),
            marks.boxes("on", GOLD),
        ],
        Axis(-0.7, bars - 0.3, which, ticks=[]),
        Axis(-top * depth / BARS_HEIGHT, top, "probability", [0, top / 2, top]),
        height=round(BARS_HEIGHT + depth),
        key={"now": BLUE, "target π": marks.faded(MUTED, 0.45)}
        | (marks.OFF_SCALE if top < 1 else {}),
    )
    distance = Panel(
        "Distance from π",
        "Total variation from the target against sweeps, on a logarithmic scale. It falls"
        " parallel to a dashed line, the powers of the second eigenvalue.",
        [
            marks.segments("tau", MUTED, strokeWidth=4, opacity=0.7),
            *marks.curve("rate", RED, every=10, strokeDash=[5, 3], strokeWidth=1.5),
            *marks.curve("distance", BLUE, every=5),
            marks.labels("tau_text", MUTED, dy=-10),
            marks.dots("now", BLUE, size=90, stroke=PAPER),
        ],
        Axis(0, SWEEPS, "sweeps t", range(0, SWEEPS + 1, 10)),
        Axis(FLOOR, 1, "total variation", [0.001, 0.01, 0.1, 1], log=True),
        height=136,
        key={"TV": BLUE, "λ₂ᵗ": RED, **marks.OFF_SCALE},
    )
    return [one, many, distance]
