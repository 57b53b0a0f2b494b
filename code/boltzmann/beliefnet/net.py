"""The sigmoid belief net: sampling, and the delta rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array, Seed, Statistics, as_count, as_parameter, check_room
from .._core.bases import Binary, Weights
from .._core.blocks import in_blocks, product_rows, scale_rows
from .._core.inputs import as_table, row_weights
from ..logistic import bernoulli, sigmoid, softplus
from ..model import Layer
from ..rbm import RBM
from . import sums

State = Annotated[Any, lambda s, net: net._state(s)]  # a list of layers, each in any form


@dataclass(frozen=True, eq=False)
class SigmoidBeliefNet(Binary):
    """p(s^l = 1 | s^(l+1)) = σ(b[l] + W[l] s^(l+1)), and p(s^L = 1) = σ(b[L]) at the top.

    W[l] has shape (units in layer l, units in layer l + 1), as in an RBM, and b[l] has one
    entry for each unit of layer l.
    """

    W: Sequence[Array]
    b: Sequence[Array]

    def __post_init__(self) -> None:
        b = tuple(as_parameter(bias, f"b[{l}]") for l, bias in enumerate(self.b))
        if not 2 <= len(b) == len(self.W) + 1 or any(v.ndim != 1 or not v.size for v in b):
            raise ValueError("give a list of L ≥ 1 weight matrices and one of L + 1 bias vectors")
        W = tuple(as_parameter(self.W[l], f"W[{l}]") for l in range(len(b) - 1))
        for l, shape in enumerate(pairwise(map(len, b))):
            if W[l].shape != shape:
                raise ValueError(f"W[{l}] must have shape {shape} to fit b, not {W[l].shape}")
        object.__setattr__(self, "W", W)
        object.__setattr__(self, "b", b)

    @classmethod
    def random(cls, sizes: Sequence[int], rng: Seed = None, scale: float = 0.1) -> Self:
        """Layers of these sizes, the visible one first, with normal weights and biases."""
        rng, sizes = np.random.default_rng(rng), [as_count(size, "a size") for size in sizes]
        for shape in pairwise(sizes):
            check_room(shape, "the weights", "use fewer units")
        W = [rng.normal(0, scale, shape) for shape in pairwise(sizes)]
        return cls(W, [rng.normal(0, scale, size) for size in sizes])

    @classmethod
    def unrolled(cls, rbm: RBM, pairs: int) -> Self:
        """The layers x, h, ..., x, h with an RBM's parameters, except that the top is uniform."""
        if not isinstance(rbm, RBM):
            raise ValueError(f"only a binary RBM can be unrolled, not a {type(rbm).__name__}")
        pairs = as_count(pairs, "pairs")
        W, b = [rbm.W, rbm.W.T] * pairs, [rbm.a, rbm.b] * pairs
        return cls(W[:-1], [*b[:-1], np.zeros(rbm.N)])

    @property
    def sizes(self) -> list[int]:
        """The number of units in each layer, from the bottom up."""
        return [len(bias) for bias in self.b]

    @property
    def M(self) -> int:
        """The number of visible units."""
        return len(self.b[0])

    def sample(self, n: int, rng: Seed = None) -> list[Array]:
        """n independent states, by one pass from the top down. The first array is x, (n, M)."""
        rng, n = np.random.default_rng(rng), as_count(n, "n")
        check_room((n, sum(self.sizes)), "the samples", "lower n")
        top = bernoulli(np.broadcast_to(sigmoid(self.b[-1]), (n, self.sizes[-1])), rng)
        return self.sample_below(top, rng)

    def sample_below(self, top: ArrayLike, rng: Seed = None) -> list[Array]:
        """A state for each row of `top`, (n, units), which is held in the top layer."""
        rng, s = np.random.default_rng(rng), [as_table(top, self.sizes[-1], "the top layer")]
        for l in reversed(range(len(self.W))):
            s.insert(0, self._draw(l, s[0], rng))
        return s

    def input(self, l: int, above: Array) -> Array:
        """What layer l receives from the layer above: (n, units above) → (n, units)."""
        return self.b[l] + above @ self.W[l].T

    def inputs(self, s: Sequence[Array]) -> list[Array]:
        """z for every layer of the state s. The top layer has only its biases."""
        return [*(self.input(l, above) for l, above in enumerate(s[1:])), self.b[-1]]

    def log_factors(self, s: State) -> Array:
        """log p(layer | layer above) in each state: (L + 1, n). They add up to log p(s)."""
        return np.array([(s[l] * z - softplus(z)).sum(1) for l, z in enumerate(self.inputs(s))])

    def delta_rule(self, s: State, p: Weights = None) -> Statistics:
        """∇ log p(s) for states of the whole net, averaged over the rows or weighted by `p`."""
        gradient = {}
        for l, z in enumerate(self.inputs(s)):
            error = s[l] - sigmoid(z)  # what the units did, minus what their parents predicted
            gradient[f"b{l}"] = p @ error
            if l < len(self.W):  # the top layer has no parents
                gradient[f"W{l}"] = scale_rows(error, p).T @ s[l + 1]
        return gradient

    def gradient(self, x: ArrayLike, rng: Seed = None) -> Statistics:
        """∇L for the data x, (n, M): the delta rule, averaged over the exact posterior."""
        return self.delta_rule(*sums.explanations(self, x))

    def free_energy(self, x: ArrayLike) -> Array:
        """F(x) = −log Σ_h p(x, h), by listing the hidden layers: (n, M) → (n,)."""
        return -sums.marginal(self)(x)

    def listed_layer(self) -> Layer:
        """No units at all, since Z = 1."""
        return Layer(0, lambda s: np.zeros(1), _no_negative_phase)

    def moved(self, step: Statistics) -> Self:
        """A new net, with `step` added to the parameters "W0", "b0", "W1", ..."""
        W = [old + step[f"W{l}"] for l, old in enumerate(self.W)]
        return type(self)(W, [old + step[f"b{l}"] for l, old in enumerate(self.b)])

    def _draw(self, l: int, above: Array, rng: np.random.Generator) -> Array:
        """Layer l, given the layer above."""
        rows = product_rows(len(self.b[l]))
        return in_blocks(lambda v: bernoulli(sigmoid(self.input(l, v)), rng), above, rows, axis=0)

    def _state(self, s: Sequence[ArrayLike]) -> list[Array]:
        if len(s) != len(self.b):
            raise ValueError(f"a state is a list of {len(self.b)} layers, not {len(s)}")
        layers = [as_table(s[l], size, f"layer {l}") for l, size in enumerate(self.sizes)]
        if len(rows := {len(layer) for layer in layers}) > 1:
            raise ValueError(f"the layers must have as many rows each, not {sorted(rows)}")
        return layers

    def _weights(self, s: list[Array], p: ArrayLike | None) -> Array:
        return row_weights(p, len(s[0]))


def _no_negative_phase(s: Array, p: Array) -> Statistics:
    raise ValueError("a directed net has no negative phase, since Z = 1: use net.gradient(x)")
