"""The deep belief net: an RBM on top of a sigmoid belief net (Section 14.12)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._core.blocks import in_blocks
from ._core.inputs import as_labels, as_rows, as_table
from ._core.limits import as_count, check_room
from ._core.softplus_sums import softplus_sums
from ._core.storage import File, load_arrays, save_arrays, shortened, whole
from ._core.types import Array, Seed
from .beliefnet import SigmoidBeliefNet
from .distributions import boltzmann_distribution
from .logistic import bernoulli, sigmoid
from .rbm import RBM

ROWS = 1000  # rows of x taken at a time, to spare memory


@dataclass(frozen=True, eq=False)
class DBN:
    """The RBM `top` generates a code v and a label y, and the belief net p turns v into x.

    p: the downward weights. Its top layer is v, whose prior comes from `top`, not from p's biases.
    q: the upward weights, a belief net upside down. They guess v from x, and generate nothing.
    top: its visible units are those of v, and then any label units, exactly one of which is on.
    """

    p: SigmoidBeliefNet
    q: SigmoidBeliefNet
    top: RBM

    def __post_init__(self) -> None:
        if self.q.sizes != self.p.sizes[::-1]:
            raise ValueError(f"q must have the layers {self.p.sizes[::-1]}, not {self.q.sizes}")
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
    def M(self) -> int:
        """The number of visible units."""
        return self.p.M

    @property
    def classes(self) -> int:
        """K, the number of label units."""
        return self.top.M - self.p.sizes[-1]

    def code(self, x: ArrayLike) -> Array:
        """One pass up, with probabilities in place of samples: (n, M) → (n, units of v)."""
        v = as_rows(x, self.M)
        for l in reversed(range(len(self.q.W))):
            v = sigmoid(self.q.input(l, v))
        return v

    def label_free_energies(self, v: Array) -> Array:
        """F(v, y) in the top RBM, for each label y in turn: (n, units of v) → (n, K)."""
        (W, U), (a, c) = self._split(self.top.W), self._split(self.top.a)
        return -(v @ a)[:, None] - c - softplus_sums(self.top.b + v @ W, U)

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
        (W, U), (_, c) = self._split(self.top.W), self._split(self.top.a)
        rng = np.random.default_rng(rng)

        def last_labels(rows: Array) -> Array:
            z, from_label = self.top.b + self.q.sample_below(rows, rng)[0] @ W, U.mean(axis=0)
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
        rng, W, a = np.random.default_rng(rng), self.top.W, self.top.a
        bias = self.top.b[None]
        if self.classes or labels is not None:
            (W, U), (a, _) = self._split(W), self._split(a)
            bias = bias + U[as_labels(labels, self.classes)]  # all that a clamped label does
        check_room((as_count(chains, "chains"), *bias.shape), "the chains", "use fewer chains")
        bias = np.repeat(bias, chains, axis=0)
        v = self.q.sample_below(rng.random((len(bias), self.M)) < sigmoid(self.p.b[0]), rng)[0]

        def chain(v: Array) -> Iterator[Array]:
            while True:
                h = bernoulli(sigmoid(bias + v @ W), rng)
                v = bernoulli(sigmoid(a + h @ W.T), rng)
                yield v

        return chain(v)

    def picture(self, v: ArrayLike, rng: Seed = None) -> Array:
        """One pass down from each code, ending in probabilities: (n, units of v) → (n, M)."""
        return sigmoid(self.p.input(0, self.p.sample_below(v, rng)[1]))

    def save(self, path: File) -> None:
        """Write the net to an `.npz` file. An interrupted save leaves the old file whole."""
        arrays = {name: getattr(self.top, name) for name in "Wab"}
        for name, net in (("p", self.p), ("q", self.q)):
            arrays |= {f"{name}W{l}": W for l, W in enumerate(net.W)}
            arrays |= {f"{name}b{l}": b for l, b in enumerate(net.b)}
        save_arrays(path, "DBN", shortened(arrays))

    @classmethod
    def load(cls, path: File) -> Self:
        """Read a net that `save` wrote."""
        arrays = load_arrays(path, "DBN")

        def series(prefix: str) -> list[Array]:
            return [v for name, v in arrays.items() if name.startswith(prefix)]

        with whole(path):
            p, q = (SigmoidBeliefNet(series(f"{name}W"), series(f"{name}b")) for name in "pq")
            return cls(p, q, RBM(*(arrays[name] for name in "Wab")))

    def _split(self, rows: Array) -> tuple[Array, Array]:
        """The part of a top parameter that belongs to the code, and the part of the labels."""
        if not self.classes:
            raise ValueError("this net has no label units: train it with labels")
        return rows[: -self.classes], rows[-self.classes :]

    def _by_blocks(self, f: Callable[[Array], Array], x: ArrayLike) -> Array:
        """f of the checked rows of x, a block at a time. A single row gets a single answer."""
        x = as_rows(x, self.M, floats=False)
        found = in_blocks(f, as_table(x, self.M, floats=False), ROWS, axis=0)
        return found if x.ndim > 1 else found[0]
