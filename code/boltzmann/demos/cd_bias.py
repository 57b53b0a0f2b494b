"""The two errors of contrastive divergence, bias and noise, seen apart."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array
from .._core.inputs import as_table
from ..blockgibbs import transition_matrix
from ..distributions import total_variation
from ..enumeration import check_size, histogram, states
from ..learning import expected_cd_gradient, flatten
from ..likelihood import visible_distribution
from ..palette import BLUE, GREEN, GRID, INK, MUTED, PAPER, RED
from ..rbm import RBM
from .kit import Axis, Demo, Frame, Panel, Slider, Table, drawing, marks, percent

K = np.arange(1, 51)
STAGES = [0, 5, 10, 15, 20, 25, 30, 50, 100, 300]
MAX_UNITS = 10
REPEATS = 50  # estimates in the cloud
CHAINS = [16, 64, 256, 1024]
CURVES = ("error", "cosine", "largest", "bound")  # drawn as they are, whatever the chains
FLOOR = 1e-4  # the foot of the logarithmic axis
LEFT, RIGHT, LOW, HIGH = -0.5, 1.45, -0.4, 0.85  # the plane, with the exact gradient from 0 to 1


class Analysis(NamedTuple):
    """CD on one machine and data set, exactly. Gradients are flattened; row i is for k = K[i]."""

    exact: Array
    expected: Array
    tv: Array  # TV(p_k, p)
    variance: Array  # of the estimate from one chain, summed over its components
    s: Array  # the statistic −∇F of every state
    T: Array  # one sweep
    p0: Array  # the distribution of the data


def analyse(machine: RBM, data: Array) -> Analysis:
    """Follow the distribution of a chain that starts at a random row of the data."""
    T, p, p0 = transition_matrix(machine), visible_distribution(machine), histogram(data)
    s = np.array([flatten(machine.statistics(x)) for x in states(machine.M)])
    squares = np.array([((start - s) ** 2).sum(axis=1) for start in s[p0 > 0]])
    sums = [(pairs.sum(axis=0), (pairs * squares).sum()) for pairs in _pairs(T, p0)]
    pk, mean_square = map(np.array, zip(*sums, strict=True))
    expected = (p0 - pk) @ s
    variance = np.maximum(mean_square - (expected**2).sum(axis=1), 0)
    return Analysis((p0 - p) @ s, expected, total_variation(pk, p), variance, s, T, p0)


def _pairs(T: Array, p0: Array) -> Iterator[Array]:
    """For each k, the probability of each start and end of a chain: (starts, states)."""
    pairs = p0[p0 > 0, None] * T[p0 > 0]
    for _ in K:
        yield pairs
        pairs = pairs @ T


def cd_bias(machine: RBM | None = None, data: ArrayLike | None = None, seed: int = 0) -> Demo:
    """The exact gradient, the mean of CD-k, and a cloud of its estimates.

    By default, `stage` counts the updates of a random machine that CD-1 trains on four patterns.
    With your own small RBM and binary rows of data, it multiplies all the machine's parameters.
    """
    rng = np.random.default_rng(seed)
    own = machine is not None or data is not None
    machine_at, x, stages = _own(machine, data) if own else _in_training(rng)
    uniforms = rng.random((REPEATS, CHAINS[-1]))  # the same throughout, so the cloud glides

    @lru_cache(8)
    def study(stage: float) -> tuple[Analysis, dict[str, Array], float]:
        found = analyse(machine_at(stage), x)
        if np.linalg.norm(found.exact) < 1e-12:
            raise ValueError("the exact gradient is zero here, so it has no direction to compare")
        curves = _curves(found)
        return found, curves, _zoom(curves)

    @lru_cache(8)
    def draws(stage: float, k: int) -> tuple[Array, Array]:
        """In the plane: the mean, and the estimate from each chain, (REPEATS, CHAINS[-1], 2)."""
        found, _, zoom = study(stage)
        plane = zoom * _plane(found.exact, found.expected[k - 1])
        s = found.s @ plane
        estimates = (s[found.p0 > 0, None] - s).reshape(-1, 2)
        cumulative = next(islice(_pairs(found.T, found.p0), k - 1, None)).cumsum()
        picks = np.searchsorted(cumulative / cumulative[-1], uniforms)
        return found.expected[k - 1] @ plane, estimates[picks]

    def frame(stage: float, k: int, chains: int) -> Frame:
        (_, curves, zoom), (mean, single) = study(stage), draws(stage, k)
        noise = curves["noise"] / np.sqrt(chains)
        now = {name: float(curve[k - 1]) for name, curve in curves.items()}
        facts = {
            "Relative bias": now["error"],
            "Relative noise": noise[k - 1],
            "Cosine": now["cosine"],
        }
        tables = {
            **{name: {"x": K, "y": curves[name]} for name in CURVES},
            **_arrows(mean, single[:, :chains].mean(axis=1), zoom, k),
            "noise": {"x": K, "y": noise.round(3)},
            "errors_now": {"x": k, "y": list(facts.values()), "colour": [RED, BLUE, GREEN]},
            "bound_now": {"x": k, "y": now["largest"]},
        }
        return Frame(tables, facts, _readout(k, now["length"], *facts.values()))

    controls = (
        stages,
        Slider("k", "Sweeps k", [1, 2, 3, 5, 7, 10, 15, 25, 50], 1, log=True),
        Slider("chains", "Chains", CHAINS, 256, log=True),
    )
    return Demo("cd-bias", controls, frame, _panels(study(stages.default)[1]))


def _curves(found: Analysis) -> dict[str, Array]:
    """Against k. The error, the mean's length and one chain's noise are relative to |exact|."""
    norm, bias = np.linalg.norm, found.expected - found.exact
    unit, length = norm(found.exact), norm(found.expected, axis=1)
    return {  # cut off well above round-off, which is not worth showing
        "error": (norm(bias, axis=1) / unit).round(10),
        "length": length / unit,
        "noise": np.sqrt(found.variance) / unit,
        "cosine": (found.expected @ found.exact / (np.maximum(length, 1e-300) * unit)).round(10),
        "largest": np.maximum(np.abs(bias).max(axis=1), 1e-8),
        "bound": np.maximum(found.tv, 1e-8),
    }


def _zoom(curves: dict[str, Array]) -> float:
    """How long to draw the exact gradient: 1, or less where the mean of CD needs the room."""
    along = curves["length"] * curves["cosine"]
    across = curves["length"] * np.sqrt(np.maximum(1 - curves["cosine"] ** 2, 0))
    reach = 1.05 * np.max([along / RIGHT, along / LEFT, across / HIGH])
    return 1 / max(1, reach)


def _arrows(mean: Array, cloud: Array, zoom: float, k: int) -> dict[str, Table]:
    """The plane. A ray carries on from the mean, to show its direction however short it is."""
    x, y = (np.round(cloud * 200) / 200).T  # finer than a pixel, and far smaller on the page
    outside = int(((x < LEFT) | (x > RIGHT) | (y < LOW) | (y > HIGH)).sum())
    mean, length = mean.round(4), float(np.linalg.norm(mean))
    way = mean / length if length > 1e-4 else np.zeros(2)
    end = way * min(0.7, 0.9 * LEFT / min(way[0], -1e-9))

    def arrow(tip: ArrayLike, width: float, head: float) -> Table:
        thin = min(1, 5 * float(np.linalg.norm(tip)))  # or a short arrow would be all head
        return drawing.paths([drawing.arrow((0, 0), tip, thin * width, thin * head).round(4)])

    return {
        "frame": {"x": LEFT, "x2": RIGHT, "y": LOW, "y2": HIGH},
        "cloud": {"x": x, "y": y},
        "lost": {"x": RIGHT, "y": HIGH, "text": f"{outside} off the scale" if outside else ""},
        "exact": arrow((zoom, 0), 0.08, 0.04),
        "mean": arrow(mean, 0.018, 0.03),
        "ray": {"x": 0, "y": 0, "x2": round(end[0], 3), "y2": round(end[1], 3)},
        "gap": {"x": mean[0], "y": mean[1], "x2": zoom, "y2": 0},
        "names": {
            "x": 0.15,
            "y": [-0.16, -0.28],
            "text": ["exact gradient", f"mean of CD-{k}, and its direction"],
            "colour": [INK, BLUE],
        },
    }


def _in_training(rng: np.random.Generator) -> tuple[Callable[[Any], RBM], Array, Slider]:
    x = states(8)[rng.choice(2**8, size=4, replace=False)]
    history = [RBM.random(8, 4, rng, scale=1)]
    for _ in range(STAGES[-1]):  # by the mean update, so that one stage leads smoothly to the next
        history.append(history[-1].moved(expected_cd_gradient(history[-1], x, k=1)))
    return history.__getitem__, x, Slider("stage", "Training updates", STAGES, 20)


def _own(machine: RBM | None, data: ArrayLike | None) -> tuple[Callable[[Any], RBM], Array, Slider]:
    if machine is None or data is None:
        raise ValueError("give both a machine and its data, or neither: a gradient needs the two")
    if not isinstance(machine, RBM):
        raise ValueError(f"machine must be a binary RBM, not {type(machine).__name__}")
    check_size(machine.M, MAX_UNITS, "compare expected_cd_gradient with exact_gradient")
    scales = Slider("stage", "Weights, × yours", np.linspace(0.25, 2, 8), 1)
    return machine.tempered, as_table(data, machine.M, "data", "binary"), scales


def _plane(exact: Array, expected: Array) -> Array:
    """Two columns that project on the plane of the two vectors, with `exact` going to (1, 0)."""
    aside = expected - exact * (expected @ exact) / (exact @ exact)
    if np.linalg.norm(aside) < 1e-10:  # they are parallel, so any plane through them will do
        aside = np.eye(len(exact))[np.abs(exact).argmin()]
        aside = aside - exact * (aside @ exact) / (exact @ exact)
    unit = np.c_[exact / np.linalg.norm(exact), aside / np.linalg.norm(aside)]
    return unit / np.linalg.norm(exact)


def _readout(k: int, length: float, bias: float, noise: float, cosine: float) -> str:
    if bias < 0.01:
        mean = f"On average CD-{k} is the exact gradient, to within 1%."
    elif length < 0.2:
        mean = f"On average CD-{k} barely moves: its length is {percent(length)} of the gradient's."
    else:
        angle = np.degrees(np.arccos(np.clip(cosine, -1, 1)))
        mean = (
            f"On average CD-{k} misses by {bias:,.0%} of the gradient, and points {angle:.0f}° off."
        )
    if np.isclose(bias, noise, rtol=0.1, atol=1e-6):
        return f"{mean} Bias and noise are about the same size."
    if bias > noise:
        return f"{mean} Bias is the larger error, and it takes more sweeps to reduce it."
    return f"{mean} Noise is the larger error, and it takes more chains to reduce it."


def _panels(curves: dict[str, Array]) -> list[Panel]:
    """`curves` are those of the first frame, for which the scale of the errors must have room."""
    tallest = max(curves["error"].max(), curves["noise"].max() / np.sqrt(CHAINS[0]), 5)
    powers = 10.0 ** np.arange(np.ceil(np.log10(tallest / 5)) + 1)
    foot = -0.3 if curves["cosine"].min() > -0.3 else -1.1
    ticks = [0, 0.5, 1, 2, 5] if len(powers) == 1 else [-1, 0, *powers]
    plane = Panel(
        "Where the update points",
        "Two arrows from one point: a broad one for the exact gradient, and a thin one for the mean"
        " of CD-k. Single estimates form a cloud around the ring at the tip of the second.",
        [
            marks.boxes("frame", GRID, filled=False, strokeWidth=1),
            marks.shapes("exact", MUTED, opacity=0.45),
            marks.segments("ray", BLUE, strokeWidth=1.2, strokeDash=[2, 3]),
            marks.segments("gap", RED, strokeWidth=2, strokeDash=[5, 3]),
            marks.dots("cloud", BLUE, size=26, opacity=0.6),
            marks.line("mean", PAPER, strokeWidth=2),
            marks.shapes("mean", BLUE),
            marks.dots("gap", INK, filled=False, size=110, strokeWidth=1.5),
            marks.labels("names", None, align="left"),
            marks.labels("lost", MUTED, align="right", dx=-16, dy=22),
        ],
        Axis(LEFT, RIGHT),
        Axis(LOW, HIGH),
        height=200,
        equal=True,
        key={f"{REPEATS} estimates": marks.faded(BLUE, 0.6), "bias": RED},
    )
    errors = Panel(
        "Error and aim",
        "Against k: the relative bias falls towards zero and the cosine rises towards one,"
        " while the noise does not fall.",
        [
            *marks.curve("cosine", GREEN),
            *marks.curve("noise", BLUE, every=2, strokeDash=[5, 3]),
            *marks.curve("error", RED),
            marks.dots("errors_now", None, size=90, stroke=PAPER),
        ],
        Axis(1, K[-1], "sweeps k", [1, 2, 5, 10, 20, 50], log=True),
        Axis(foot, 5 * powers[-1], "relative size; cosine", ticks, knee=0.5),
        height=168,
        key={"bias": RED, "noise": BLUE, "cosine": GREEN, **marks.OFF_SCALE},
    )
    bound = Panel(
        "The bound",
        "Against k, on a logarithmic scale: the largest component of the bias stays below the"
        " total variation between the chain and the model, and falls with it.",
        [
            *marks.curve("bound", MUTED, every=5, strokeWidth=5, opacity=0.7),
            *marks.curve("largest", RED, every=5, strokeWidth=1.5),
            marks.dots("bound_now", RED, size=90, stroke=PAPER),
        ],
        Axis(0, K[-1], "sweeps k", [1, 10, 20, 30, 40, 50]),
        Axis(FLOOR, 1, "size", {1e-4: "10⁻⁴", 1e-2: "10⁻²", 1: "1"}, log=True),
        share=1,
        height=80,
        key={"‖bias‖∞": RED, "TV(pₖ, p∞)": marks.faded(MUTED, 0.7), **marks.OFF_SCALE},
    )
    return [plane, errors, bound]
