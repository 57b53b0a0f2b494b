import hashlib
import struct

import numpy as np
import pytest

from boltzmann.datasets import bars_and_stripes, mnist
from oracles import all_states

ORIGINAL_MD5 = {
    "train": ("6bbc9ace898e44ae57da46a324031adb", "a25bea736e30d166cdddb491f175f624"),
    "test": ("2646ac647ad5339dbf082846283269ea", "27ae3e4e09519cfbb04c329615203637"),
}


@pytest.mark.parametrize("split", ORIGINAL_MD5)
def test_mnist_is_the_original(split):
    x, labels = mnist(split, "grey")
    files = [
        struct.pack(">4i", 2051, len(x), 28, 28) + np.rint(255 * x).astype(np.uint8).tobytes(),
        struct.pack(">2i", 2049, len(x)) + labels.astype(np.uint8).tobytes(),
    ]
    assert tuple(hashlib.md5(file).hexdigest() for file in files) == ORIGINAL_MD5[split]


def test_binary_pixels():
    grey, sampled = mnist("test", "grey")[0], mnist("test", "sampled")[0]
    assert np.array_equal(mnist("test", "threshold")[0], grey > 0.5)
    assert np.array_equal(sampled, mnist("test", "sampled")[0])
    assert not np.array_equal(sampled, mnist("test", "sampled", rng=1)[0])
    for level in (0, 64, 191, 255):
        p, draws = level / 255, sampled[np.rint(255 * grey) == level].astype(float)
        assert set(np.unique(draws)) <= {0, 1}
        assert abs(draws.mean() - p) <= 5 * np.sqrt(p * (1 - p) / len(draws))


@pytest.mark.parametrize("side", [1, 2, 3])
def test_bars_and_stripes_are_all_the_images_of_whole_lines(side):
    images = all_states(side**2).reshape(-1, side, side)
    valid = [i.ravel() for i in images if (i == i[0]).all() or (i.T[0] == i.T).all()]
    assert np.array_equal(bars_and_stripes(side), valid)
