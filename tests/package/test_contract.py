"""Models that the package has never heard of are scored, trained, sampled and saved by it."""

import re
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import boltzmann
from boltzmann import CD, PCD, Diverged, Exact, log_likelihood, log_partition, model, train
from boltzmann.blockgibbs import run_chains
from boltzmann.model import Layer, Saved
from oracles import central_differences
from source_tree import CODE

COLOURS, SPINS = (0, 1, 2), (-1, 1)


@dataclass(frozen=True)
class Colours(Saved):
    """Visible units of three colours and hidden spins: E = −Σ a[i, x_i] − Σ W[i, x_i, j] h_j."""

    W: np.ndarray
    a: np.ndarray
    list_hidden: bool = False

    def as_data(self, x, training):
        if not np.isin(x, COLOURS).all():
            raise ValueError("a colour is 0, 1 or 2")
        return np.atleast_2d(x)

    def field(self, x):
        return np.einsum("nic,icj->nj", one_hot(x), self.W)

    def scores(self, h):
        return self.a + np.einsum("icj,nj->nic", self.W, h)

    def free_energy(self, x):
        z = self.field(x)
        return -(one_hot(x) * self.a).sum((1, 2)) - np.logaddexp(z, -z).sum(1)

    def statistics(self, x, p=None):
        return averages(one_hot(x), np.tanh(self.field(x)), p)

    def listed_layer(self):
        if not self.list_hidden:
            return Layer(len(self.a), self.free_energy, self.statistics, COLOURS, "repaint")
        return Layer(
            self.W.shape[2],
            lambda h: -np.logaddexp.reduce(self.scores(h), axis=2).sum(1),
            lambda h, p: averages(softmax(self.scores(h)), h, p),
            SPINS,
        )

    def gibbs_step(self, x, rng):
        z = self.field(x)
        scores = self.scores(np.sign(np.tanh(z) - rng.uniform(-1, 1, z.shape)))
        return (scores + rng.gumbel(size=scores.shape)).argmax(2)

    def moved(self, step):
        return replace(self, W=self.W + step["W"], a=self.a + step["a"])


def one_hot(x):
    return 1.0 * (x[..., None] == COLOURS)


def softmax(z):
    return np.exp(z - np.logaddexp.reduce(z, axis=-1, keepdims=True))


def averages(v, h, p):
    p = np.full(len(v), 1 / len(v)) if p is None else p
    return {"W": np.einsum("n,nic,nj->icj", p, v, h), "a": np.einsum("n,nic->ic", p, v)}


def colours(M, N, scale, list_hidden=False):
    rng = np.random.default_rng(0)
    return Colours(rng.normal(0, scale, (M, 3, N)), rng.normal(0, scale, (M, 3)), list_hidden)


def brute_force(machine):
    """Every x, its log p(x), and log Z, from the energy of each joint state."""
    (M, _, N), W, a = machine.W.shape, machine.W, machine.a
    x = np.array(list(product(COLOURS, repeat=M)))
    weights = [
        sum(
            np.exp(a[range(M), v].sum() + W[range(M), v].sum(0) @ h)
            for h in product(SPINS, repeat=N)
        )
        for v in x
    ]
    return x, np.log(weights) - np.log(sum(weights)), np.log(sum(weights))


DATA = np.repeat([[0, 1, 2], [2, 2, 0]], 20, axis=0)


def brute_force_score(machine):
    return brute_force(machine)[1][DATA @ [9, 3, 1]].mean()


@pytest.mark.parametrize(("M", "N", "list_hidden"), [(6, 2, False), (2, 9, True)])
def test_it_is_scored_by_listing_either_layer_in_several_blocks(M, N, list_hidden):
    machine = colours(M, N, 1, list_hidden)
    x, log_p, log_z = brute_force(machine)
    assert_allclose(log_partition(machine), log_z)
    assert_allclose(log_likelihood(machine, x.tolist()), log_p)


@pytest.mark.parametrize("list_hidden", [False, True])
def test_its_exact_gradient_is_the_slope_of_the_likelihood(list_hidden):
    machine = colours(3, 2, 1, list_hidden)
    for name, part in boltzmann.exact_gradient(machine, DATA).items():

        def score(value, name=name):
            return brute_force_score(replace(machine, **{name: value}))

        assert_allclose(part, central_differences(score, getattr(machine, name)), atol=1e-8)


def test_its_chains_reach_its_distribution():
    machine, n = colours(3, 2, 0.5), 5000
    last = run_chains(machine, np.zeros((n, 3)), 20, rng=0)[-1]
    p, counts = np.exp(brute_force(machine)[1]), np.bincount(last @ [9, 3, 1], minlength=27)
    assert (np.abs(counts - n * p) < 5 * np.sqrt(n * p) + 3).all()


@pytest.mark.parametrize("phase", [Exact(), CD(3), PCD()], ids=["exact", "CD", "PCD"])
def test_every_phase_trains_it_past_independent_units(phase):
    run = train(colours(3, 2, 0.1), DATA, phase, updates=300, rate=0.1, falling=True, rng=0)
    assert brute_force_score(run.model) > -1  # independent units get −2.08, and the best is −0.69


def test_its_divergence_is_noticed():
    with pytest.raises(Diverged, match="fell from"):
        train(colours(3, 2, 0.1), DATA, CD(), updates=20, rate=50, rng=0)


def test_too_large_for_sums_it_still_trains_but_cannot_be_checked():
    large, x = colours(30, 2, 0.1), np.zeros((4, 30))
    with pytest.raises(ValueError, match=r"3\^30 .* limit here is 15 units. Instead, repaint"):
        log_partition(large)
    with pytest.raises(ValueError, match="Judged"):
        train(large, x, CD(), updates=5, rate=0.1, check=True)
    end = train(large, x, CD(), updates=20, rate=0.1, rng=0).model
    assert (end.a.argmax(axis=1) == 0).all()


@pytest.mark.parametrize(
    ("data", "phase", "message"),
    [
        ([[0, 1, 3]], CD(), "a colour is"),
        (DATA, boltzmann.Tempered(), r"no tempered: pass negative=CD\(\) or PCD\(\) or Exact\(\)"),
        (DATA, None, r"needs a negative phase: pass negative=CD\(\)"),
    ],
)
def test_refusals_fit_the_model(data, phase, message):
    with pytest.raises(ValueError, match=message):
        train(colours(3, 2, 1), data, phase, updates=1, rate=0.1)


def test_it_comes_back_from_a_file(tmp_path):
    machine = replace(colours(3, 2, 1, list_hidden=True), a=np.ones((3, 3)))
    machine.save(tmp_path / "colours.npz")
    loaded = Colours.load(tmp_path / "colours.npz")
    assert loaded.list_hidden is True and loaded.a.dtype == float
    assert_array_equal(loaded.W, machine.W)
    with pytest.raises(ValueError, match="saved Colours, not the RBM"):
        boltzmann.RBM.load(tmp_path / "colours.npz")


@dataclass(frozen=True)
class Counts:
    """A directed model, with nothing to list or to sample: a Poisson count for each unit."""

    log_mean: np.ndarray

    def as_data(self, x, training):
        return np.atleast_2d(x)

    def gradient(self, x, rng):
        return {"log_mean": x.mean(0) - np.exp(self.log_mean)}

    def moved(self, step):
        return Counts(self.log_mean + step["log_mean"])


def test_a_directed_model_trains_with_no_negative_phase():
    run = train(Counts(np.zeros(2)), [[1, 7], [3, 3]], updates=200, rate=0.1)
    assert run.negative is None
    assert_allclose(np.exp(run.model.log_mean), [2, 5])
    with pytest.raises(ValueError, match="pass no phase"):
        train(run.model, [[1, 7]], Exact(), updates=1, rate=0.1)


@pytest.mark.parametrize(
    ("name", "protocols"),
    [
        ("RBM", "Enumerable Trainable Sampled Judged"),
        ("GaussianRBM", "Enumerable Trainable Sampled Judged"),
        ("BoltzmannMachine", "Enumerable Trainable Judged"),
        ("SigmoidBeliefNet", "Enumerable Directed"),
        ("HelmholtzMachine", "Enumerable Directed Judged"),
        ("DBN", "Enumerable Trainable Judged"),
    ],
)
def test_the_books_models_meet_the_protocols_that_the_docs_say(name, protocols):
    def met(protocol):
        methods = [v for v in dir(getattr(model, protocol)) if not v.startswith("_")]
        return all(hasattr(getattr(boltzmann, name), method) for method in methods)

    every = ["Enumerable", "Trainable", "Directed", "Sampled", "Judged"]
    assert list(filter(met, every)) == protocols.split()


def test_the_model_in_the_docs_learns_the_couplings_of_its_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (CODE.parent / "docs" / "architecture.md").read_text("utf-8")
    (program,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(program, names := {"__name__": __name__})
    J, x, s = names["learned"].J, names["x"], np.array(list(product(SPINS, repeat=3)))
    weight = np.exp([sum(J[i, j] * v[i] * v[j] for i in range(3) for j in range(i)) for v in s])
    p = weight / weight.sum()
    assert_allclose(log_likelihood(names["learned"], s), np.log(p))
    assert_allclose(s.T * p @ s, x.T @ x / len(x), atol=0.05)
