"""What a deep belief net does: recognise, dream and, if it is tiny, sum over its states."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core import Array, Seed, Statistics, as_count, check_room
from .._core.bases import Visible
from .._core.blocks import in_blocks
from .._core.inputs import as_labels, as_rows, as_table
from .._core.softplus_sums import softplus_sums
from .._core.storage import Saved
from ..beliefnet import SigmoidBeliefNet
from ..beliefnet.helmholtz import TwoWay
from ..beliefnet.sums import marginal
from ..distributions import boltzmann_distribution
from ..logistic import bernoulli, log_sum_exp, sigmoid
from ..model import Layer
from ..rbm import RBM
from . import sums

ROWS = 1000  # of x at a time; another number would change what a seed gives in Gibbs recognition
Code = Annotated[Any, lambda v, net: net._with_labels(v)]  # (n, units of v)


@dataclass(frozen=True, eq=False)
class DBN(TwoWay, Saved):
    """The RBM `top` generates a code v and a label y, and the belief net p turns v into x.

    p: the downward weights. Its top layer is v, whose prior comes from `top`, not from p's biases.
    q: the upward weights, a belief net upside down. They guess v from x, and generate nothing.
    top: its visible units are those of v, and then any label units, exactly one of which is on.
    """

    top: RBM
    _kind = "DBN"  # a subclass shares its files

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.top, RBM) or self.top.W.ndim != 2 or self.classes < 0:
            raise ValueError(f"top must be one RBM with {self.p.sizes[-1]} visible units or more")

    @classmethod
    def stack(cls, machines: Sequence[RBM]) -> Self:
        """The net made of two or more RBMs, lowest first. Spare units of the last are labels."""
        if len(machines) < 2 or not all(isinstance(m, RBM) for m in machines):
            raise ValueError("a deep belief net is a stack of at least two binary RBMs")
        *lower, top = machines
        for below, above in pairwise(lower):
            if above.M != below.N:
                raise ValueError(f"{above.M} visible units cannot sit on {below.N} hidden ones")
        W, a, b = zip(*((m.W, m.a, m.b) for m in lower), strict=True)
        p = SigmoidBeliefNet(W, [*a, np.zeros_like(b[-1])])
        q = SigmoidBeliefNet([w.T for w in W[::-1]], [*b[::-1], np.zeros_like(a[0])])
        return cls(p, q, top)

    @property
    def classes(self) -> int:
        """K, the number of label units."""
        return self.top.M - self.p.sizes[-1]

    @property
    def upward(self) -> list[tuple[Array, Array]]:
        """The weights and biases of q, from the pixels to the code."""
        return [(W.T, self.q.b[l]) for l, W in enumerate(self.q.W)][::-1]

    @property
    def top_parts(self) -> tuple[Array, Array, Array, Array, Array]:
        """W, U, a, b, c: the weights of the code and the labels, and the biases of v, h and y."""
        W, a, V = self.top.W, self.top.a, self.p.sizes[-1]
        return W[:V], W[V:], a[:V], self.top.b, a[V:]

    def code(self, x: Visible) -> Array:
        """One pass up, with probabilities in place of samples: (n, M) → (n, units of v)."""
        v = x
        for W, b in self.upward:
            v = sigmoid(b + v @ W)
        return v

    def label_free_energies(self, v: Code) -> Array:
        """F(v, y) in the top RBM, for each label y in turn: (n, units of v) → (n, K)."""
        W, U, a, b, c = self.top_parts
        z = b + v @ W
        return -(v @ a)[:, None] - c - softplus_sums(z, U)  # Σ_j softplus(z_j + U_yj)

    def p_label(self, x: ArrayLike) -> Array:
        """p(y | v) at the code v of each x: (n, M) → (n, K)."""
        F = self._by_blocks(lambda rows: self.label_free_energies(self.code(rows)), x)
        return boltzmann_distribution(F)

    def classify(self, x: ArrayLike) -> Array:
        """The label of lowest free energy, for pixels in [0, 1]: (n, M) → (n,)."""
        return self.p_label(x).argmax(axis=-1)

    def classify_by_gibbs(self, x: ArrayLike, sweeps: int = 200, rng: Seed = None) -> Array:
        """Hold a sampled code, start the labels at 1/K each, and see which the chain ends on.

        (n, M) → (n,).
        """
        (W, U, _, b, c), rng = self._with_labels(self.top_parts), np.random.default_rng(rng)

        def last_labels(rows: Array) -> Array:
            z, from_label = b + self.recognise(rows, rng)[-1] @ W, U.mean(axis=0)
            for _ in range(as_count(sweeps, "sweeps")):
                scores = c + bernoulli(sigmoid(z + from_label), rng) @ U.T
                y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)  # a softmax draw
                from_label = U[y]
            return y

        return self._by_blocks(last_labels, x)

    def dream(
        self, labels: ArrayLike | None = None, chains: int = 1, rng: Seed = None
    ) -> Iterator[Array]:
        """Gibbs chains of the top RBM: `chains` for each of `labels`, if the net has label units.

        They start from the codes of random images. Yields the codes v after each sweep, without
        end; `picture` turns them into images.
        """
        rng, y = np.random.default_rng(rng), np.zeros((1, 0))
        if self.classes or labels is not None:
            y = np.eye(self.classes)[as_labels(self._with_labels(labels), self.classes)]
        check_room((as_count(chains, "chains"), len(y), self.top.N), "the chains", "run fewer")
        y = np.repeat(y, chains, axis=0)
        speckle = rng.random((len(y), self.M)) < sigmoid(self.p.b[0])
        return self.chain(self.recognise(speckle, rng)[-1], y, rng)

    def chain(self, v: Array, y: Array, rng: np.random.Generator) -> Iterator[Array]:
        """The top RBM's Gibbs chains from the codes v, with one-of-K labels y, (n, K), held."""
        W, U, a, b, _ = self.top_parts
        bias = b + y @ U  # all that a held label does
        while True:
            h = bernoulli(sigmoid(bias + v @ W), rng)
            v = bernoulli(sigmoid(a + h @ W.T), rng)
            yield v

    def picture(self, v: ArrayLike, rng: Seed = None) -> Array:
        """One pass down from each code, ending in probabilities: (n, units of v) → (n, M)."""
        h = self.p.sample_below(v, rng)[1]  # the layer just above the pixels
        return sigmoid(self.p.b[0] + h @ self.p.W[0].T)

    def code_free_energy(self, v: Array) -> Array:
        """F(v) in the top RBM, with any labels summed out: (n, units of v) → (n,)."""
        if self.classes:
            return -log_sum_exp(-self.label_free_energies(v))
        return self.top.free_energy(v)

    def free_energy(self, x: ArrayLike) -> Array:
        """F(x) = −log Σ_v exp(−F(v)) p(x|v), by listing the layers: (n, M) → (n,)."""
        return -marginal(self.p, self._log_weights)(x)

    def listed_layer(self) -> Layer:
        """The code: the layers below it add nothing to Z."""
        return Layer(sums.codes(self).shape[1], self.code_free_energy, self._top_statistics)

    def statistics(self, x: ArrayLike) -> Statistics:
        """The positive phase of the variational bound, for the top RBM: all that `train` moves."""
        return self._top_statistics(sums.codes(self), sums.code_distribution(self, x))

    def moved(self, step: Statistics) -> Self:
        """A new net, with `step` added to the parameters of the top RBM."""
        return replace(self, top=self.top.moved(step))

    def rough_log_likelihood(self, x: Array) -> float:
        """The mean variational bound, which is what `train` raises."""
        return sums.bound(self, x).mean()

    def _arrays(self) -> dict[str, Array]:
        arrays = {name: getattr(self.top, name) for name in "Wab"}
        for name, net in (("p", self.p), ("q", self.q)):
            arrays |= {f"{name}W{l}": W for l, W in enumerate(net.W)}
            arrays |= {f"{name}b{l}": b for l, b in enumerate(net.b)}
        return arrays

    @classmethod
    def _made_of(cls, **arrays: Any) -> Self:
        def series(prefix: str) -> list[Array]:
            return [v for name, v in arrays.items() if name.startswith(prefix)]

        p, q = (SigmoidBeliefNet(series(f"{name}W"), series(f"{name}b")) for name in "pq")
        return cls(p, q, RBM(*(arrays[name] for name in "Wab")))

    def _with_labels(self, argument: Any) -> Any:
        """The argument of a call that makes sense only for a net with labels."""
        if not self.classes:
            raise ValueError("this net has no label units: train it with labels")
        return argument

    def _log_weights(self) -> Array:
        return -self.code_free_energy(sums.codes(self))

    def _top_statistics(self, v: Array, p: Array) -> Statistics:
        if self.classes:
            raise ValueError("this is for nets without label units: train the others with `deep`")
        return self.top.statistics(v, p)

    def _by_blocks(self, f: Callable[[Array], Array], x: ArrayLike) -> Array:
        """f of the checked rows of x, a block at a time. A single row gets a single answer."""
        x = as_rows(x, self.M, floats=False)
        found = in_blocks(f, as_table(x, self.M, floats=False), ROWS, axis=0)
        return found if x.ndim > 1 else found[0]
