"""Exact log Z, pseudo-likelihood and AIS, beside rbms and the plain loop."""

import tracemalloc
import warnings
from functools import partial
from typing import Any

import numpy as np
import torch

from boltzmann import ais, pretrained
from boltzmann._core.types import Array
from boltzmann.datasets import mnist
from boltzmann.enumeration import states
from boltzmann.fast.tensors import Tensors, as_tensor
from boltzmann.likelihood import log_partition
from boltzmann.logistic import log_sum_exp, softplus
from boltzmann.pseudolikelihood import log_conditionals
from boltzmann.rbm import RBM

from .races import Race, agreed
from .timing import Options

RBMS_BLOCK = 256  # states; its quickest block size, of the powers of two from 64 to 16,384
FLIP_BLOCK = 500  # rows; about the quickest for the loop that flips each pixel
CHAINS = 100


def in_rbms(model: RBM) -> Any:
    """The same machine in float32, the type that rbms uses by default."""
    with warnings.catch_warnings(action="ignore"):  # it uses torch.jit, which is deprecated
        from rbms.bernoulli_bernoulli.classes import BBRBM
    return BBRBM(*Tensors.of(model))


def exact_log_z(options: Options) -> Race:
    from rbms.partition_function.exact import compute_partition_function

    stored, N = pretrained.results("audit"), options.size(20, 12)
    model = RBM(stored["W"][:, :N], stored["a"], stored["b"][:N])
    peer, blocks = in_rbms(model), as_tensor(states(N)).split(RBMS_BLOCK)

    def theirs() -> Array:
        return log_sum_exp(np.array([compute_partition_function(peer, h) for h in blocks]))

    tracemalloc.start()
    log_partition(model)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()

    def compare(a: float, b: float) -> str:
        return agreed(abs(a - b) < 0.01, f"{a:.3f}, {b:.3f}; ours takes {megabytes:.0f} MB")

    job = partial(log_partition, model)
    return Race("rbms", theirs, {f"Exact log Z, 784 × {N}": job}, 8, compare)


def by_flipping(model: RBM, x: Array, pixels: Array) -> Array:
    """log p(x_i | the rest) for each of `pixels`, from a new free energy for each."""
    x, before, terms = x.astype(float), model.free_energy(x), []
    for i in pixels:
        x[:, i] = 1 - x[:, i]
        terms.append(-softplus(before - model.free_energy(x)))
        x[:, i] = 1 - x[:, i]
    return np.stack(terms, axis=1)


def pseudo_likelihood(options: Options) -> Race:
    """Every pixel costs the loop the same, so it does a few, and its time is scaled up."""
    model, x = pretrained.rbm(), mnist("test")[0][: options.size(10_000, 50)]
    pixels = np.arange(20, 784, 51)

    def theirs() -> Array:
        blocks = (x[i : i + FLIP_BLOCK] for i in range(0, len(x), FLIP_BLOCK))
        return np.concatenate([by_flipping(model, block, pixels) for block in blocks])

    def compare(a: Array, b: Array) -> str:
        gap = np.abs(a - b[:, pixels]).max()
        return agreed(gap < 1e-9, f"terms differ by {gap:.0e} at most")

    jobs = {f"Pseudo-likelihood, 784 × 500, {len(x):,} digits": partial(log_conditionals, model, x)}
    share = (len(pixels) + 1) / (784 + 1)  # of the free energies
    return Race("flipping each pixel", theirs, {**jobs}, 40, compare, rounds=2, share=share)


def annealing(options: Options) -> Race:
    """A short run cannot score the trained machine, so the estimates are of a weaker copy."""
    from rbms.partition_function.ais import compute_partition_function_ais

    trained, x, K = pretrained.rbm(), mnist("test")[0], options.size(300, 30)
    weak = RBM(trained.W / 40, RBM.from_base_rates(x, 1).a, trained.b / 40)

    def theirs(model: RBM) -> float:
        torch.manual_seed(0)
        return compute_partition_function_ais(CHAINS, K, in_rbms(model))

    def ours(model: RBM) -> float:
        with warnings.catch_warnings(action="ignore", category=ais.DegenerateWeights):
            settings: dict[str, Any] = {"temperatures": K, "chains": CHAINS, "device": "cpu"}
            return ais.estimate_log_partition(model, x, rng=0, **settings).log_z

    a, b = theirs(weak), ours(weak)
    words = agreed(abs(a - b) < 3 / np.sqrt(K), f"{a:.2f}, {b:.2f} on a weaker machine")
    jobs = {f"AIS, 784 × 500, {K} temperatures": partial(ours, trained)}
    return Race("rbms", partial(theirs, trained), {**jobs}, 3, lambda a, b: words)
