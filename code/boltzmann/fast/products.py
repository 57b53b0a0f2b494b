"""Matrix products for the PyTorch code, each by the quickest route that the machine offers.

Every route gives the plain product, up to the order of float32 additions.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

SMALL = 200_000  # multiplications; below this, choosing a route costs more than it saves
SHARE = 3_000_000  # multiplications; a thread that gets fewer costs about what it saves

# PyTorch's default library for CPU products takes a slow path on some AMD processors, and oneDNN
# does not. The public way to it, `to_mkldnn`, makes copies that add 3 to 24% to a run's time.
_ONEDNN = torch.backends.cpu.get_cpu_capability().startswith("AVX") and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)


def product(x: Tensor, W: Tensor, bias: Tensor | None = None) -> Tensor:
    """x @ W, plus the bias if there is one: (n, M), (M, N), (N,) → (n, N)."""
    if _ONEDNN and is_large_on_cpu(x, W.shape[1]):
        return torch.ops.mkldnn._linear_pointwise.default(x, W.T, bias, "none", [], "")
    return x @ W if bias is None else torch.addmm(bias, x, W)


@contextmanager
def threads_for(multiplications: int) -> Iterator[None]:
    """For now, keep PyTorch to as many of its threads as products of this size can employ."""
    usual = torch.get_num_threads()
    torch.set_num_threads(min(usual, max(1, multiplications // SHARE)))
    try:
        yield
    finally:
        torch.set_num_threads(usual)


def is_large_on_cpu(x: Tensor, N: int) -> bool:
    """Whether it pays to choose a route for the product of x with a matrix of N columns."""
    return x.is_cpu and x.numel() * N >= SMALL
