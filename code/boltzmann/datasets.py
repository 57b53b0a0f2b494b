"""The data that the book learns from. Nothing is downloaded."""

from pathlib import Path

import numpy as np

from ._core import Array, Seed, as_count
from .enumeration import check_size, states

_HERE = Path(__file__).resolve().parent
#: The folder of data. An installed package carries it; in a checkout it lies beside code/.
DATA = _HERE / "data" if (_HERE / "data").is_dir() else _HERE.parents[1] / "data"


def bars_and_stripes(side: int = 3) -> Array:
    """Every square image made of whole rows or of whole columns, once each and flattened.

    Shape (2^(side + 1) − 2, side²): the blank and the full image are both bars and stripes.
    """
    check_size(as_count(side, "side"), 12, "draw random rows and repeat them")
    lines = states(side)
    return np.unique(np.vstack([np.repeat(lines, side, axis=1), np.tile(lines, side)]), axis=0)


def mnist(split: str = "train", pixels: str = "threshold", rng: Seed = 0) -> tuple[Array, Array]:
    """Handwritten digits, (n, 784) in float32, and their labels, (n,).

    split: "train" (60,000 images) or "test" (10,000).
    pixels: "grey" keeps values in [0, 1]; "threshold" sets those above 0.5 to 1 and the rest
        to 0; "sampled" sets each to 1 with its grey value as the probability.
    rng: for "sampled". The default gives the same images every time.
    """
    if split not in ("train", "test"):
        raise ValueError(f'split must be "train" or "test", not {split!r}')
    if pixels not in ("grey", "threshold", "sampled"):
        raise ValueError(f'pixels must be "grey", "threshold" or "sampled", not {pixels!r}')
    with np.load(DATA / "mnist.npz") as file:
        x, labels = file[f"x_{split}"].astype(np.float32), file[f"y_{split}"].astype(np.int64)
    x /= 255
    if pixels != "grey":
        rng = np.random.default_rng(rng)
        for block in np.split(x, len(x) // 1000):  # in place, to spare memory
            cut = 0.5 if pixels == "threshold" else rng.random(block.shape, dtype=np.float32)
            block[:] = block > cut
    return x, labels
