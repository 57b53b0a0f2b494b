"""An RBM as float32 PyTorch tensors on a device that works, and its gradient by hand."""

import warnings
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from .._core import Array
from ..rbm import RBM
from .draws import bernoulli_source
from .products import BinaryRows, product

Device = str | torch.device | None


def as_device(device: Device) -> torch.device:
    """The named device, checked. None picks a CUDA GPU if one works, and else the CPU."""
    if device is None:
        return torch.device("cpu" if _fault("cuda") else "cuda")
    if fault := _fault(device):
        raise ValueError(f'device {device!r} is not available here; use device="cpu": {fault}')
    return torch.device(device)


def _fault(device: str | torch.device) -> str:
    """Why the trainers cannot use this device, or "" if they can.

    A card that this PyTorch was not built for counts as available and holds tensors. It fails
    only when it computes, so try that. What PyTorch warns of meanwhile becomes part of the reason.
    """
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        try:
            chosen = torch.device(device)
            if chosen.type == "cuda" and not torch.cuda.is_available():
                raise RuntimeError("PyTorch finds no CUDA GPU")
            if chosen.type != "cpu":
                p = torch.ones(2, 2, device=chosen)
                draw = bernoulli_source(np.random.default_rng(0), chosen)
                draw((p @ p).sigmoid()).sum().item()
        except Exception as error:  # each backend has errors of its own
            return " ".join([repr(error), *(str(warning.message) for warning in heard)])
    return ""


def as_tensor(array: ArrayLike, device: torch.device | str = "cpu") -> Tensor:
    """A float32 copy on `device`."""
    return torch.from_numpy(np.array(array, dtype=np.float32, order="C")).to(device)


def as_array(tensor: Tensor) -> Array:
    """A NumPy copy."""
    return np.array(tensor.cpu().numpy())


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
        return BinaryRows.of(x, self.W.shape[1]).times(self.W, self.b)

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
