"""One-of-K label units for the PyTorch trainer (Section 14.12).

They are the last K visible units of an RBM, and exactly one is on. U, (K, N), holds their
weights and c, (K,), their biases.
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import pad


def one_of(scores: Tensor, draw: Callable[[Tensor], Tensor]) -> Tensor:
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
