"""An RBM as float32 PyTorch tensors: its inputs and its gradient, by hand."""

from typing import NamedTuple, Self

import torch
from torch import Tensor

from ..rbm import RBM
from .binary_rows import BinaryRows
from .devices import as_tensor
from .products import product


class Tensors(NamedTuple):
    """W: (M, N), a: (M,), b: (N,). Unlike those of an `RBM`, they may be changed in place."""

    W: Tensor
    a: Tensor
    b: Tensor

    @classmethod
    def of(cls, model: RBM, device: torch.device | str = "cpu") -> Self:
        """A copy of the parameters of one binary RBM."""
        if not isinstance(model, RBM) or model.W.ndim != 2:
            raise ValueError("this needs one binary RBM: not a stack, nor another kind of machine")
        return cls(*(as_tensor(v, device) for v in (model.W, model.a, model.b)))

    def hidden_input(self, x: Tensor | BinaryRows) -> Tensor:
        """b + xW, for an x of zeros and ones: (n, M) → (n, N)."""
        return BinaryRows.of(x, len(self.b)).times(self.W, self.b)

    def visible_input(self, h: Tensor) -> Tensor:
        """a + hWᵀ: (n, N) → (n, M)."""
        return product(h, self.W.T, self.a)


def gradient(x: BinaryRows, q: Tensor, x_model: BinaryRows, q_model: Tensor) -> Tensors:
    """⟨x qᵀ⟩, ⟨x⟩ and ⟨q⟩ over the data, minus the same over the chains."""
    X = x.above(x_model)
    Q = torch.cat([q / len(x), q_model / -len(x_model)])
    return Tensors(W=X.T @ Q, a=x.mean(0) - x_model.mean(0), b=Q.sum(0))


def centre(g: Tensors, mu: Tensor, lam: Tensor) -> None:
    """Turn the gradient g, in place, into the step of a machine written in x − μ and h − λ."""
    g.W.addmm_(torch.stack([mu, g.a]).T, torch.stack([g.b, lam]), alpha=-1)
    g.a.addmv_(g.W, lam, alpha=-1)
    g.b.addmv_(g.W.T, mu, alpha=-1)
