"""Bayesian networks to test on, and their answers by brute force."""

import json
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import numpy as np

from boltzmann import bayesnet
from boltzmann.bayesnet import BayesNet


def _questions():
    known = json.loads(Path(__file__).with_name("posteriors.json").read_text(encoding="utf-8"))
    for name, posteriors in known.items():
        for text, fraction in posteriors.items():
            query, _, given = text[2:-1].partition("|")
            evidence = {v[-1]: int(v[0] != "~") for v in given.split(",") if v}
            yield getattr(bayesnet, name)(), query, evidence, float(Fraction(fraction))


QUESTIONS = list(_questions())  # network, query, evidence, and the posterior of "true"


def random_question(seed, zeros=0.2):
    """Up to six nodes of up to four states, listed in any order, with possible evidence."""
    rng, sizes, nodes = np.random.default_rng(seed), {}, {}
    for name in "abcdef"[: rng.integers(1, 7)]:
        parents = [str(v) for v in rng.permutation(list(sizes)) if rng.random() < 0.5]
        sizes[name] = rng.integers(1, 5)
        table = rng.dirichlet(np.ones(sizes[name]), [sizes[v] for v in parents])
        table *= (rng.random(table.shape) > zeros) | (table == table.max(-1, keepdims=True))
        nodes[name] = (parents, table / table.sum(-1, keepdims=True))
    nodes = {str(name): nodes[name] for name in rng.permutation(list(nodes))}
    joint = brute_force(nodes)
    state = np.unravel_index(rng.choice(joint.size, p=joint.ravel()), joint.shape)
    evidence = {name: int(k) for name, k in zip(nodes, state, strict=True) if rng.random() < 0.35}
    return nodes, str(rng.choice(list(nodes))), evidence


def brute_force(nodes, evidence=()):
    """p(s), or zero where s contradicts the evidence, with axes in the order of `nodes`."""
    joint = np.zeros([table.shape[-1] for _, table in nodes.values()])
    for state in product(*map(range, joint.shape)):
        s = dict(zip(nodes, state, strict=True))
        if all(s[name] == evidence[name] for name in evidence):
            joint[state] = prod(t[(*(s[v] for v in up), s[v])] for v, (up, t) in nodes.items())
    return joint


def brute_posterior(nodes, query, evidence):
    joint = brute_force(nodes, evidence)
    p = joint.sum(axis=tuple(i for i, name in enumerate(nodes) if name != query))
    return p / p.sum()


def dense(causes=30):
    """Every pair of causes has a common effect, so elimination needs a table over all of them."""
    nodes = {f"c{i}": ([], [0.5, 0.5]) for i in range(causes)}
    table = bayesnet.binary_table([[0.49, 0.5], [0.5, 0.49]])
    effects = {f"e{i}_{j}": ([f"c{i}", f"c{j}"], table) for i in range(causes) for j in range(i)}
    return BayesNet(nodes | effects), dict.fromkeys(effects, 1)
