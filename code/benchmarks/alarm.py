"""Sampling in the 37-node ALARM network, beside pgmpy, which ships it."""

import gzip
import warnings
from functools import partial
from importlib.resources import files
from typing import Any

import numpy as np

from boltzmann import bayesnet
from boltzmann._core.types import Array
from boltzmann.bayesnet import BayesNet

from .races import Race, agreed
from .timing import Job, Options

QUERY, EVIDENCE = "HYPOVOLEMIA", {"BP": 0, "CVP": 2, "HRBP": 2, "SAO2": 0, "EXPCO2": 1}
QUIET = {"seed": 0, "show_progress": False}


def networks() -> tuple[Any, BayesNet]:
    """pgmpy's network, and the same as a `BayesNet`."""
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        from pgmpy.readwrite import BIFReader

    packed = (files("pgmpy") / "utils" / "example_models" / "alarm.bif.gz").read_bytes()
    model = BIFReader(string=gzip.decompress(packed).decode()).get_model()
    nodes = {c.variable: (c.variables[1:], np.moveaxis(c.values, 0, -1)) for c in model.get_cpds()}
    return model, BayesNet(nodes)


def race(method: str, options: Options) -> Race:
    """Our samplers skip the nodes that cannot affect the answer, so pgmpy is spared them too."""
    (model, net), n = networks(), options.size(100_000, 10_000)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        from pgmpy.sampling import BayesianModelSampling

    evidence = {} if method == "Forward sampling" else EVIDENCE
    for name in reversed(net.names) if evidence else ():
        if name not in net.ancestral([QUERY, *evidence]).names:
            model.remove_node(name)
    sampler, states = BayesianModelSampling(model), model.states
    named = [(name, states[name][k]) for name, k in evidence.items()]
    kept = round(n * bayesnet.evidence_probability(net, evidence))  # pgmpy counts only these

    def share(samples: Any) -> float:
        return np.average(samples[QUERY] == states[QUERY][0], weights=samples.get("_weight"))

    def forward() -> Array:
        return np.mean(net.sample(n, 0)[QUERY] == 0)

    def with_evidence(method: Any) -> Array:
        return method(net, QUERY, evidence, n, 0).probabilities[0]

    jobs: dict[str, tuple[Job, Job]] = {
        "Forward sampling": (partial(sampler.forward_sample, n), forward),
        "Rejection sampling": (
            partial(sampler.rejection_sample, named, kept),
            partial(with_evidence, bayesnet.rejection_sampling),
        ),
        "Likelihood weighting": (
            partial(sampler.likelihood_weighted_sample, named, n),
            partial(with_evidence, bayesnet.likelihood_weighting),
        ),
    }
    theirs, ours = jobs[method]
    exact = bayesnet.exact_posterior(net, QUERY, evidence)[0]

    def compare(samples: Any, b: float) -> str:
        a, bar = share(samples), np.sqrt(exact * (1 - exact) / kept)
        words = f"{a:.3f}, {b:.3f}; exactly {exact:.3f}"
        return agreed(max(abs(a - exact), abs(b - exact)) < 4 * bar, words)

    work = f"{method}, ALARM, {n:,} samples"
    return Race("pgmpy", partial(theirs, **QUIET), {work: ours}, 50, compare)
