"""Seeded problems with a known truth, built to fool an error bar. Each family takes a generator."""

from itertools import combinations, product

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, gammaln, logit, logsumexp, softmax
from scipy.stats import binom

from boltzmann.bayesnet import BayesNet, binary_table
from boltzmann.rbm import RBM


def case(families, seed):
    """The families take turns."""
    return families[seed % len(families)](np.random.default_rng(seed))


def judged(errors_and_bars):
    """How many bars each answer is off, and the share of cases that got no answer."""
    error, bar = np.transpose(errors_and_bars)
    return np.abs(error) / bar, np.mean(bar == np.inf)


def between(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


# Series, (steps, chains), whose true mean is 0.


def forgetful(rng, shape, tau):
    """A stationary autoregression of variance 1."""
    r, noise = (tau - 1) / (tau + 1), rng.normal(size=shape)
    noise[1:] *= np.sqrt(1 - r**2)
    return lfilter([1], [1, -r], noise, axis=0)


def switching(rng, shape, switches):
    """±1, changing about so often in each chain."""
    flips = rng.random(shape) < switches / shape[0]
    return (-1.0) ** (flips.cumsum(axis=0) + rng.integers(2, size=shape[1]))


def frozen_chains(rng):
    chains = rng.integers(2, 13)
    side = np.where(np.arange(chains) < rng.integers(1, chains), 1, -1)
    return forgetful(rng, (10_000, chains), between(rng, 1, 4)) + between(rng, 0.04, 1) * side


def few_switches(rng):
    shape = 10_000, rng.choice([1, 1, 2, 4])
    slow = between(rng, 0.03, 0.5) * switching(rng, shape, between(rng, 8, 60))
    return forgetful(rng, shape, between(rng, 1, 4)) + slow


def two_time_scales(rng):
    shape = 20_000, rng.choice([1, 4])
    return rng.normal(size=shape) + between(rng, 0.03, 1) * forgetful(rng, shape, 1000)


def rare_events(rng):
    length, p = rng.integers(1, 20), between(rng, 2, 30) / 2000
    return np.repeat(rng.random((2000, 1)) < p, length, axis=0) - p


def heavy_tail(rng):
    """Like importance weights."""
    s = rng.uniform(1, 3.5)
    return np.exp(s * forgetful(rng, (4000, 1), 2) - s**2 / 2) - 1


def burn_in_kept(rng):
    tau, steps = between(rng, 2, 10), np.arange(1000)[:, None]
    start = between(rng, 2, 30) * ((tau - 1) / (tau + 1)) ** steps
    return forgetful(rng, (1000, 200), tau) + start


def shared_random_numbers(rng):
    return forgetful(rng, (4000, 1), 5) + 0.1 * rng.normal(size=(4000, rng.integers(4, 64)))


def barely_long_enough(rng):
    tau = between(rng, 5, 100)
    return forgetful(rng, (int(tau * between(rng, 15, 100)), 1), tau)


def easy_series(rng):
    """With the true standard error of its mean."""
    shape, tau = (8000, rng.choice([1, 2, 4, 16])), between(rng, 0.5, 20)
    f = (
        forgetful(rng, shape, tau)
        if rng.random() < 0.5
        else switching(rng, shape, 8000 / (tau + 1))
    )
    return f, np.sqrt(tau / f.size)


SERIES = [
    frozen_chains,
    few_switches,
    two_time_scales,
    rare_events,
    heavy_tail,
    burn_in_kept,
    shared_random_numbers,
    barely_long_enough,
]


# Machines, with data and log Z.


def summed(W, a, b, copies=1):
    """The machine with so many copies of each hidden unit, and its log Z, from their counts."""
    k = np.array([*product(range(copies + 1), repeat=len(b))])
    ways = (gammaln(copies + 1) - gammaln(k + 1) - gammaln(copies - k + 1)).sum(axis=1)
    log_z = logsumexp(ways + k @ b + np.logaddexp(0, a + k @ W.T).sum(axis=1))
    return RBM(np.repeat(W, copies, axis=1), a, np.repeat(b, copies)), log_z


def rows(rng, p):
    return rng.random((200, p.shape[-1])) < p


def balanced(W, a, log_odds):
    """Biases that give each hidden unit, when on alone, these odds against all off."""
    return log_odds - (np.logaddexp(0, a[:, None] + W) - np.logaddexp(0, a)[:, None]).sum(axis=0)


def two_clusters(rng):
    """The data are the machine's own samples."""
    M, share = rng.integers(20, 100), rng.uniform(0.02, 0.98)
    a = np.full(M, logit(between(rng, 0.002, 0.2)))
    W = (logit(rng.uniform(0.4, 0.9)) - a)[:, None]
    model, log_z = summed(W, a, balanced(W, a, logit(share)))
    return model, rows(rng, expit(a + (rng.random((200, 1)) < share) * W.T)), log_z


def spurious_modes(rng):
    """Away from the data, with anything from a thousandth of the mass to nearly all."""
    M, N = rng.integers(30, 80), rng.integers(1, 5)
    a = rng.normal(0, 2, M)
    W = -2 * a[:, None] * (rng.random((M, N)) < rng.uniform(0.5, 1))
    model, log_z = summed(W, a, balanced(W, a, rng.uniform(-7, 8, N)))
    return model, rows(rng, expit(a)), log_z


def broad_mode(rng):
    """Forty hidden units, undecided in the far mode: no single state of either layer is likely."""
    M, copies = rng.integers(60, 100), 40
    a, W = np.full(M, -3.0), np.full((M, 1), 2 * rng.uniform(2.5, 4) / copies)
    half = balanced(W * copies / 2, a, rng.uniform(-5, 8) - copies * np.log(2)) / (copies / 2)
    sign = rng.choice([-1, 1], M)
    model, log_z = summed(W * sign[:, None], a * sign, half + W[sign < 0].sum(), copies)
    return model, rows(rng, expit(a * sign)), log_z


def many_clusters(rng):
    """Units that exclude each other, with shares in the machine unlike those in the data."""
    M, N = rng.integers(30, 80), rng.integers(2, 7)
    a, W = np.full(M, -3.0), rng.choice([-6, 6], (M, N))
    model, log_z = summed(W, a, balanced(W, a, rng.normal(0, 2, N)))
    return model, rows(rng, expit(a + W.T[rng.integers(N, size=200)])), log_z


def glassy(rng):
    M, N = rng.integers(20, 60), rng.integers(4, 11)
    W = rng.normal(0, between(rng, 0.7, 4), (M, N))
    model, log_z = summed(W, -W.sum(axis=1) / 2, -W.sum(axis=0) / 2 + rng.normal(0, 1, N))
    return model, rows(rng, rng.uniform(0.05, 0.95, M)), log_z


def easy_machine(rng):
    M, N = rng.integers(4, 60), rng.integers(1, 9)
    W, a = rng.normal(0, between(rng, 0.1, 2) / M**0.5, (M, N)), rng.normal(0, 1, M)
    model, log_z = summed(W, a, rng.normal(0, 1, N))
    return model, rows(rng, expit(a)), log_z


MACHINES = [two_clusters, spurious_modes, broad_mode, many_clusters, glassy]


# Networks, as nodes, evidence and P(H = 1 | evidence).


def hub(rng):
    """H is locked in place by its many children, which tell nothing about it."""
    prior, sure = rng.uniform(0.03, 0.97), 1 - between(rng, 0.002, 0.3)
    nodes, children = {"H": ([], binary_table(prior))}, rng.integers(3, 25)
    for i in range(children):
        nodes[f"C{i}"] = (["H"], binary_table([0.5, sure]))
    for i in range(0, children, 6):
        seen = [f"C{j}" for j in range(i, min(i + 6, children))]
        nodes[f"O{i}"] = (seen, binary_table(np.full([2] * len(seen), 0.5)))
    return nodes, {name: 1 for name in nodes if name[0] == "O"}, prior


def unlikely_cause(rng):
    """The prior all but rules out H, and the evidence then revives it."""
    prior, odds, slip = between(rng, 1e-9, 1e-4), between(rng, 0.02, 50), between(rng, 1e-14, 1e-10)
    nodes = {"H": ([], binary_table(prior)), "B": (["H"], binary_table([slip, 1 - slip]))}
    alarm = np.array([prior / odds, 1]) / 2
    nodes["X"] = (["B"], binary_table(alarm))
    joint = np.array([1 - prior, prior]) * (nodes["B"][1] @ alarm)
    return nodes, {"X": 1}, joint[1] / joint.sum()


def noisy_xor(rng):
    p, q, noise = rng.uniform(0.05, 0.95), rng.uniform(0.05, 0.95), between(rng, 1e-4, 0.2)
    fits = np.array([[noise, 1 - noise], [1 - noise, noise]])
    nodes = {"H": ([], binary_table(p)), "B": ([], binary_table(q))}
    joint = np.array([1 - p, p]) * (fits @ [1 - q, q])
    return nodes | {"X": (["H", "B"], binary_table(fits))}, {"X": 1}, joint[1] / joint.sum()


def narrow_door(rng):
    """A broad mode in which H and every other switch is on. The lamps sum out by hand."""
    count, lamps, odds = rng.integers(4, 8), 20, between(rng, 0.1, 10)
    switches = ["H", *(f"S{i}" for i in range(1, count))]
    flicker = np.full([2] * count, 0.01)
    flicker.flat[-1] = 0.5
    gain = (odds * 2**count) ** (1 / lamps)  # of each lamp's evidence, with all switches on
    lit = 0.2 * (0.99 * gain - 0.5) / (0.5 - 0.01 * gain)
    nodes = {name: ([], binary_table(0.5)) for name in switches}
    for i in range(lamps):
        nodes |= {f"L{i}": (switches, binary_table(flicker))}
        nodes |= {f"X{i}": ([f"L{i}"], binary_table([0.2, lit]))}
    open_ = odds * 2**count
    truth = (open_ + 2 ** (count - 1) - 1) / (open_ + 2**count - 1)
    return nodes, {f"X{i}": 1 for i in range(lamps)}, truth


def avalanche(rng, count=25):
    """A trap that is itself dense: rare causes, each pair of which makes an effect likelier."""
    prior, odds, k = between(rng, 1e-6, 0.02), between(rng, 0.03, 30), np.arange(count + 1)
    gain = (odds * ((1 - prior) / prior) ** count) ** (2 / (count * (count - 1)))
    causes = ["H", *(f"S{i}" for i in range(1, count))]
    table = binary_table(np.array([[1, 1], [1, gain]]) / (2 * gain))
    effects = {f"X{u}{v}": ([u, v], table) for u, v in combinations(causes, 2)}
    weights = binom.logpmf(k, count, prior) + k * (k - 1) / 2 * np.log(gain)
    nodes = {name: ([], binary_table(prior)) for name in causes}
    return nodes | effects, dict.fromkeys(effects, 1), softmax(weights) @ k / count


def coin(rng):
    """An easy one."""
    prior, seen = rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.8, 2)
    nodes = {"H": ([], binary_table(prior)), "X": (["H"], binary_table(seen))}
    return nodes, {"X": 1}, prior * seen[1] / ([1 - prior, prior] @ seen)


def with_dense_part(nodes, evidence, links, size=5, states=32):
    """Add causes that all have effects in common, which is too much for variable elimination.

    `links` of them have an effect in common with H too. All the tables are alike under turning
    every cause on by one state, so that the causes sum out to the same for both states of H.
    """
    same, causes = np.eye(states), [f"D{i}" for i in range(size)]
    nodes = nodes | {name: ([], np.full(states, 1 / states)) for name in causes}
    effects = {
        f"F{i}_{j}": ([causes[i], causes[j]], binary_table(0.5 + 0.1 * same))
        for i in range(size)
        for j in range(i)
    }
    even = np.arange(states) % 2 == np.arange(2)[:, None]
    effects |= {f"G{d}": (["H", d], binary_table(0.5 + 0.05 * even)) for d in causes[:links]}
    return BayesNet(nodes | effects), evidence | dict.fromkeys(effects, 1)


NETWORKS = [hub, unlikely_cause, noisy_xor, narrow_door]
