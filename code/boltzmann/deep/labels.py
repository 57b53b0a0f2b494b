"""One-of-K label units, and the trainer of a top RBM that has them.

They are the last K visible units of the RBM, and exactly one is on. U, (K, N), holds their
weights and c, (K,), their biases.
"""

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import pad

from .._core import Array
from .._core.inputs import as_labels
from ..fast.draws import Draw
from ..fast.products import BinaryRows
from ..fast.tensors import Tensors
from ..fast.trainer import Settings, Trainer


def as_one_of(labels: ArrayLike | None, K: int, n: int) -> Array:
    """The labels, (n,), as the states of a net's K label units, (n, K). K may be 0."""
    if labels is not None and not K:
        raise ValueError("this net has no label units: give the labels to `greedy` as well")
    return np.eye(K)[as_labels(labels, K, n)] if K else np.zeros((n, 0))


class TopTrainer(Trainer):
    """The top RBM in training, with K label units or none, whose step is `boost` times as long.

    A label is one unit among hundreds, so its weights must grow far larger than the others.
    """

    def __init__(self, rbm: Tensors, mu: Tensor, settings: Settings, K: int, boost: float) -> None:
        super().__init__(rbm, mu, settings)
        self.K, self.boost = K, boost

    def learn(self, code: Tensor, y: Tensor, done: float, draw: Draw) -> Tensor:
        """Update on codes, (n, V), and their labels, (n, K). Returns the chains' codes."""
        V = code.shape[1]
        U, c = self.machine.W[V:], self.machine.a[V:]
        before = U.clone()
        self.update(torch.cat([code, y], dim=1), done, draw)
        extra = (U - before).mul_(self.boost - 1)
        U.add_(extra)
        c.sub_(extra @ self.lam)  # as centring does, so that no label gains on average
        return self.chains.floats()[:, :V]

    def upward(self, x: BinaryRows, first: int, draw: Draw) -> tuple[Tensor, Tensor]:
        """Each chain opens by redrawing its label from p(y | its code)."""
        if not self.K:
            return super().upward(x, first, draw)
        U, c = self.machine.W[-self.K :], self.machine.a[-self.K :]
        z = self.machine.hidden_input(x)
        start = z[first:].addmm(x.floats()[first:, -self.K :], U, alpha=-1)
        start.addmm_(one_of(label_scores(start, U, c), draw), U)
        return z.sigmoid_(), start.sigmoid_()

    def draw_x_given_h(self, h: Tensor, draw: Draw) -> BinaryRows:
        """The code's units are drawn one by one, and the label's as one of K."""
        if not self.K:
            return super().draw_x_given_h(h, draw)
        z = self.machine.visible_input(h)
        y = one_of(z[:, -self.K :], draw)
        x = draw(z.sigmoid_())
        x[:, -self.K :] = y
        return BinaryRows.of(x, self.N)


def one_of(scores: Tensor, draw: Draw) -> Tensor:
    """One label for each row, with probability softmax(scores): (n, K) → (n, K).

    Each label tosses a coin for its share of the probability that the earlier ones have left,
    and the first to succeed is on.
    """
    here = scores.cpu() if scores.is_mps else scores  # older PyTorch has no logcumsumexp on MPS
    left = here.flip(1).logcumsumexp(1).flip(1).to(scores.device)
    coins = draw((scores - left).exp_())
    return coins.mul_(coins.cumsum(1) == 1)


def label_scores(z: Tensor, U: Tensor, c: Tensor) -> Tensor:
    """log p(y | v) up to a constant, where the code v gives the hidden units the input z, (n, N).

    It is c + Σ_j [softplus(z_j + U_yj) − softplus(z_j)], and each term is log(σ(−z) + σ(z) e^U).
    As many factors share one logarithm as can be multiplied within float32.
    """
    group = int((80 / U.abs().max()).nan_to_num(1).clamp(1, 8))
    z, U = (pad(v, (0, -v.shape[1] % group)) for v in (z, U))  # U = 0 gives factors of 1
    factors = torch.addcmul(z.neg().sigmoid_()[:, None], z.sigmoid()[:, None], U.exp())
    return factors.unflatten(2, (group, -1)).prod(2).log_().sum(2).add_(c)
