"""Matrix products by the quickest route. Each is exact, up to the order of float32 additions.

Seven pixels in eight of a handwritten digit are 0, so most of a dense product is wasted: it is
quicker to add up the rows that the ones pick. Finding the ones can take as long as that, so
`BinaryRows` finds them once, for all its products.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from .._core import Array

SMALL = 200_000  # multiplications; below this, choosing a route costs more than it saves
SHARE = 3_000_000  # multiplications; a thread that gets fewer costs about what it saves

# PyTorch's default library for CPU products takes a slow path on some AMD processors, and oneDNN
# does not. The public way to it, `to_mkldnn`, makes copies that add 3 to 24% to a run's time.
_ONEDNN = torch.backends.cpu.get_cpu_capability().startswith("AVX") and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)
SPARSE = 0.27  # above this share of ones, a dense product is quicker than adding up rows
SEARCH = 10  # searching a table costs as much as adding up this many columns for each entry
STRIP = 64  # columns to add up at a time, when there is much to add
REUSE = 20  # much: so many additions for each row that is read or written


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


class BinaryRows:
    """A table of zeros and ones, (n, M), to be made by `BinaryRows.of`.

    table: bytes if it is large and on the CPU, and else floats.
    ones: their places i M + j, in rising order; or None if a dense product is quicker.
    """

    def __init__(self, table: Tensor, ones: Array | None = None) -> None:
        self.table, self.ones = table, ones
        self.n, self.M = table.shape

    def __len__(self) -> int:
        return self.n

    @staticmethod
    def of(x: "Tensor | BinaryRows", N: int) -> "BinaryRows":
        """x, which must not change afterwards, made ready to multiply matrices of N columns."""
        if isinstance(x, BinaryRows):
            return x
        if not is_large_on_cpu(x, N) or x.numel() >= 2**29:  # positions are 32-bit, for speed
            return BinaryRows(x.float())
        on = x.numpy().astype(bool, copy=False)
        table = torch.from_numpy(on.view(np.uint8))
        if np.count_nonzero(on) > (SPARSE - SEARCH / N) * on.size:
            return BinaryRows(table)
        return BinaryRows(table, on.ravel().nonzero()[0].astype(np.int32))

    def floats(self) -> Tensor:
        """The table in float32."""
        return self.table.float()

    def above(self, other: "BinaryRows") -> "BinaryRows":
        """These rows, and then those of `other`."""
        table = torch.cat([self.table, other.table])
        if self.ones is None or other.ones is None:
            return BinaryRows(table)
        return BinaryRows(table, np.concatenate([self.ones, other.ones + self.n * self.M]))

    def mean(self, dim: Literal[0]) -> Tensor:
        """The share of ones in each column: (M,)."""
        if self.table.is_floating_point():
            return self.table.mean(dim)
        return torch.from_numpy(np.divide(_counts(self.table), self.n, dtype=np.float32))

    def times(self, W: Tensor, bias: Tensor | None = None) -> Tensor:
        """x @ W, plus the bias if there is one: (M, N), (N,) → (n, N)."""
        if self.ones is None:
            return product(self.floats(), W, bias)
        firsts = self.ones.searchsorted(np.arange(0, self.n * self.M, self.M, dtype=np.int32))
        j = self.ones - self.ones // self.M * self.M  # the remainder, far sooner than by %
        sums = _add_up(W, j, firsts)
        return sums if bias is None else sums.add_(bias)

    @property
    def T(self) -> "Transposed":
        """The transpose, for the product `x.T @ q`."""
        return Transposed(self.table, self.ones)


class Transposed(NamedTuple):
    """xᵀ, (M, n), as the `table` and the `ones` of x."""

    table: Tensor
    ones: Array | None

    def __matmul__(self, q: Tensor) -> Tensor:
        (table, ones), (n, M) = self, self.table.shape
        if table.is_floating_point():
            return product(table.T, q)
        if ones is None:  # the product needs its rows in order, and bytes are quick to move
            return product(torch.from_numpy(table.numpy().T.copy()).float(), q)
        i, counts, shift = ones // M, _counts(table), (n - 1).bit_length()
        pairs = (ones - i * M) << shift | i  # j in the high bits, and i in the low
        pairs.sort()
        return _add_up(q, pairs & (2**shift - 1), counts.cumsum(dtype=np.int64) - counts)


def _counts(table: Tensor) -> Array:
    return np.add.reduce(table.numpy(), 0, np.min_scalar_type(len(table)))


def _add_up(W: Tensor, rows: Array, firsts: Array) -> Tensor:
    """The sum of W[rows] from each of `firsts` up to the next."""
    picks, offsets = torch.from_numpy(rows), torch.from_numpy(firsts.astype(np.int32))
    busy = len(rows) >= REUSE * (W.shape[0] + len(firsts))
    if not busy or W.shape[1] <= 2 * STRIP or torch.get_num_threads() > 1:
        return embedding_bag(picks, W, offsets, mode="sum")
    # The rows of a narrow strip stay in a core's nearest cache, which repays the copying.
    strips = (strip.contiguous() for strip in W.split(STRIP, 1))
    return torch.cat([embedding_bag(picks, strip, offsets, mode="sum") for strip in strips], 1)
