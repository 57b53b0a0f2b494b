"""The samplers: right within their error bars, whose coverage is right, or else refusing."""

from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_allclose

from boltzmann import bayesnet, markov
from boltzmann.bayesnet import (
    BayesNet,
    binary_table,
    exact_posterior,
    gibbs_sampling,
    likelihood_weighting,
    rejection_sampling,
)
from boltzmann.kernels import fixed_order
from networks import QUESTIONS, brute_posterior, dense, random_question

SPRINKLER, BURGLARY, CALLS = bayesnet.sprinkler(), bayesnet.burglary(), {"J": 1, "M": 1}
each_sampler = pytest.mark.parametrize(
    "sampler", [rejection_sampling, likelihood_weighting, gibbs_sampling]
)
strict = pytest.mark.filterwarnings("error")


def assert_agrees(estimate, exact, widest=0.5):
    assert (np.abs(estimate.probabilities - exact) <= 4 * estimate.stderr).all()
    assert estimate.stderr.max() <= widest


def errors_and_bars(sampler, net, query, evidence, n, runs, **options):
    """Over many seeds, leaving out those in which no sample survives."""
    exact, results = exact_posterior(net, query, evidence)[1], []
    for seed in range(runs):
        with suppress(ValueError):
            p, stderr, _ = sampler(net, query, evidence, n, seed, **options)
            results.append((abs(p[1] - exact), stderr[1]))
    assert len(results) > runs / 3
    return np.transpose(results)


@strict
@each_sampler
def test_the_known_posteriors(sampler):
    n = 5000 if sampler is gibbs_sampling else 300_000
    for seed, (net, query, evidence, p) in enumerate(QUESTIONS):
        if sampler is rejection_sampling and bayesnet.evidence_probability(net, evidence) < 1e-4:
            continue
        assert_agrees(sampler(net, query, evidence, n, seed), [1 - p, p], widest=0.04)


@strict
@each_sampler
def test_random_networks_with_zeros_and_many_states(sampler):
    options, refused = {"max_burn_in": 512} if sampler is gibbs_sampling else {}, 0
    for seed in range(60):
        nodes, query, evidence = random_question(seed)
        try:
            estimate = sampler(BayesNet(nodes), query, evidence, 10_000, seed, **options)
        except ValueError as error:
            assert "does not mix" in str(error)
            refused += 1
        else:
            assert_agrees(estimate, brute_posterior(nodes, query, evidence), widest=0.1)
    assert refused < 6


def test_forward_sampling():
    assert_agrees(bayesnet.forward_sampling(SPRINKLER, "W", 1e5, 0), [0.3529, 0.6471], 0.002)


@pytest.mark.parametrize(
    ("sampler", "question", "n", "runs"),
    [
        (rejection_sampling, (SPRINKLER, "R", {"W": 1}), 1000, 600),
        (likelihood_weighting, (SPRINKLER, "R", {"W": 1}), 1000, 600),
        (gibbs_sampling, (BURGLARY, "B", CALLS), 2000, 800),
    ],
)
@pytest.mark.slow
def test_error_bars_are_neither_too_short_nor_too_long(sampler, question, n, runs):
    error, bar = errors_and_bars(sampler, *question, n, runs)
    for width, rate in (1, 0.683), (2, 0.954):
        assert abs(np.mean(error <= width * bar) - rate) < 3 * np.sqrt(rate * (1 - rate) / runs)


@strict
@pytest.mark.parametrize(
    ("sampler", "query", "evidence", "n"),
    [
        (rejection_sampling, "B", CALLS, 500),  # about one survivor
        (rejection_sampling, "B", CALLS, 5000),
        (rejection_sampling, "B", {}, 1000),  # often an estimate of 0
        (rejection_sampling, "B", {}, 4500),  # just past what the unseen samples allow for
        (likelihood_weighting, "B", CALLS, 1),
        (likelihood_weighting, "B", CALLS, 300),  # often equal weights, and an estimate of 0
        (likelihood_weighting, "B", CALLS, 5000),  # a few heavy weights
        (likelihood_weighting, "A", CALLS, 1000),
    ],
)
def test_error_bars_cover_when_samples_are_scarce(sampler, query, evidence, n):
    error, bar = errors_and_bars(sampler, BURGLARY, query, evidence, n, 300)
    assert np.mean(error <= 2 * bar) > 0.93


def test_gibbs_error_bars_cover_an_estimate_of_zero():
    error, bar = errors_and_bars(gibbs_sampling, BURGLARY, "B", {"A": 1, "E": 1}, 200, 100)
    assert np.isclose(error, 95 / 29066).sum() > 20
    assert np.mean(error <= 2 * bar) > 0.93


def test_the_effective_sample_size():
    assert likelihood_weighting(BURGLARY, "A", {"E": 1}, 500, 0).effective_samples == 500
    kept = rejection_sampling(SPRINKLER, "R", {"W": 1}, 100_000, 0).effective_samples
    assert kept == pytest.approx(64_710, abs=600)
    weights = SPRINKLER.tables["W"][..., 1]
    prior = bayesnet.joint_distribution(SPRINKLER).sum(axis=(0, 3))
    share = (prior * weights).sum() ** 2 / (prior * weights**2).sum()
    worth = likelihood_weighting(SPRINKLER, "R", {"W": 1}, 100_000, 0).effective_samples
    assert worth == pytest.approx(100_000 * share, rel=0.01)


def test_tau_from_the_scatter_of_chains_matches_the_transition_matrix():
    net = bayesnet.exclusive_or(0.02)
    T = fixed_order(-np.log(bayesnet.joint_distribution(net)[..., 1].ravel()))
    exact = max(markov.exact_autocorrelation_time(T, f) for f in ([0, 0, 1, 1], [0, 1, 0, 1]))
    taus = [bayesnet.gibbs_samples(net, "A", {"X": 1}, 1, seed).tau for seed in range(8)]
    assert np.mean(taus) == pytest.approx(exact, rel=0.2)


def test_rare_evidence_is_not_called_impossible():
    with pytest.raises(ValueError, match=r"none of 10 samples .* only about 1e-6"):
        rejection_sampling(BURGLARY, "A", {"B": 1, "E": 1}, 10, 0)


def rare_mode():
    """The prior almost rules out A, which the evidence then makes likelier than not."""
    copy = binary_table([1e-12, 1 - 1e-12])
    nodes = {"A": ([], binary_table(1e-7)), "B": (["A"], copy)}
    return BayesNet(nodes | {"X": (["B"], binary_table([1e-8, 0.9]))})


def needle(length=24):
    """X all but demands that many fair coins be all true: one state, which no chance start hits."""
    nodes, last = {"A": ([], [0.5, 0.5])}, "A"
    for i in range(length):
        nodes[f"coin{i}"] = ([], [0.5, 0.5])
        nodes[f"all{i}"], last = ([last, f"coin{i}"], binary_table([[0, 0], [0, 1]])), f"all{i}"
    return BayesNet(nodes | {"X": ([last], binary_table([1e-8, 1]))})


def two_rooms(size=20):
    """A and B roam freely within one half of their states, and never reach the other."""
    same_half = np.kron(np.eye(2), np.ones((size, size)))
    nodes = {"A": ([], np.repeat([0.9, 0.1], size) / size), "B": (["A"], same_half / size)}
    return BayesNet(nodes | {"X": (["B"], binary_table(np.full(2 * size, 0.5)))})


def island():
    """Three causes have at most one true, or else all: no node alone tells the two apart."""
    count = np.indices((2, 2, 2)).sum(axis=0)
    nodes = {name: ([], binary_table(0.7)) for name in "ABC"}
    return BayesNet(nodes | {"X": (["A", "B", "C"], binary_table(count != 2))})


TRAPS = {
    "xor": bayesnet.exclusive_or(),
    "near xor": bayesnet.exclusive_or(1e-5),
    "rare mode": rare_mode(),
    "needle": needle(),
    "two rooms": two_rooms(),
    "island": island(),
}


@strict
@pytest.mark.parametrize("name", TRAPS)
def test_gibbs_says_when_it_cannot_mix_and_weighting_is_not_fooled(name):
    net = TRAPS[name]
    for seed in range(5):
        with pytest.raises(ValueError, match="does not mix"):
            gibbs_sampling(net, "A", {"X": 1}, 1000, seed, max_burn_in=256)
        estimate = likelihood_weighting(net, "A", {"X": 1}, 1000, seed)
        assert_agrees(estimate, exact_posterior(net, "A", {"X": 1}))


def test_a_needle_in_a_table_too_large_for_all_the_scouts():
    coins, all_true = {f"coin{i}": ([], [0.5, 0.5]) for i in range(18)}, np.zeros([2] * 18)
    all_true.flat[-1] = 1
    nodes = {"A": (list(coins), binary_table(all_true)), "X": (["A"], binary_table([1e-8, 1]))}
    with pytest.raises(ValueError, match="does not mix"):
        gibbs_sampling(BayesNet(coins | nodes), "A", {"X": 1}, 1000, 0, max_burn_in=128)


@pytest.mark.slow
def test_a_broad_mode_behind_a_narrow_door():
    """Half the probability needs every switch on, and is spread over 2^40 states of the lamps."""
    switches, flicker = {f"S{i}": ([], [0.5, 0.5]) for i in range(12)}, np.full([2] * 12, 0.01)
    flicker.flat[-1] = 0.5
    lamps = {f"L{i}": (list(switches), binary_table(flicker)) for i in range(40)}
    seen = {f"X{lamp}": ([lamp], binary_table([0.5, 0.735])) for lamp in lamps}
    net, evidence = BayesNet(switches | lamps | seen), dict.fromkeys(seen, 1)
    for seed in range(3):
        with pytest.raises(ValueError, match="does not mix"):
            gibbs_sampling(net, "S0", evidence, 1000, seed, max_burn_in=256)


def test_by_default_too_gibbs_gives_up_and_names_the_nodes():
    with pytest.raises(ValueError, match=r"disagree about \['A', 'B'\]"):
        gibbs_sampling(TRAPS["xor"], "A", {"X": 1}, 1000, 0)


@pytest.mark.parametrize("name", ["xor", "near xor", "rare mode", "two rooms"])
def test_a_block_update_mends_it(name):
    estimate = gibbs_sampling(TRAPS[name], "A", {"X": 1}, 3000, 0, blocks=[("A", "B")])
    assert_agrees(estimate, exact_posterior(TRAPS[name], "A", {"X": 1}), widest=0.012)


def test_a_slow_chain_gets_a_bar_to_match():
    error, bar = errors_and_bars(
        gibbs_sampling, bayesnet.exclusive_or(0.02), "A", {"X": 1}, 500, 40
    )
    assert np.mean(error <= 2 * bar) > 0.85
    assert bar.min() > 1.5 * np.sqrt(0.8 * 0.2 / 500)


def test_gibbs_finds_the_only_possible_start():
    assert_agrees(gibbs_sampling(needle(), "A", {"all23": 1}, 1000, 0), [0, 1], widest=0.01)


def test_a_stuck_part_that_cannot_affect_the_query_does_no_harm():
    xor = TRAPS["xor"]
    nodes = {name: (xor.parents[name], xor.tables[name]) for name in xor.names}
    net = BayesNet(nodes | {"Y": (["X"], binary_table([0.1, 0.6]))})
    assert_agrees(gibbs_sampling(net, "Y", {"X": 1}, 3000, 0), [0.4, 0.6], widest=0.012)


def test_sampling_goes_on_where_elimination_cannot():
    net, evidence = dense(26)  # by symmetry each cause is true half of the time
    assert_agrees(gibbs_sampling(net, "c0", evidence, 2000, 0), [0.5, 0.5], widest=0.02)
    assert_agrees(likelihood_weighting(net, "c0", evidence, 5000, 0), [0.5, 0.5], widest=0.02)


@pytest.mark.parametrize(
    ("blocks", "message"), [([("A", "Q")], "unknown node 'Q'"), ([("A", "A")], "once each")]
)
def test_bad_blocks_are_refused(blocks, message):
    with pytest.raises(ValueError, match=message):
        gibbs_sampling(TRAPS["xor"], "A", {"X": 1}, 100, 0, blocks=blocks)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_the_alarm_network_against_pgmpy():
    from pgmpy.inference import VariableElimination

    from benchmarks.alarm import networks

    model, net = networks()
    assert len(net.names) == 37

    evidence = {"BP": 0, "CVP": 2, "HRBP": 2, "SAO2": 0, "EXPCO2": 1}
    named = {name: model.get_cpds(name).state_names[name][k] for name, k in evidence.items()}
    judge = VariableElimination(model)
    theirs = {v: judge.query([v], named).values for v in net.names if v not in evidence}
    for query, p in theirs.items():
        assert_allclose(exact_posterior(net, query, evidence), p, atol=1e-6)  # tables of 7 digits
    for query in "HYPOVOLEMIA", "INTUBATION", "VENTLUNG":
        for sampler in rejection_sampling, likelihood_weighting:
            assert_agrees(sampler(net, query, evidence, 100_000, 0), theirs[query], widest=0.01)
    blocks = [
        ("MINVOLSET", "VENTMACH", "DISCONNECT", "VENTTUBE"),
        ("VENTTUBE", "VENTLUNG", "VENTALV", "PVSAT"),
        ("INTUBATION", "VENTLUNG", "VENTALV", "ARTCO2"),
    ]
    estimate = gibbs_sampling(net, "HYPOVOLEMIA", evidence, 20_000, 0, blocks=blocks)
    assert_agrees(estimate, theirs["HYPOVOLEMIA"], widest=0.02)
