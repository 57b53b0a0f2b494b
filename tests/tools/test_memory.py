"""The measure of memory that the notebooks' limit rests on."""

import numpy as np

from books import ROOT, Book


def test_a_process_counts_its_own_peak_and_not_its_parents():
    held = np.ones(400 * 2**20, dtype=np.uint8)
    code = "from booktools.memory import *; b'x' * 100 * 2**20; print(peak_megabytes())"
    assert 100 < float(Book(ROOT).python("-c", code)) < held.nbytes / 2**20 / 2
