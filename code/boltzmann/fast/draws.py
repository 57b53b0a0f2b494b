"""Toss many biased coins, exactly, for a little over eight random bits each.

A unit is on when a uniform number u is below p. Write 256 u = k + r, with k a random byte and
r uniform in [0, 1). The byte alone settles whether k + r < 256 p, unless 256 p lies between k
and k + 1. That happens once in 256 tosses, and only then is r drawn. Nothing is rounded away:
the comparison sees 32 random bits, where a float32 uniform number has 24.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

Draw = Callable[[Tensor], Tensor]  # from probabilities to zeros and ones
FEW = 30_000  # coins; for fewer, the extra steps cost more than the random bits that they save


def bernoulli_source(rng: np.random.Generator, device: torch.device) -> Draw:
    """A function that sets each unit to 1 with a given probability, seeded from `rng`.

    Comparing with a uniform number is several times quicker than `torch.bernoulli`.
    """
    if device.type == "cpu":
        return lambda p: toss(p, rng)
    generator = torch.Generator(device).manual_seed(int(rng.integers(2**63)))
    return lambda p: torch.rand(p.shape, generator=generator, device=device).lt_(p)


def toss(p: Tensor, rng: np.random.Generator) -> Tensor:
    """Independent zeros and ones, each 1 with probability p. Float32, on the CPU, of any shape."""
    n = p.numel()
    if n < FEW:
        return torch.from_numpy(rng.random(p.shape, dtype=np.float32)).lt_(p)
    k = rng.integers(2**64, size=n // 8 + 1, dtype=np.uint64).view(np.uint8)[:n]
    gap = k.astype(np.float32)
    shared = torch.from_numpy(gap).view(p.shape).sub_(p, alpha=256)  # gap is now k − 256 p
    unsettled = np.flatnonzero((gap > -1) & (gap < 0))
    gap[unsettled] += rng.random(len(unsettled), dtype=np.float32)
    return shared.lt_(0)
