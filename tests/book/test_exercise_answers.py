"""The checks reject whole families of wrong answers, and accept right ones in other styles."""

import inspect
from functools import cache, partial

import matplotlib
import numpy as np
import pytest

from boltzmann import autocorrelation
from boltzmann.checks.verdicts import RIGHT, WRONG, Verdict, judge
from boltzmann.logistic import sigmoid
from books import ROOT
from booktools.exercises import audit, source

PARTS = {
    (name, function.name): (part, [argument.arg for argument in function.args.args])
    for name, exercise in source.read_all(ROOT).items()
    for part in exercise.parts
    for function in part.functions
}
# Training by the exact gradient draws nothing, and may begin anywhere.
FREE = {("learn_widths", "rng"), ("learn_widths", "start")}
# The right answer does not depend on these.
UNUSED = {
    ("burglar_given_rest", "j"),
    ("burglar_given_rest", "m"),
    ("hidden_on", "a"),
    ("sampled_gradient", "a"),
    ("visible_on", "b"),
}
ARGUMENTS = [
    (name, function, argument)
    for (name, function), (_, arguments) in PARTS.items()
    for argument in arguments
    if (function, argument) not in FREE | UNUSED
]
SAMPLERS = [(name, function) for name, function, argument in ARGUMENTS if argument == "rng"]


@cache
def solved(name):
    with matplotlib.rc_context():
        return audit.solved(name)


def verdict_on(name, function, answer):
    part, _ = PARTS[name, function]
    return judge(part.check, [answer if n == function else solved(name)[n] for n in part.names])


def with_argument(solution, argument, change):
    def answer(*arguments):
        given = inspect.signature(solution).bind(*arguments).arguments
        return solution(**given | {argument: change(given[argument])})

    return answer


@pytest.mark.parametrize(("name", "function", "argument"), [a for a in ARGUMENTS if a[2] != "rng"])
def test_an_answer_that_holds_an_argument_fixed_is_wrong(name, function, argument):
    first = {}
    answer = with_argument(solved(name)[function], argument, partial(first.setdefault, argument))
    assert verdict_on(name, function, answer).outcome == WRONG


@pytest.mark.parametrize(("name", "function"), SAMPLERS)
@pytest.mark.parametrize(("seed", "words"), [(0, "seeded inside"), (None, "not come from `rng`")])
def test_a_sampler_with_a_generator_of_its_own_is_told_so(name, function, seed, words):
    answer = with_argument(solved(name)[function], "rng", lambda rng: np.random.default_rng(seed))
    verdict = verdict_on(name, function, answer)
    assert verdict.outcome == WRONG and words in verdict.reason.splitlines()[0]


def derived(seed):
    return lambda rng: np.random.default_rng([seed, rng.integers(2**62)])


@pytest.mark.parametrize(("name", "function"), SAMPLERS)
def test_a_sampler_may_derive_its_generator_from_the_one_given(name, function):
    for change in lambda rng: rng.spawn(1)[0], derived(1), derived(2):
        answer = with_argument(solved(name)[function], "rng", change)
        assert verdict_on(name, function, answer) == Verdict(RIGHT)


def heat_bath(rise):
    return sigmoid(-rise)


def metropolis(rise):
    return np.exp(-rise)


def in_order(n, side, rng):
    return np.ndindex(side, side)


def by_colour(n, side, rng):
    return sorted(np.ndindex(side, side), key=lambda site: sum(site) % 2)


def at_random(n, side, rng):
    return rng.integers(side, size=(side**2, 2, n))


def at_random_together(n, side, rng):
    return rng.integers(side, size=(side**2, 2))


def spin_by_spin(sites, chance, z, T, rng):
    z, k, side = z.copy(), np.arange(len(z)), z.shape[1]
    for i, j in sites(len(z), side, rng):
        f = sum(z[k, (i + step) % side, j] + z[k, i, (j + step) % side] for step in (1, -1))
        z[k, i, j] *= np.where(rng.random(len(z)) < chance(2 * z[k, i, j] * f / T), -1, 1)
    return z


def swendsen_wang(z, T, rng):
    tied = {
        axis: (z == np.roll(z, 1, axis)) & (rng.random(z.shape) > np.exp(-2 / T)) for axis in (1, 2)
    }
    cluster, old = np.arange(z.size).reshape(z.shape), None
    while not np.array_equal(cluster, old):
        old = cluster
        for axis, bond in tied.items():
            for step, joined in (1, bond), (-1, np.roll(bond, -1, axis)):
                cluster = np.minimum(
                    cluster, np.where(joined, np.roll(cluster, step, axis), z.size)
                )
    return rng.choice([-1, 1], z.size)[cluster]


SWEEPS = {
    f"{sites.__name__}-{chance.__name__}": partial(spin_by_spin, sites, chance)
    for sites in (in_order, by_colour, at_random, at_random_together)
    for chance in (heat_bath, metropolis)
} | {"swendsen_wang": swendsen_wang}


@pytest.mark.parametrize("method", SWEEPS)
def test_any_valid_ising_sweep_is_right(method):
    for seed in range(2):
        answer = with_argument(SWEEPS[method], "rng", derived(seed))
        assert verdict_on("ising", "ising_sweep", answer) == Verdict(RIGHT)


def windowed_tau(series):
    """Sokal's rule: stop at the first lag that is five times the estimate so far."""
    f, tau, t = series - series.mean(axis=0), 1.0, 0
    while t < 5 * tau:
        t += 1
        tau += 2 * np.vdot(f[t:], f[:-t]) / np.vdot(f, f)
    return tau


def ridge_by_rows(s, r, rng):
    new, sd = [], (1 - r * r) ** 0.5
    for _, s_2 in s:
        s_1 = r * s_2 + sd * rng.standard_normal()
        new.append([s_1, r * s_1 + sd * rng.standard_normal()])
    return new


def units_by_doubling(seconds, rate):
    units = 0
    while 2 ** (units + 1) <= seconds * rate:
        units += 1
    return units


@pytest.mark.parametrize(
    ("name", "function", "answer"),
    [
        ("counting", "most_units", units_by_doubling),
        ("counting", "most_units", lambda s, r: np.log(s * r) // np.log(2)),
        ("counting", "most_units", lambda s, r: int((np.log10(s) + np.log10(r)) / np.log10(2))),
        ("freezing", "estimate_tau", windowed_tau),
        ("freezing", "estimate_tau", lambda f: autocorrelation.estimate_mean(f, axis=0)[2]),
        ("slow-gibbs", "ridge_sweep", ridge_by_rows),
    ],
)
def test_an_answer_in_another_style_is_right(name, function, answer):
    assert verdict_on(name, function, answer) == Verdict(RIGHT)
