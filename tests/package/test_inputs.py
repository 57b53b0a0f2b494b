"""Usual forms of input give the same answer; wrong input is refused, with the cause."""

import ast
import inspect
import io
import pickle
import re
import tracemalloc
from collections.abc import Iterator
from dataclasses import is_dataclass

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import torch
from matplotlib.axes import Axes
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from boltzmann import ais, bayesnet, deep, enumeration, fast, kernels, markov, plots
from boltzmann.beliefnet import SigmoidBeliefNet
from boltzmann.blockgibbs import run_chains, transition_matrix
from boltzmann.completion import fill_in
from boltzmann.datasets import mnist
from boltzmann.demos.kit import Demo
from boltzmann.distributions import total_variation
from boltzmann.general import BoltzmannMachine
from boltzmann.learning import exact_gradient, expected_cd_gradient, train
from boltzmann.likelihood import log_likelihood, log_partition, visible_distribution
from boltzmann.phases import CD, PCD, Clamped, Exact, Tempered
from boltzmann.rbm import RBM, GaussianRBM
from calls import (
    CALLS,
    FIT,
    GAUSSIAN,
    GENERAL,
    LABELLED,
    MODEL,
    NET,
    QUICK,
    SAMPLES,
    SPRINKLER,
    P,
    Rows,
    T,
    X,
    Y,
    band,
)  # fmt: skip
from oracles import all_states
from source_tree import public_definitions

BIG = RBM.random(784, 500, 0)


def exact(kind):
    """Convert the arrays that this type can hold exactly."""
    return lambda x: x.astype(kind) if np.array_equal(np.abs(x).astype(kind), x) else x


def framed(x):
    """A data frame or series whose labels are not the positions."""
    if x.ndim == 0:
        return x
    index = np.arange(len(x))[::-1]
    return pd.Series(x, index) if x.ndim == 1 else pd.DataFrame(x, index).add_prefix("pixel")


def nullable(x):
    return framed(x).convert_dtypes() if x.ndim else x


def mixed(x):
    if x.ndim < 2 or not np.isin(x, (0, 1)).all():
        return x
    frame = framed(x)
    return frame.astype(dict(zip(frame, ["bool", "Int8", "category", "boolean"], strict=False)))


FORMS = {
    "bool": exact(bool),
    "uint8": exact(np.uint8),
    "int64": exact(np.int64),
    "float16": exact(np.float16),
    "float32": exact(np.float32),
    "big-endian": exact(">f8"),
    "objects": exact(object),
    "by columns": lambda x: x.copy("F"),
    "strided": lambda x: np.stack([x, x], axis=-1)[..., 0],
    "backwards": lambda x: np.flip(np.flip(x).copy()),
    "read-only": lambda x: np.broadcast_to(x, x.shape),
    "list": np.ndarray.tolist,
    "masked": np.ma.array,
    "frame": framed,
    "nullable frame": nullable,
    "mixed frame": mixed,
    "sparse": lambda x: sparse.csr_matrix(x) if x.ndim == 2 else x,
    "tensor": lambda x: torch.tensor(exact(bool)(x)),
    "bfloat16": lambda x: torch.tensor(x, dtype=torch.bfloat16),
    "sparse tensor": lambda x: torch.tensor(x).to_sparse(),
    "tensor with gradient": lambda x: torch.tensor(x, requires_grad=True),
    "list of tensors": lambda x: list(torch.tensor(x, requires_grad=True)) if x.ndim > 1 else x,
}


def first(x):
    return np.arange(x.size).reshape(x.shape) == 0


def holed(x):
    return np.where(first(x), np.nan, x)


# Each fault, and what the message must say. These apply to every array.
MISSING = "NaN|has the states"
FAULTS = [
    (holed, MISSING),
    (lambda x: np.where(first(x), -np.inf, x), MISSING),
    (lambda x: np.ma.array(x, mask=first(x)), MISSING),
    (lambda x: nullable(holed(x)), MISSING),
    (lambda x: x + 1j, "real numbers.*complex|has the states"),
    (lambda x: np.full(x.shape, "yes"), "real numbers.*yes|has the states"),
    (lambda x: x.astype(int).astype("M8[D]"), "real numbers.*datetime|has the states"),
]


def faults_of(rows):
    """The further faults of samples."""
    yield lambda x: x[:0], "is empty.*one row for each sample"
    yield lambda x: [*x.tolist(), [0]], "rectangular"
    yield lambda x: x.reshape(len(x), -1, 1), "flatten each image"
    if rows.width:
        yield lambda x: x[:, 1:], "must have . columns.*one column for each unit"
        yield lambda x: np.c_[x, 9 * Y], "must have . columns.*drop any column of labels"
        yield np.transpose, "transposing"
    if rows.values != "real":
        yield lambda x: (255 * x).astype(np.uint8), "from 0 to 255: divide 0-255 pixels by 255"
        yield lambda x: 2 * x - 1, r"from -1 to 1: convert ±1 spins with \(s \+ 1\) / 2"
        yield lambda x: 3 * x - 2, "rescale"
    if rows.values == "binary":
        yield lambda x: x / 2, "only 0 and 1: threshold or sample"


def varied(arguments, change):
    """The arguments, with `change(its marker or itself, a copy)` in the place of each array."""
    if isinstance(arguments, Rows | np.ndarray):
        return change(arguments, getattr(arguments, "array", arguments).copy())
    if isinstance(arguments, dict):
        return {name: varied(value, change) for name, value in arguments.items()}
    if isinstance(arguments, list | tuple):
        return type(arguments)(varied(value, change) for value in arguments)
    return arguments


def arrays_in(arguments):
    found = []
    varied(arguments, lambda given, _: found.append(given))
    return found


def numbers(result):
    """Every number in a result, be it a model, a run, a figure or a demo."""
    if isinstance(result, Demo):
        result = np.nan_to_num(numbers(result.at().tables))  # NaN lifts the pen
    if isinstance(result, Axes):
        plt.close(result.figure)
        result = [[v.get_xydata() for v in result.lines], [v.get_array() for v in result.images]]
    if isinstance(result, Iterator):
        result = next(result)
    if is_dataclass(result) or isinstance(result, bayesnet.BayesNet):
        result = vars(result)
    if isinstance(result, dict):
        result = list(result.values())
    if isinstance(result, list | tuple):
        return [number for part in result for number in numbers(part)]
    return np.ravel(result).tolist() if np.asarray(result).dtype.kind in "biuf" else []


def snapshot(arguments):
    """Bytes that differ if the arguments have changed. Tensors and frames count by their values."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, value):
            if isinstance(value, torch.Tensor):
                return str((value.detach().to_dense().tolist(), value.requires_grad))
            if isinstance(value, pd.DataFrame | pd.Series):
                return str((value.to_dict(), value.dtypes))

    Pickler(file := io.BytesIO()).dump(arguments)
    return file.getvalue()


def name_of(function):
    function = inspect.unwrap(getattr(function, "func", function))
    return f"{function.__module__}.{function.__qualname__}"


every_call = pytest.mark.parametrize(
    ("call", "arguments"),
    [pytest.param(f, given, id=name_of(f).removeprefix("boltzmann.")) for f, *given in CALLS],
)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_the_table_has_every_call_that_takes_a_readers_arrays():
    plumbing = (
        "boltzmann._core.",
        "boltzmann.checks.",
        "boltzmann.demos.kit.",
        ".as_",
        "storage",
    )
    plumbing += (".sums.explanations",)  # the first step of `SigmoidBeliefNet.gradient`
    plumbing += (".Annealer.",)  # the two estimators of `ais` hand it their arrays untouched
    taking = {
        name.removesuffix(".__init__")
        for name, node in public_definitions().items()
        if isinstance(node, ast.FunctionDef)
        and re.search(
            r"\b(ArrayLike|Visible|Hidden|Batch|State|Data|Energies)\b", ast.unparse(node.args)
        )
        and not any(part in name for part in plumbing)
    }
    assert "boltzmann.fast.fitting.fit" in taking
    assert taking <= {name_of(call) for call, *_ in CALLS}


@every_call
def test_every_form_gives_the_same_result_and_is_left_alone(call, arguments):
    clean = numbers(call(*varied(arguments, lambda _, x: x)))
    assert clean and np.isfinite(clean).all()
    for name, form in {"float64": np.asarray, **FORMS}.items():
        given = varied(arguments, lambda _, x, form=form: form(x))
        before = snapshot(given)
        assert_allclose(numbers(call(*given)), clean, rtol=1e-12, atol=1e-12, err_msg=name)
        assert snapshot(given) == before, name


@every_call
def test_every_fault_in_every_array_is_named(call, arguments):
    for place, array in enumerate(arrays_in(arguments)):
        for fault, message in [*FAULTS, *(faults_of(array) if isinstance(array, Rows) else ())]:
            if call is band and message == MISSING:
                continue  # a gap in the curve, as elsewhere in Matplotlib
            changes = iter([*[np.asarray] * place, fault])
            given = varied(arguments, lambda _, x, changes=changes: next(changes, np.asarray)(x))
            with pytest.raises(ValueError, match=message):
                call(*given)


every_call_with_rows = pytest.mark.parametrize(
    ("call", "arguments"),
    [
        entry
        for entry in every_call.args[1]
        if (marks := [v for v in arrays_in(entry.values[1]) if isinstance(v, Rows)])
        and all(rows.single for rows in marks)
    ],
)


@every_call_with_rows
def test_a_single_row_is_a_table_of_one(call, arguments):
    def with_row(form):
        def change(given, x):
            return (
                form(x[1]) if isinstance(given, Rows) else x[1:2] if given is P or given is Y else x
            )

        return numbers(call(*varied(arguments, change)))

    for form in (np.asarray, list, pd.Series):
        assert_allclose(with_row(form), with_row(np.atleast_2d), rtol=1e-12, atol=1e-12)


@every_call_with_rows
def test_constant_columns_give_finite_answers(call, arguments):
    def constant(given, x):
        return np.broadcast_to(x[0], x.shape) if isinstance(given, Rows) else x

    assert np.isfinite(numbers(call(*varied(arguments, constant)))).all()


def test_the_gaps_to_fill_in_may_be_missing_in_any_way():
    known = ~first(X)
    clean = fill_in(MODEL, X, known, 3, 0)
    for x in (holed(X), np.ma.array(X, mask=~known), nullable(holed(X))):
        assert_array_equal(fill_in(MODEL, x, known, 3, 0), clean)


def test_a_network_takes_samples_and_evidence_from_a_data_frame():
    frame = pd.DataFrame(SAMPLES).astype({"C": bool, "S": "Int64"}).assign(note="text")
    assert_array_equal(SPRINKLER.log_probability(frame), SPRINKLER.log_probability(SAMPLES))
    assert_array_equal(
        bayesnet.exact_posterior(SPRINKLER, "R", frame.loc[0, ["C", "W"]]),
        bayesnet.exact_posterior(SPRINKLER, "R", {"C": 0, "W": 1}),
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda: RBM.random(10**5, 10**5),
        lambda: RBM.from_base_rates(X, 10**9),
        lambda: BoltzmannMachine.random(10**5, 0),
        lambda: SigmoidBeliefNet.random([2, 10**5, 10**5]),
        lambda: NET.sample(10**9),
        lambda: LABELLED.dream([0], chains=10**9),
        lambda: run_chains(MODEL, X, 10**8),
        lambda: fill_in(BIG, np.broadcast_to(0.0, (10_000, 784)), np.ones(784)),
        lambda: markov.evolve(T, 0, 10**9),
        lambda: markov.simulate(T, 0, 10**9),
        lambda: train(MODEL, X, CD(), updates=10**9, rate=0.1),
        lambda: fast.fit(X, 10**9, **QUICK),
        lambda: fast.fit(sparse.coo_array((10**5, 10**5)), 2),
        lambda: fast.fit(torch.empty(10**5, 10**5, layout=torch.sparse_coo), 2),
        lambda: deep.greedy(X, [10**5, 10**5]),
        lambda: ais.estimate_log_partition(MODEL, X, chains=10**9),
        lambda: ais.estimate_log_partition(MODEL, X, temperatures=10**9),
    ],
)
def test_too_large_a_job_is_refused_before_memory_is_taken(call):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"numbers, over 100,000,000: \w"):
            call()
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


def test_a_gaussian_machine_may_learn_on_the_scale_that_it_was_made_for():
    wide = GaussianRBM(MODEL.W, np.full(4, 128), MODEL.b, 128)
    trained = train(wide, 255 * X, Exact(), updates=3, rate=1e-3).model
    assert log_likelihood(trained, 255 * X).mean() > log_likelihood(wide, 255 * X).mean()


def test_an_interrupted_run_leaves_its_arguments_as_they_were():
    def interrupt(gradient):
        raise KeyboardInterrupt

    arguments = MODEL, X.copy(), PCD(x=X.copy())
    before = snapshot(arguments)
    with pytest.raises(KeyboardInterrupt):
        train(*arguments, optimiser=interrupt, **FIT)
    assert snapshot(arguments) == before


def test_a_model_does_not_change_with_the_arrays_it_was_made_from():
    W = np.ones((4, 3))
    model = RBM(W, MODEL.a, MODEL.b)
    W[:] = 0
    assert model.W.all()
    with pytest.raises(ValueError, match="read-only"):
        model.W[:] = 0


def test_states_and_their_indices():
    assert_array_equal(enumeration.states(9), all_states(9))
    assert_array_equal(np.vstack(list(enumeration.state_blocks(9, 100))), all_states(9))
    assert_array_equal(enumeration.state_index(all_states(9)), range(512))
    assert_allclose(enumeration.histogram([[0, 1], [1, 1], [0, 1]]), [0, 2 / 3, 0, 1 / 3])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: log_partition(BIG), r"2\^500 \(about 3.3e150\) states.*annealed importance"),
        (lambda: log_likelihood(BIG, np.zeros(784)), r"2\^500"),
        (lambda: exact_gradient(BIG, np.zeros(784)), r"2\^500.*Gibbs sampling"),
        (lambda: log_partition(RBM.random(26, 26)), r"67,108,864\) states.*limit here is 25"),
        (lambda: log_partition(BoltzmannMachine.random(20, 20)), r"2\^40"),
        (lambda: visible_distribution(BIG), r"2\^784"),
        (lambda: enumeration.states(21), "2,097,152.*Instead, sample"),
        (lambda: enumeration.state_blocks(10**6), r"2\^1000000"),
        (lambda: transition_matrix(RBM.random(13, 2)), "8,192.*gibbs_step"),
        (lambda: expected_cd_gradient(BIG, np.zeros(784), 1), r"2\^784"),
        (lambda: kernels.random_scan(np.zeros(2**13)), "8,192"),
        (lambda: RBM(MODEL.W.T, MODEL.a, MODEL.b), r"a must have shape \(3,\).*not \(4,\)"),
        (lambda: RBM([1, 2], [1], [1]), r"W must have shape \(M, N\)"),
        (lambda: GaussianRBM([[1]], [1], [1], [0]), "sigma must be positive"),
        (lambda: BoltzmannMachine([[0, 1], [0, 0]], [0, 0]), "symmetric"),
        (lambda: MODEL.free_energy(X.reshape(5, 2, 2)), "flatten"),
        (lambda: MODEL.energy(X, np.zeros((2, 3))), "as many rows"),
        (lambda: markov.evolve([[1, 0], [0.5, 0.4]], 0, 1), "row 1 of T must sum to one.*0.9"),
        (lambda: markov.spectral_gap([[1.5, -0.5], [0, 1]]), "negative"),
        (lambda: markov.spectral_gap([[0.5, 0.5]]), "square"),
        (lambda: markov.evolve(np.eye(2), 2, 1), "from 0 to 1"),
        (lambda: kernels.metropolis_hastings([0, 0], np.ones((2, 2))), "of proposal must sum"),
        (lambda: kernels.metropolis_hastings([0, 0, 0], np.eye(2)), r"shape \(2,\)"),
        (lambda: kernels.fixed_order([0, 0, 0]), r"all 2\^n states"),
        (lambda: total_variation([1, 0], [1, 1]), "q must sum to one"),
        (lambda: train(MODEL, X, CD(0), **FIT), "k must be"),
        (lambda: train(MODEL, X, Exact(), updates=3, rate=-1), "rate must be"),
        (lambda: train(MODEL, X, Exact(), frozen=["sigma"], **FIT), "frozen must list"),
        (lambda: train(MODEL, X, Clamped(), **FIT), "Clamped does not work with RBM"),
        (lambda: train(GENERAL, X, PCD(), **FIT), "PCD does not work with BoltzmannMachine"),
        (lambda: train(GAUSSIAN, X, Tempered(), **FIT), "Tempered does not work with Gaussian"),
        (lambda: train(GAUSSIAN, 255 * X, CD(), **FIT), "from 0 to 255.*standardise"),
        (lambda: Tempered([0, 0.5, 1]), "start at 1"),
        (lambda: MODEL.statistics(X, np.ones(2)), "each of 5 rows"),
        (lambda: log_likelihood(MODEL, X, Y), "one number for each machine"),
        (lambda: log_likelihood(MODEL, X, ais.Estimate(1, 0, Y)), r"estimate's \.log_z"),
        (lambda: RBM.stack([MODEL, BIG]), "machines of one size"),
        (lambda: plots.images(np.zeros((401, 4)), 20), "401 images"),
        (lambda: plots.band(None, P, X.T, ""), "a row for each x"),
        (lambda: SPRINKLER.sample(1, clamped=SAMPLES), "one row at a time"),
        (lambda: mnist("valid"), "split must be"),
        (lambda: mnist("test", "gray"), "pixels must be"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
