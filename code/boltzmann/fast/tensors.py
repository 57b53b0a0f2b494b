"""An RBM as float32 PyTorch tensors: its sampler and its gradient, by hand (Section 14.7)."""

import warnings
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from ..rbm import RBM
from .binary_rows import Bits
from .draws import toss
from .labels import label_scores, one_of
from .products import product

Draw = Callable[[Tensor], Tensor]  # from probabilities to zeros and ones


def as_device(device: str | torch.device | None) -> torch.device:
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


def bernoulli_source(rng: np.random.Generator, device: torch.device) -> Draw:
    """A function that sets each unit to 1 with a given probability, seeded from `rng`.

    Comparing with a uniform number is several times quicker than `torch.bernoulli`.
    """
    if device.type == "cpu":
        return lambda p: toss(p, rng)
    generator = torch.Generator(device).manual_seed(int(rng.integers(2**63)))
    return lambda p: torch.rand(p.shape, generator=generator, device=device).lt_(p)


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

    def rbm(self) -> RBM:
        """A copy as a NumPy machine."""
        return RBM(*(v.cpu().numpy() for v in self))

    def hidden_input(self, x: Tensor | Bits) -> Tensor:
        """b + xW, for an x of zeros and ones: (n, M) → (n, N)."""
        return Bits.of(x, self.W.shape[1]).times(self.W, self.b)

    def visible_input(self, h: Tensor) -> Tensor:
        """a + hWᵀ: (n, N) → (n, M)."""
        return product(h, self.W.T, self.a)

    def sweeps(self, q: Tensor, k: int, draw: Draw, classes: int = 0) -> tuple[Bits, Tensor]:
        """k sweeps of chains whose p(h|x) is q, (n, N). Returns the new x and its p(h|x).

        The last `classes` visible units are labels, of which exactly one is on.
        """
        for _ in range(k):
            z = self.visible_input(draw(q))
            y = one_of(z[:, -classes:], draw) if classes else None
            x = draw(z.sigmoid_())
            if y is not None:
                x[:, -classes:] = y
            chains = Bits.of(x, q.shape[1])
            q = self.hidden_input(chains).sigmoid_()
        return chains, q

    def relabelled(self, x: Tensor, z: Tensor, draw: Draw, classes: int) -> Tensor:
        """Redraw the labels of x from p(y | the rest of x), and give its new hidden input z."""
        U, c = self.W[-classes:], self.a[-classes:]
        z = z.addmm(x[:, -classes:], U, alpha=-1)
        return z.addmm_(one_of(label_scores(z, U, c), draw), U)


def gradient(x: Tensor | Bits, q: Tensor, x_model: Tensor | Bits, q_model: Tensor) -> Tensors:
    """⟨x qᵀ⟩, ⟨x⟩ and ⟨q⟩ over the data minus the same over the chains, where q = p(h|x).

    The two phases are stacked, with opposite signs, so that one product serves both.
    """
    x, x_model = Bits.of(x, q.shape[1]), Bits.of(x_model, q.shape[1])
    both = x.above(x_model)
    signed = torch.cat([q / x.n, q_model / -x_model.n])
    return Tensors(both.transposed_times(signed), x.mean() - x_model.mean(), signed.sum(0))


def centre(g: Tensors, mu: Tensor, lam: Tensor) -> None:
    """Turn the gradient g, in place, into the step of a machine written in x − μ and h − λ."""
    g.W.addmm_(torch.stack([mu, g.a]).T, torch.stack([g.b, lam]), alpha=-1)
    g.a.addmv_(g.W, lam, alpha=-1)
    g.b.addmv_(g.W.T, mu, alpha=-1)
