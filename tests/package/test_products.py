"""Every route to a product, against the plain product in NumPy."""

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from boltzmann.fast import products
from boltzmann.fast.products import BinaryRows
from boltzmann.fast.tensors import as_tensor

seeded = settings(max_examples=60, deadline=None, derandomize=True)
rows, widths, shares = st.integers(1, 140), st.integers(1, 300), st.floats(0, 1)
FORMS = [as_tensor, torch.tensor, lambda x: as_tensor(x.T).T, lambda x: torch.tensor(1.0 * x)]


def assert_multiplies_as(bits, x, N):
    rng = np.random.default_rng(0)
    W, q = rng.normal(size=(x.shape[1], N)), rng.normal(size=(len(x), N))
    with products.threads_for(0):
        assert_allclose(bits.times(as_tensor(W)), x @ W, atol=2e-4)
        assert_allclose(bits.times(as_tensor(W), as_tensor(W[0])), x @ W + W[0], atol=2e-4)
        assert_allclose(bits.T @ as_tensor(q), x.T @ q, atol=2e-4)
    assert_allclose(bits.mean(0), x.mean(0), atol=1e-6)
    assert np.array_equal(bits.table, x)


@seeded
@given(rows, rows, widths, widths, shares, shares, st.sampled_from(FORMS))
@example(128, 129, 300, 200, 0.45, 0.45, as_tensor)  # added up in strips, the last one narrower
@example(64, 64, 300, 200, 0, 0, as_tensor)  # no ones at all
@example(100, 1, 300, 200, 0.3, 1, as_tensor)  # a large table above one too small to search
def test_tables_and_their_stack_multiply_as_they_should(n, m, M, N, share, other_share, form):
    rng = np.random.default_rng(n)
    x, y = rng.random((n, M)) < share**2, rng.random((m, M)) < other_share**2
    x[0] = x[:, -1] = y[-1] = False  # an empty row is where a sum of picked rows can slip
    top, low = BinaryRows.of(form(x), N), BinaryRows.of(form(y), N)
    assert_multiplies_as(top, x, N)
    assert_multiplies_as(top.above(low), np.vstack([x, y]), N)


@pytest.mark.parametrize("n", [255, 256, 2**16])
def test_a_column_may_hold_more_ones_than_a_short_integer_counts(n):
    x = np.tile(np.arange(9) == 2, (n, 1))
    bits = BinaryRows.of(as_tensor(x), 100)
    assert bits.ones is not None
    assert_allclose((bits.T @ torch.ones(n, 1))[:, 0], x.sum(0))
    assert_allclose(bits.mean(0), x.mean(0))


@pytest.mark.parametrize(("share", "N", "searched"), [(0.1, 99, 1), (0.5, 99, 0), (0.1, 9, 0)])
def test_only_a_sparse_table_beside_a_wide_matrix_is_searched(share, N, searched):
    x = np.random.default_rng(0).random((100, 500)) < share
    assert (BinaryRows.of(as_tensor(x), N).ones is not None) == searched


@seeded
@given(rows, widths, widths)
def test_a_dense_product_takes_weights_in_either_order(n, M, N):
    rng = np.random.default_rng(n)
    x, W = rng.random((n, M)), rng.normal(size=(M, N))
    for weights in as_tensor(W), as_tensor(W.T).T:
        found = products.product(as_tensor(x), weights, as_tensor(W[0]))
        assert_allclose(found, x @ W + W[0], atol=2e-4)


def test_small_products_get_few_threads(monkeypatch):
    chosen = []
    monkeypatch.setattr(torch, "get_num_threads", lambda: 8)
    monkeypatch.setattr(torch, "set_num_threads", chosen.append)
    for shares in (0, 3, 1000):
        with products.threads_for(shares * products.SHARE):
            pass
    assert chosen == [1, 8, 3, 8, 8, 8]
