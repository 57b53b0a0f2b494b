"""An RBM as an ordinary PyTorch module, trained by automatic differentiation.

It reaches the gradient by another route than `fast` does, so each checks the other.
"""

import torch
from torch import Tensor, nn

from .rbm import RBM

softplus = nn.Softplus(threshold=40)  # it returns z itself above this, which is exact to float64


class TorchRBM(nn.Module):
    """The methods of `RBM`, for tensors of floats: x, (n, M), and h, (n, N)."""

    def __init__(self, model: RBM, dtype: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.W = nn.Parameter(torch.tensor(model.W, dtype=dtype))
        self.a = nn.Parameter(torch.tensor(model.a, dtype=dtype))
        self.b = nn.Parameter(torch.tensor(model.b, dtype=dtype))

    def free_energy(self, x: Tensor) -> Tensor:
        return -x @ self.a - softplus(self.b + x @ self.W).sum(-1)

    def p_h_given_x(self, x: Tensor) -> Tensor:
        return torch.sigmoid(self.b + x @ self.W)

    def p_x_given_h(self, h: Tensor) -> Tensor:
        return torch.sigmoid(self.a + h @ self.W.T)

    def gibbs_step(self, x: Tensor) -> Tensor:
        h = torch.bernoulli(self.p_h_given_x(x))
        return torch.bernoulli(self.p_x_given_h(h))

    def surrogate(self, x: Tensor, x_model: Tensor) -> Tensor:
        """A number whose gradient is minus the CD update."""
        return self.free_energy(x).mean() - self.free_energy(x_model.detach()).mean()
