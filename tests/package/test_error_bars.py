"""On hard cases no estimator is five error bars off without refusing, and easy ones are left be."""

import numpy as np
import pytest
import torch
from scipy.special import expit, logit

import hard_cases as hard
from boltzmann import ais, bayesnet
from boltzmann.ais.annealing import Annealer
from boltzmann.ais.modes import find_modes, log_masses
from boltzmann.autocorrelation import estimate_mean
from boltzmann.bayesnet import BayesNet, binary_table
from boltzmann.bayesnet.factors import TooLarge
from boltzmann.bayesnet.starts import scattered_starts
from boltzmann.fast.tensors import Tensors
from boltzmann.likelihood import log_partition
from boltzmann.rbm import RBM
from hard_cases import case, judged

strict = pytest.mark.filterwarnings("error")
quiet = pytest.mark.filterwarnings("ignore::boltzmann.ais.DegenerateWeights")
REFUSED = 0, np.inf


def by_chains(f):
    try:
        return estimate_mean(f, axis=0)[:2]
    except ValueError as error:
        assert any(cause in str(error) for cause in ("too few", "never changes", "too heavy"))
        return REFUSED


def by_gibbs(net, evidence, truth, seed, max_burn_in):
    try:
        found = bayesnet.gibbs_sampling(net, "H", evidence, 2000, seed, max_burn_in=max_burn_in)
    except ValueError as error:
        assert "does not mix" in str(error)
        return REFUSED
    return found.probabilities[1] - truth, found.stderr[1]


@strict
def test_means_of_hard_series():
    off, refused = judged([by_chains(case(hard.SERIES, seed)) for seed in range(320)])
    assert off.max() < 5 and refused < 0.7


def test_means_of_easy_series():
    cases = [case([hard.easy_series], seed) for seed in range(200)]
    widening = np.array([estimate_mean(f, axis=0).stderr / truth for f, truth in cases])
    assert abs(np.median(widening) - 1) < 0.03 and np.percentile(widening, 97) < 1.2


def test_frozen_chains_that_differ_only_faintly_are_refused():
    noise = np.random.default_rng(0).normal(size=(10_000, 4))
    with pytest.raises(ValueError, match="disagree"):
        estimate_mean(noise + np.array([0, 0, 0, 0.1]), axis=0)


def test_a_longer_run_measures_a_faint_slow_tail():
    """As the refusal advises. The tail doubles τ, with a ρ that is lost in the noise."""
    rng, shape = np.random.default_rng(0), (400_000, 1)
    f = rng.normal(size=shape) + hard.forgetful(rng, shape, 1000) / np.sqrt(1000)
    assert estimate_mean(f, axis=0).tau == pytest.approx(2, rel=0.3)


def test_a_strongly_alternating_series_is_measured():
    for seed in range(20):
        f = hard.forgetful(np.random.default_rng(seed), (2000, 1), 0.05)
        assert 0.7 < estimate_mean(f, axis=0).stderr / np.sqrt(0.05 / 2000) < 2.5
    with pytest.raises(ValueError, match="alternates"):
        estimate_mean(np.arange(1000) % 2)


def test_a_mean_of_one_rare_event_allows_for_more():
    assert estimate_mean(np.arange(1000) == 300).stderr == pytest.approx(5**0.5 / 1000, rel=0.02)


@quiet
@pytest.mark.slow
def test_log_z_of_hard_machines():
    forward, reverse, plain = [], [], []
    for seed in range(250):
        model, x, log_z = case(hard.MACHINES, seed)
        options = {"temperatures": [30, 100, 300][seed % 3], "rng": seed, "device": "cpu"}
        for results, found in [
            (forward, ais.estimate_log_partition(model, x, **options)),
            (reverse, ais.reverse_log_partition(model, x, x[:50], **options)),
            (plain, Annealer(model, x, **options).forward(100)),
        ]:
            results.append((found.log_z - log_z, found.stderr))
    assert np.mean(judged(plain)[0] > 5) > 0.3  # the cases do fool the chains' own scatter
    for off, refused in judged(forward), judged(reverse):
        assert off.max() < 5 and refused < 0.7


@strict
def test_log_z_of_easy_machines():
    widening = []
    for seed in range(60):
        model, x, log_z = case([hard.easy_machine], seed)
        found = ais.estimate_log_partition(model, x, temperatures=100, rng=seed, device="cpu")
        assert abs(found.log_z - log_z) < 5 * found.stderr
        widening.append(found.stderr / Annealer(model, x, 100, seed, "cpu").forward(100).stderr)
    assert np.median(widening) < 1.02 and np.percentile(widening, 90) < 1.2


def test_the_truth_of_a_machine_with_copied_units():
    model, log_z = hard.summed(np.random.default_rng(0).normal(size=(5, 2)), np.ones(5), [1, -2], 3)
    assert log_z == pytest.approx(log_partition(model))


@pytest.mark.parametrize(("a", "w", "b"), [(logit(0.005), -logit(0.005), -34.4), (-2.5, 5, -115)])
def test_a_missed_mode_is_found_and_counted(a, w, b):
    model = RBM(np.full((50, 1), w), np.full(50, a), [b])
    x = np.random.default_rng(0).random((200, 50)) < expit(a)
    with pytest.warns(ais.DegenerateWeights, match=r"missed modes.*log_partition"):
        found = ais.estimate_log_partition(model, x, temperatures=1000, rng=0)
    assert found.stderr == np.inf and found.degenerate and found.effective_chains > 90
    assert found.log_z == pytest.approx(log_partition(model), abs=0.01)
    with pytest.warns(ais.DegenerateWeights):
        assert ais.reverse_log_partition(model, x, x, temperatures=1000, rng=0).stderr == np.inf


@pytest.mark.parametrize("N", [40, 300])
def test_a_mode_is_found_whichever_hidden_unit_holds_it(N):
    """Each unit stores a pattern, and the heaviest is that of the unit with the least weights."""
    rng, a = np.random.default_rng(0), np.zeros(100)
    W = rng.choice([-1, 1], (100, N)) * np.r_[np.full(N - 1, 4.4), 4]
    model = RBM(W, a, hard.balanced(W, a, np.r_[np.full(N - 1, -25), 10]))
    with pytest.warns(ais.DegenerateWeights, match="missed modes"):
        found = ais.estimate_log_partition(model, hard.rows(rng, a + 0.5), temperatures=100, rng=0)
    assert found.log_z == pytest.approx(100 * np.log(2) + 10, abs=0.05)


def test_the_masses_of_the_modes_add_up_to_z():
    for seed in range(20):
        model, x, log_z = case([hard.many_clusters], seed)
        rng = np.random.default_rng(seed)
        z = find_modes(Tensors.of(model), torch.tensor(x[:24]).float(), 24, rng)
        assert np.logaddexp.reduce(log_masses(model, z, rng)) == pytest.approx(log_z, abs=0.05)


def test_the_bar_covers_the_rounding_of_a_run_with_no_scatter():
    x = np.random.default_rng(0).random((50, 300)) < 0.3
    model = RBM(np.zeros((300, 5)), RBM.from_base_rates(x, 1).a, np.full(5, 7.3))
    found = ais.estimate_log_partition(model, x, temperatures=200, rng=0)
    assert abs(found.log_z - log_partition(model)) < found.stderr < 1e-4


@strict
@pytest.mark.slow
def test_posteriors_of_hard_networks():
    """Half have a dense part, which is apart from the trap or tied to it."""
    results = []
    for seed in range(200):
        nodes, evidence, truth = case([hard.avalanche] if seed < 8 else hard.NETWORKS, seed)
        links = [None, 0, None, 1, None, 5][seed // 4 % 6] if seed >= 8 else None
        question = (BayesNet(nodes), evidence)
        if links is not None:
            question = hard.with_dense_part(nodes, evidence, links)
        results.append(
            by_gibbs(*question, truth, seed, 1024 if links is None and seed > 8 else 128)
        )
    off, refused = judged(results)
    assert off.max() < 5 and refused < 0.9


@pytest.mark.parametrize("family", [*hard.NETWORKS, lambda rng: hard.avalanche(rng, 6)])
def test_the_truths_of_the_networks_and_that_a_dense_part_leaves_them(family):
    nodes, evidence, truth = case([family], 0)
    net, more = hard.with_dense_part(nodes, evidence, links=3, size=3, states=4)
    assert bayesnet.exact_posterior(net, "H", more)[1] == pytest.approx(truth)
    with pytest.raises(TooLarge):
        bayesnet.evidence_probability(*hard.with_dense_part(nodes, evidence, links=0))


@pytest.mark.parametrize("links", [0, 1, 5])
def test_an_easy_question_beside_a_dense_part_is_answered(links):
    for seed in range(4):
        nodes, evidence, truth = case([hard.coin], seed)
        error, bar = by_gibbs(*hard.with_dense_part(nodes, evidence, links), truth, seed, 128)
        assert abs(error) < 4 * bar < 4 * 1.3 * np.sqrt(truth * (1 - truth) / 2000)


def minor_mode():
    """At most one of 12 causes is on or, with 2% of the probability, at most one is off."""
    count, causes = np.indices([2] * 12).sum(axis=0), ["H", *"ABCDEFGIJKL"]
    seen = np.select([count <= 1, count >= 11], [0.98, 0.02], 1e-9 * 0.1**count)
    return {v: ([], [0.5, 0.5]) for v in causes} | {"X": (causes, binary_table(seen))}, {"X": 1}


@pytest.mark.parametrize("seed", range(6))
def test_a_chain_starts_in_a_minor_mode_that_holds_no_scout(seed):
    net, evidence = hard.with_dense_part(*minor_mode(), links=1)
    starts = scattered_starts(
        net, evidence, [v for v in net.names if v not in evidence], 64, np.random.default_rng(seed)
    )
    assert (sum(starts[v][:32] for v in net.parents["X"]) >= 11).any()


def test_chains_that_agree_on_a_wrong_answer_are_caught_by_elimination(monkeypatch):
    nodes, evidence = minor_mode()
    together = {v: np.full(64, evidence.get(v, 0)) for v in nodes}
    monkeypatch.setattr(bayesnet.gibbs, "scattered_starts", lambda *_: together)
    with pytest.raises(ValueError, match=r"missed a mode.*exact_posterior"):
        bayesnet.gibbs_sampling(BayesNet(nodes), "H", evidence, 50_000, 0)


def test_chains_that_cannot_be_started_everywhere_are_refused():
    """Unrelated pairs of states are ruled out at random, and the likeliest lead to dead ends."""
    rng, names = np.random.default_rng(0), [f"D{i}" for i in range(6)]
    nodes = {name: ([], np.r_[np.full(16, 1e-9), np.ones(16)] / (16 + 16e-9)) for name in names}
    for i, j in zip(*np.triu_indices(6, 1), strict=True):
        allowed = np.ones((32, 32))
        allowed[:16, 16:] = allowed[16:, :16] = 0
        allowed[16:, 16:] = rng.random((16, 16)) < 0.25
        nodes[f"F{i}{j}"] = ([names[i], names[j]], binary_table(allowed))
    evidence = {name: 1 for name in nodes if name not in names}
    with pytest.raises(ValueError, match="too dense"):
        bayesnet.gibbs_sampling(BayesNet(nodes), "D0", evidence, 100, 0, max_burn_in=128)
    nodes["H"] = ([], binary_table(0.3))  # that part has no bearing on this
    error, bar = by_gibbs(BayesNet(nodes), evidence, 0.3, 0, 128)
    assert abs(error) < 4 * bar < 0.06


def test_gibbs_uses_just_as_many_samples_as_asked():
    run = bayesnet.gibbs_samples(bayesnet.sprinkler(), "R", {"W": 1}, 1000, 0)
    for n in 1, 7, 100, 1000:
        assert run.estimate(n).probabilities[1] == run.values.ravel()[:n].mean()
        assert run.estimate(n).effective_samples <= n
