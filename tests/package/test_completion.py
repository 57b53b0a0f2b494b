import numpy as np
import pytest

from boltzmann.completion import fill_in
from boltzmann.enumeration import states
from boltzmann.likelihood import visible_distribution
from boltzmann.rbm import RBM

MODEL, KNOWN = RBM.random(4, 3, 0, scale=1.5), [True, False, True, False]


def test_missing_units_follow_their_exact_conditional_distribution():
    x, n = states(4), 20_000
    p = visible_distribution(MODEL) * (x[:, 0] == 1) * (x[:, 2] == 0)
    last = fill_in(MODEL, np.tile([1, 0, 0, 0], (n, 1)), KNOWN, 40, rng=0)[-1]
    assert (last[:, KNOWN] == [1, 0]).all()
    assert (np.abs(last.mean(0) - p @ x / p.sum()) < 4 * last.std(0) / np.sqrt(n) + 1e-12).all()


def test_missing_entries_are_neither_read_nor_changed():
    x = np.array([1, np.nan, 0, np.nan])
    found = fill_in(MODEL, x, ~np.isnan(x), 5, rng=0)
    assert np.array_equal(found, fill_in(MODEL, [1, 1, 0, 1], [1, 0, 1, 0], 5, rng=0))
    assert np.isnan(x).sum() == 2


@pytest.mark.parametrize(
    ("x", "known", "cause"),
    [
        ([1, 0, 0, 0], [0, 2], "4 columns"),
        ([1, 0, 0], KNOWN, "columns"),
        ([np.nan, 0, 0, 0], KNOWN, "NaN"),
        ([0.5, 0, 0, 0], KNOWN, "only 0 and 1"),
    ],
)
def test_bad_input_is_named(x, known, cause):
    with pytest.raises(ValueError, match=cause):
        fill_in(MODEL, x, known)


@pytest.mark.parametrize("x", [[1, 0, 0, 0], [[1, 0, 0, 0]] * 3])
def test_each_machine_of_a_stack_fills_in_its_own_copy(x):
    sure = [RBM(np.zeros((4, 3)), np.full(4, bias), np.zeros(3)) for bias in (-99, 99)]
    found = fill_in(RBM.stack(sure), x, KNOWN, 5, rng=0)
    assert found.shape == (5, 2, len(np.atleast_2d(x)), 4)
    assert np.allclose(found[:, 0], [1, 0, 0, 0]) and np.allclose(found[:, 1], [1, 1, 0, 1])
