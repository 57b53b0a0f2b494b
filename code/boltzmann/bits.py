"""Multiply by a table of zeros and ones without multiplying: add up the rows that its ones pick.

Seven pixels in eight of a handwritten digit are 0, so most of a dense product is wasted. Finding
the ones can take as long as adding up the rows, so a table finds them once, for all its products.
The result is the plain product, up to the order of float32 additions.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .arrays import Array
from .products import is_large_on_cpu, product

SPARSE = 0.27  # above this share of ones, a dense product is quicker than adding up rows
SEARCH = 10  # searching a table costs as much as adding up this many columns for each entry
STRIP = 64  # columns to add up at a time, when there is much to add
REUSE = 20  # much: so many additions for each row that is read or written


class Ones(NamedTuple):
    """Where the ones are, row by row: at (i, j). `firsts` says where each row begins in them."""

    i: Array
    j: Array
    firsts: Array


class Bits:
    """A table of zeros and ones, (n, M), to be made by `Bits.of`.

    table: bytes if it is large and on the CPU, and else floats.
    ones: None where a dense product is quicker.
    """

    def __init__(self, table: Tensor, ones: Ones | None = None) -> None:
        self.table, self.ones = table, ones
        self.n, self.M = table.shape

    @staticmethod
    def of(x: "Tensor | Bits", N: int) -> "Bits":
        """x, which must not change afterwards, made ready to multiply matrices of N columns."""
        if isinstance(x, Bits):
            return x
        if not is_large_on_cpu(x, N) or x.numel() >= 2**29:  # positions are 32-bit, for speed
            return Bits(x.float())
        on = x.numpy().astype(bool, copy=False)
        table, M = torch.from_numpy(on.view(np.uint8)), on.shape[1]
        if np.count_nonzero(on) > (SPARSE - SEARCH / N) * on.size:
            return Bits(table)
        places = on.ravel().nonzero()[0].astype(np.int32)
        firsts = places.searchsorted(np.arange(0, on.size, M, dtype=np.int32)).astype(np.int32)
        i = places // M
        return Bits(table, Ones(i, places - i * M, firsts))

    def floats(self) -> Tensor:
        """The table in float32."""
        return self.table.float()

    def above(self, other: "Bits") -> "Bits":
        """These rows, and then those of `other`."""
        table, top, low = torch.cat([self.table, other.table]), self.ones, other.ones
        if top is None or low is None:
            return Bits(table)
        moved = low.i + self.n, low.j, low.firsts + len(top.i)
        return Bits(table, Ones(*map(np.concatenate, zip(top, moved, strict=True))))

    def mean(self) -> Tensor:
        """The share of ones in each column: (M,)."""
        if self.table.is_floating_point():
            return self.table.mean(0)
        return torch.from_numpy(self._counts() / np.float32(self.n))

    def times(self, W: Tensor, bias: Tensor | None = None) -> Tensor:
        """x @ W, plus the bias if there is one: (M, N), (N,) → (n, N)."""
        if self.ones is None:
            return product(self.floats(), W, bias)
        sums = _add_up(W, self.ones.j, self.ones.firsts)
        return sums if bias is None else sums.add_(bias)

    def transposed_times(self, q: Tensor) -> Tensor:
        """xᵀ @ q: (n, N) → (M, N)."""
        if self.table.is_floating_point():
            return product(self.table.T, q)
        if self.ones is None:  # the product needs its rows in order, and bytes are quick to move
            return product(torch.from_numpy(self.table.numpy().T.copy()).float(), q)
        shift, counts = (self.n - 1).bit_length(), self._counts()
        i = self.ones.j << shift | self.ones.i  # sorting these puts the ones column by column
        i.sort()
        i &= 2**shift - 1
        return _add_up(q, i, counts.cumsum(dtype=np.int32) - counts)

    def _counts(self) -> Array:
        return np.add.reduce(self.table.numpy(), 0, np.int16 if self.n < 2**15 else np.int32)


def _add_up(W: Tensor, rows: Array, firsts: Array) -> Tensor:
    """The sum of W[rows] from each of `firsts` up to the next."""
    picks = torch.from_numpy(rows), torch.from_numpy(firsts)
    busy = len(rows) >= REUSE * (W.shape[0] + len(firsts))
    if not busy or W.shape[1] <= 2 * STRIP or torch.get_num_threads() > 1:
        return torch.embedding_bag(W, *picks)[0]
    # The rows of a narrow strip stay in a core's nearest cache, which repays the copying.
    strips = (strip.contiguous() for strip in W.split(STRIP, 1))
    return torch.cat([torch.embedding_bag(strip, *picks)[0] for strip in strips], 1)
