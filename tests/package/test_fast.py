"""The PyTorch trainer against the NumPy definition, and as a reader would use it."""

import re

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from boltzmann import fast, learning
from boltzmann.datasets import bars_and_stripes, mnist
from boltzmann.enumeration import histogram
from boltzmann.fast import epochs, fitting, tensors
from boltzmann.fast.draws import bernoulli_source
from boltzmann.fast.products import BinaryRows
from boltzmann.fast.tensors import Tensors, as_device, as_tensor
from boltzmann.fast.trainer import Settings, Trainer
from boltzmann.likelihood import log_likelihood, visible_distribution
from boltzmann.phases import CD, PCD
from boltzmann.rbm import RBM

NO_GPU = pytest.mark.skipif(as_device(None).type != "cuda", reason="no CUDA GPU here")
DEVICES = ["cpu", pytest.param("cuda", marks=NO_GPU)]
BARS = bars_and_stripes(3)
EVERYTHING = Settings(rate=0.1, k=2, persistent=0.9, momentum=0.5, weight_decay=0.01)
seeded = settings(max_examples=25, deadline=None, derandomize=True)


def fit(data=BARS, n_hidden=4, **options):
    return fast.fit(data, n_hidden, **{"epochs": 3, "progress": False, "device": "cpu"} | options)


def distance(one, other):
    return max(np.abs(getattr(one, name) - getattr(other, name)).max() for name in "Wab")


class SameForEveryRow(np.random.Generator):
    """Uniform numbers that depend neither on the order of the rows nor on the precision."""

    def __init__(self):
        super().__init__(np.random.PCG64(0))

    def random(self, size, dtype=float):
        return np.tile(super().random(size[-1], np.float32), (size[0], 1)).astype(dtype)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("shape", [(12, 6, 4, 0.5), (50, 120, 80, 0.1), (50, 120, 40, 0.6)])
@pytest.mark.parametrize(
    ("k", "persistent", "falling", "momentum", "decay"),
    [(1, False, False, 0, 0), (3, False, True, 0.5, 0), (2, True, True, 0.8, 0.05)],
)
def test_a_whole_run_matches_the_numpy_definition(
    monkeypatch, device, shape, k, persistent, falling, momentum, decay
):
    n, M, N, density = shape
    data = np.random.default_rng(1).random((n, M)) < density
    start = RBM.from_base_rates(data, N, 2, scale=0.2)
    phase, rng, velocity = (PCD if persistent else CD)(k), SameForEveryRow(), {}

    def penalised(model, batch, _):
        found = model.statistics(batch)
        return found | {"W": found["W"] - decay * model.W}

    def with_momentum(gradient):
        velocity.update({key: momentum * velocity.get(key, 0) + g for key, g in gradient.items()})
        return velocity

    expected = learning.train(
        start, data, lambda model, batch, _: phase(model, batch, rng), updates=6, rate=0.02,
        falling=falling, positive=penalised, optimiser=with_momentum,
    ).model  # fmt: skip
    draw = bernoulli_source(SameForEveryRow(), torch.device("cpu"))
    monkeypatch.setattr(epochs, "bernoulli_source", lambda *_: lambda p: draw(p.cpu()).to(device))
    found = fit(
        data, N, k=k, persistent=persistent, epochs=6, rate=0.02, falling=falling, centred=False,
        momentum=momentum, weight_decay=decay, start=start, device=device,
    )  # fmt: skip
    assert distance(expected, start) > 0.01
    assert distance(found, expected) < 1e-5


@seeded
@given(st.integers(1, 6), st.integers(1, 5), st.integers(0, 99))
def test_centring_is_gradient_ascent_in_the_centred_parameters(M, N, seed):
    rng = np.random.default_rng(seed)
    model = Tensors.of(RBM.random(M, N, rng, scale=1))
    x, y, mu, lam = map(as_tensor, [*rng.integers(2, size=(2, 7, M)), rng.random(M), rng.random(N)])
    q, q_model = (model.hidden_input(v).sigmoid() for v in (x, y))
    g = tensors.gradient(BinaryRows(x), q, BinaryRows(y), q_model)
    tensors.centre(g, mu, lam)

    centred = model.W.clone(), model.a + model.W @ lam, model.b + mu @ model.W
    W, a, b = (v.requires_grad_() for v in centred)

    def minus_free_energy(x):
        z = b + (x - mu) @ W
        return ((x - mu) @ a + (torch.nn.functional.softplus(z) - lam * z).sum(1)).mean()

    (minus_free_energy(x) - minus_free_energy(y)).backward()
    for found, expected in zip(
        g, [W.grad, a.grad - W.grad @ lam, b.grad - mu @ W.grad], strict=True
    ):
        assert torch.allclose(found, expected, atol=1e-5)


def test_centred_training_does_not_care_which_value_is_called_one(monkeypatch):
    data = np.random.default_rng(0).random((30, 6)) < 0.2
    start = RBM.from_base_rates(data, 4, 0, scale=0.3)

    def mirror(m):
        return RBM(-m.W, -m.a, m.b + m.W.sum(0))

    def gap(centred):  # chains that always show the likelier value are mirror images too
        one = fit(data, start=start, centred=centred, epochs=10)
        return distance(mirror(one), fit(~data, start=mirror(start), centred=centred, epochs=10))

    monkeypatch.setattr(epochs, "bernoulli_source", lambda *_: torch.round)
    assert gap(centred=True) < 1e-5 < 0.01 < gap(centred=False)


@pytest.mark.parametrize("device", DEVICES)
def test_the_sampler_reaches_the_exact_distribution(device):
    model, n = RBM.random(4, 3, 0, scale=1), 50_000
    draw = bernoulli_source(np.random.default_rng(0), torch.device(device))
    trainer = Trainer(Tensors.of(model, device), torch.zeros(4, device=device), EVERYTHING)
    x, _ = trainer.sweeps(torch.zeros(n, 3, device=device), 30, draw)
    p = visible_distribution(model)
    assert (np.abs(histogram(x.table.cpu()) - p) < 4 * np.sqrt(p * (1 - p) / n)).all()


def test_an_update_on_another_device_never_reads_a_value_back():
    """The "meta" device has shapes but no values, so this fails on any route meant for the CPU."""
    model, x = Tensors.of(RBM.random(784, 500, 0), "meta"), torch.zeros(100, 784, device="meta")
    trainer = Trainer(model, x[0], EVERYTHING)
    for _ in range(2):
        trainer.update(x.bool(), 0.1, torch.round)
    assert trainer.chains.table.is_meta and trainer.chains.table.shape == x.shape


@pytest.mark.parametrize("device", DEVICES)
def test_the_defaults_learn_a_tiny_data_set(device):
    model = fast.fit(BARS, 16, device=device)
    assert log_likelihood(model, BARS).mean() > -np.log(len(BARS)) - 0.6


@pytest.mark.slow
def test_the_defaults_generalise_from_a_thousand_digits():
    x = mnist("test")[0]
    model, independent = fast.fit(x[:1000], 12), RBM.from_base_rates(x[:1000], 1, scale=0)
    held_out = x[1000:2000]
    assert (log_likelihood(model, held_out) - log_likelihood(independent, held_out)).mean() > 30


@pytest.mark.slow
def test_restarts_rescue_persistent_chains_that_cannot_cross_between_clusters():
    rng = np.random.default_rng(1)
    data = (rng.random((2, 200)) < 0.5)[rng.integers(2, size=1000)] ^ (
        rng.random((1000, 200)) < 0.1
    )

    def score(**options):
        models = [fit(data, 8, epochs=150, k=1, seed=seed, **options) for seed in range(3)]
        return np.mean([log_likelihood(model, data) for model in models])

    assert score() > score(persistent=True, check=False) + 5


def test_the_default_rate_falls_with_the_greatest_variance():
    coin = np.tile([[0.0], [1.0]], (50, 1))
    assert fitting._default_rate(np.tile(coin, 400)) == pytest.approx(1.5 / (400 / 4))
    assert fitting._default_rate(np.zeros((1, 3))) == 0.3


def test_grey_values_are_probabilities():
    model = fit(np.full((100, 2), [0.2, 0.9]), epochs=300, start=RBM.random(2, 4, 0))
    assert np.allclose(
        visible_distribution(model), np.outer([0.8, 0.2], [0.1, 0.9]).flat, atol=0.03
    )


@pytest.mark.parametrize("device", DEVICES)
def test_the_seed_decides_the_machine(device):
    first, again, other = (fit(seed=seed, device=device) for seed in (1, 1, 2))
    assert distance(first, again) == 0 < distance(first, other)


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda x: x.astype(bool),
        lambda x: x.astype(np.uint8),
        lambda x: x.astype(np.float32),
        lambda x: torch.tensor(x, requires_grad=True),
        lambda x: np.broadcast_to(x, x.shape),  # read-only
    ],
)
def test_any_usual_form_of_the_data_gives_the_same_machine(form):
    data = BARS.copy()
    assert distance(fit(form(data), batch_size=4), fit(BARS, batch_size=4)) == 0
    assert (data == BARS).all()


@pytest.mark.parametrize("data", [[1, 0, 1], np.zeros((5, 3)), np.ones((101, 1))])
def test_one_row_or_constant_columns_are_learned(data):
    assert log_likelihood(fit(data, epochs=100), data).mean() > -0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"data": 255 * BARS}, "divide 0-255"),
        ({"data": BARS * np.nan}, "NaN"),
        ({"data": BARS.reshape(-1, 3, 3)}, "flatten"),
        ({"data": []}, "empty"),
        ({"n_hidden": 0}, "n_hidden"),
        ({"n_hidden": 10**9}, "lower n_hidden"),
        ({"k": 0}, "k must"),
        ({"epochs": 2.5}, "epochs"),
        ({"batch_size": 0}, "batch_size"),
        ({"persistent": 2}, "persistent"),
        ({"rate": 0}, "rate"),
        ({"rate": np.nan}, "rate"),
        ({"momentum": 1}, "momentum"),
        ({"weight_decay": -1}, "weight_decay"),
        ({"start": RBM.random(9, 5)}, "start"),
        ({"device": "abacus"}, "device"),
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        fit(**options)


@pytest.mark.parametrize(
    ("rate", "sign"), [(1e38, "a weight was"), (1e3, "a weight was"), (30, "pseudo-likelihood")]
)
def test_divergence_is_an_error(rate, sign):
    with pytest.raises(fast.Diverged, match=f"{sign}.*Lower the rate"):
        fit(rate=rate, falling=False, weight_decay=0, epochs=5)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("named", [True, False])
def test_an_interrupted_run_resumes_exactly(tmp_path, monkeypatch, device, named):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    options, seen = {"epochs": 6, "batch_size": 5, "momentum": 0.5, "device": device}, []

    def interrupt(epoch, model):
        if epoch == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        fit(**options, checkpoint=tmp_path / "run.npz" if named else None, after_epoch=interrupt)
    (path,) = tmp_path.iterdir()
    assert re.search(f"after epoch 3.*{path.name}", stop.value.__notes__[0])
    resumed = fit(**options, checkpoint=path, after_epoch=lambda epoch, _: seen.append(epoch))
    assert seen == [4, 5, 6]
    assert distance(resumed, fit(**options)) == 0


@pytest.mark.parametrize("change", [{"data": BARS[::-1]}, {"seed": 1}, {"k": 2}, {"epochs": 4}])
def test_another_run_cannot_take_up_a_checkpoint(tmp_path, change):
    fit(checkpoint=tmp_path / "run.npz")
    with pytest.raises(ValueError, match="other data or settings"):
        fit(checkpoint=tmp_path / "run.npz", **change)


def test_progress_is_shown_unless_turned_off(capsys):
    fit(progress=False)
    assert not capsys.readouterr().err
    fit(progress=True, batch_size=7)
    assert "6/6" in capsys.readouterr().err


def test_a_small_fit_uses_one_thread_and_puts_the_setting_back():
    usual, during = torch.get_num_threads(), []
    torch.set_num_threads(2)
    try:
        fit(after_epoch=lambda *_: during.append(torch.get_num_threads()))
        with pytest.raises(fast.Diverged):
            fit(rate=1e6)
        assert during == [1, 1, 1] and torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(usual)
