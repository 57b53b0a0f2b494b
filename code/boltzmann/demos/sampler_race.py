"""Three samplers race to one posterior as the evidence grows rare."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from .. import bayesnet
from .._core import Array
from ..palette import BLUE, GREEN, INK, MUTED, RED
from .kit import Axis, Choice, Demo, Frame, Panel, Slider, Table, marks, show

SAMPLES = [100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 30_000]
RATES = [1e-5, 1e-4, 1e-3, 1e-2, 1e-1]
# For each case: the query, the evidence, and false alarms as a multiple of the burglary rate.
CASES = {
    "an earthquake": ("A", {"E": 1}, 1),
    "the alarm": ("B", {"A": 1}, 1),
    "an alarm that is never false": ("B", {"A": 1}, 0),
}
SAMPLERS: dict[str, tuple[Callable[..., Any], str]] = {
    "Rejection": (bayesnet.rejection_samples, RED),
    "Weighting": (bayesnet.weighted_samples, BLUE),
    "Gibbs": (partial(bayesnet.gibbs_samples, max_burn_in=1024), GREEN),
}


class Track(NamedTuple):
    """One sampler's run.

    estimates: a row for each of SAMPLES, with the estimate and its standard error, or NaN.
    discarded: the samples that it drew beforehand, as burn-in.
    """

    estimates: Array
    discarded: int


def sampler_race(seed: int = 0) -> Demo:
    """Rejection, likelihood weighting and Gibbs sampling on the burglary network."""

    @lru_cache(32)
    def race(observed: str, rate: float) -> tuple[float, float, dict[str, Track]]:
        query, evidence, false_alarms = CASES[observed]
        net = bayesnet.burglary(rate, false_alarms * rate)
        tracks = {name: _track(name, net, query, evidence, seed) for name in SAMPLERS}
        exact = bayesnet.exact_posterior(net, query, evidence)[1]
        return exact, bayesnet.evidence_probability(net, evidence), tracks

    def frame(observed: str, rate: float, samples: int) -> Frame:
        exact, rarity, tracks = race(observed, rate)
        now = SAMPLES.index(samples)
        tables: dict[str, Table] = {"exact": {"x": [SAMPLES[0], SAMPLES[-1]], "y": exact}}
        for name, track in tracks.items():
            tables |= _tables(name, track.estimates[: now + 1])
        query, evidence, _ = CASES[observed]
        facts: dict[str, float | str] = {"P(evidence)": rarity, "Exact answer": exact}
        facts |= {name: _verdict(*track.estimates[now]) for name, track in tracks.items()}
        facts["Gibbs's burn-in, not counted"] = tracks["Gibbs"].discarded or "unfinished"
        opening = (
            f"We want P({query} | {next(iter(evidence))}). On average, rejection keeps"
            f" {show(rarity * samples)} of the {samples:,} samples."
        )
        errors = {name: round(track.estimates[now, 1], 3) for name, track in tracks.items()}
        return Frame(tables, facts, f"{opening} {_standing(errors)}")

    controls = (
        Choice("observed", "We observe", list(CASES), "the alarm"),
        Slider("rate", "Burglary rate", RATES, 1e-2, log=True),
        Slider("samples", "Samples", SAMPLES, SAMPLES[-1], film=True),
    )
    return Demo("sampler-race", controls, frame, list(map(_panel, SAMPLERS)), pause=400)


def _track(
    name: str, net: bayesnet.BayesNet, query: str, evidence: dict[str, int], seed: int
) -> Track:
    """Every sampler is judged on the first n samples of one run, for each n of SAMPLES."""
    estimates, discarded = np.full((len(SAMPLES), 2), np.nan), 0
    with suppress(ValueError):  # the chains do not mix, or no sample fits from here back
        run = SAMPLERS[name][0](net, query, evidence, SAMPLES[-1], seed)
        if name == "Gibbs":
            discarded = run.burn_in * run.values.shape[1]
        for i in reversed(range(len(SAMPLES))):
            estimate = run.estimate(SAMPLES[i])
            estimates[i] = estimate.probabilities[1], estimate.stderr[1]
    return Track(estimates, discarded)


def _tables(name: str, track: Array) -> dict[str, Table]:
    answered = np.flatnonzero(~np.isnan(track[:, 0]))
    n, (p, stderr) = np.take(SAMPLES, answered), track[answered].T
    low, high = np.clip([p - stderr, p + stderr], 0, 1)
    excuse = "the chains do not mix" if name == "Gibbs" else "no sample has survived"
    return {
        f"{name}_path": {"x": n, "y": p},
        f"{name}_band": {"x": n, "y": low, "y2": high},
        f"{name}_bar": {"x": n[-1:], "x2": n[-1:], "y": low[-1:], "y2": high[-1:]},
        f"{name}_now": {"x": n[-1:], "y": p[-1:]},
        f"{name}_excuse": {"x": 1700, "y": 0.85, "text": "" if len(p) else excuse},
    }


def _verdict(p: float, stderr: float) -> str:
    return "no answer" if np.isnan(p) else f"{p:.3f} ± {stderr:.3f}"


def _standing(errors: dict[str, float]) -> str:
    """Who leads, by the standard errors as printed. NaN stands for no answer."""
    useful = {name: error for name, error in errors.items() if error < 0.25}
    if not useful:
        return "No sampler can tell us much, and each says so."
    leaders = [name for name, error in useful.items() if error <= 1.5 * min(useful.values())]
    if len(leaders) == len(errors):
        return "All three have about the same standard error."
    return f"In the lead, by standard error: {' and '.join(leaders)}."


def _panel(name: str) -> Panel:
    colour = SAMPLERS[name][1]
    return Panel(
        name,
        f"{name}: the estimate against the number of samples, in a band of ± one standard error,"
        " with a dashed line at the exact answer.",
        [
            marks.area(f"{name}_band", colour, opacity=0.3),
            marks.line("exact", INK, strokeDash=[4, 3], strokeWidth=1.2),
            marks.line(f"{name}_path", colour),
            marks.segments(f"{name}_bar", colour, strokeWidth=2),
            marks.dots(f"{name}_now", colour),
            marks.labels(f"{name}_excuse", MUTED),
        ],
        Axis(SAMPLES[0], SAMPLES[-1], "samples", [100, 1000, 10_000], log=True),
        Axis(0, 1, "estimate", [0, 0.5, 1]),
        share=1 / 3,
        height=100,
        key={"± error": marks.faded(colour, 0.3), "exact": INK},
    )
