"""What the demos compute, against other routes to the same numbers, and readers' own inputs."""

import json

import numpy as np
import pytest

from boltzmann import demos, markov, pretrained
from boltzmann.autocorrelation import autocorrelation_time
from boltzmann.blockgibbs import run_chains, transition_matrix
from boltzmann.datasets import bars_and_stripes, mnist
from boltzmann.demos.cd_bias import REPEATS
from boltzmann.demos.gibbs_mixing import MAX_BARS, magnet
from boltzmann.demos.kit.frames import pack
from boltzmann.demos.masked_digit import overlap, typical
from boltzmann.enumeration import histogram, state_index, states
from boltzmann.general import BoltzmannMachine
from boltzmann.learning import (
    Adam,
    error_and_cosine,
    exact_gradient,
    expected_cd_gradient,
    flatten,
    train,
)
from boltzmann.likelihood import visible_distribution
from boltzmann.phases import CD, Exact
from boltzmann.rbm import RBM, GaussianRBM
from booktools.site import replay

SMALL = RBM.random(4, 3, rng=1, scale=1.5)
DATA = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [0, 1, 1, 1]])
BARS = bars_and_stripes(3)
COIN = [[0.9, 0.1], [0.5, 0.5]]


@pytest.mark.parametrize("machine", [None, SMALL, BoltzmannMachine.random(3, 1, rng=0, scale=1)])
def test_the_mixing_bars_match_chains_that_really_run(machine):
    rng, model, x = np.random.default_rng(0), machine or magnet(), np.ones((20_000, 4))
    for _ in range(3):
        x = model.gibbs_step(x, rng) if isinstance(model, RBM) else model.sweep(x, rng)
    tables = demos.gibbs_mixing(machine).at(coupling=1, start="all on", sweeps=3).tables
    # Read each bar's state off the cells under it, as a reader would.
    spelled, rows = np.zeros((16, 4)), np.unique(tables["on"]["y"])[::-1].tolist()
    for left, top in zip(tables["on"]["x"], tables["on"]["y"], strict=True):
        spelled[round(left), rows.index(top)] = 1
    sampled = histogram(x)[[states(4).tolist().index(state) for state in spelled.tolist()]]
    p = tables["chains"]["y2"]
    assert (np.abs(sampled - p) < 5 * np.sqrt(p * (1 - p) / len(x)) + 1e-4).all()


def test_tau_matches_a_long_run():
    path = run_chains(magnet().tempered(1.25), np.zeros((200, 4)), 2000, rng=0)[100:]
    tau = demos.gibbs_mixing().at(coupling=1.25).facts["Autocorrelation time τ"]
    assert autocorrelation_time(path[..., 0], axis=0) == pytest.approx(tau, rel=0.1)


@pytest.fixture(scope="module")
def trained():
    start = RBM.random(9, 8, rng=0, scale=0.5)
    return train(start, BARS, Exact(), updates=400, rate=0.05, optimiser=Adam()).model


def test_the_mixing_of_nine_units_shows_the_likeliest_states_and_accounts_for_the_rest(trained):
    frame, T = demos.gibbs_mixing(trained).at(sweeps=0), transition_matrix(trained)
    pi, cells = visible_distribution(trained), frame.tables["on"]
    spelled = np.zeros((MAX_BARS, 9))
    spelled[np.round(cells["x"]).astype(int), np.unique(-cells["y"], return_inverse=True)[1]] = 1
    assert set(map(tuple, BARS)) <= set(map(tuple, spelled))
    assert frame.tables["target"]["y2"] == pytest.approx(pi[state_index(spelled)])
    assert frame.facts["λ₂"] == pytest.approx(markov.second_eigenvalue(T))
    taus = [markov.exact_autocorrelation_time(T, unit) for unit in states(9).T]
    assert frame.facts["Autocorrelation time τ"] == pytest.approx(max(taus))
    flat = demos.gibbs_mixing(RBM.random(9, 8, scale=0)).at()
    assert flat.facts["In the other 480 states"] == "94% now, 94% under π"


def test_the_bias_of_nine_units_matches_the_expected_gradient(trained):
    for machine in RBM.random(9, 8, rng=0), trained:
        frame = demos.cd_bias(machine, BARS).at(k=2)
        wanted = error_and_cosine(
            expected_cd_gradient(machine, BARS, 2), exact_gradient(machine, BARS)
        )
        facts, gap = frame.facts, frame.tables["gap"]
        assert [facts["Relative bias"], facts["Cosine"]] == pytest.approx(wanted, abs=1e-9)
        drawn = np.hypot(gap["x"] - gap["x2"], gap["y"]) / gap["x2"]
        assert drawn == pytest.approx(wanted[0], rel=0.01, abs=2e-4)


def test_the_overlap_charges_for_ink_that_is_missing_and_for_ink_that_is_extra():
    guesses = np.array([[1, 1, 0, 0], [1, 0, 0, 0], [1, 1, 1, 1], [0, 0, 1, 1]])
    assert overlap(guesses, guesses[0]) == pytest.approx([1, 2 / 3, 2 / 3, 0])


def test_the_masked_digits_are_ones_that_a_classifier_reads_correctly():
    test, labels = mnist("test", "sampled")
    shown = np.array([typical(test[labels == digit]) for digit in range(10)])
    assert pretrained.dbn().classify(shown).tolist() == list(range(10))


def test_the_sweep_has_the_flows_that_the_book_works_out_by_hand():
    tables = demos.detailed_balance().at(kernel="fixed-order Gibbs", weight=3).tables
    texts = tables["flow_text"]["text"]  # from 00 to 01, 11 and 10, then from 01 to 00, ...
    assert [texts[0], texts[3]] == [f"{1 / 24:.3f}", f"{1 / 48:.3f}"]
    tail, tip = np.c_[tables["net"]["x"], tables["net"]["y"]][[0, 3]]
    assert tail[0] < tip[0] and tip[1] == pytest.approx(1)  # from 00, top left, to 01


@pytest.mark.parametrize(
    ("T", "target", "verdicts"),
    [
        (COIN, None, [True, True, True]),
        (COIN, [0.5, 0.5], [False, False, False]),
        ([[0, 1], [1, 0]], None, [True, True, False]),
        (np.eye(3), [0.2, 0.3, 0.5], [True, True, False]),
        ((np.eye(3) + np.roll(np.eye(3), 1, axis=1)) / 2, None, [True, False, True]),
        ([[0.5, 0.5], [0, 1]], None, [True, True, True]),
    ],
)
def test_verdicts_on_a_readers_kernel(T, target, verdicts):
    demo = demos.detailed_balance(T, target)
    assert list(demo.at().facts.values()) == verdicts
    assert demo.at(kernel="as a proposal, with Hastings", weight=5).facts["Reversible?"]


@pytest.mark.parametrize("k", [1, 4])
def test_the_bias_and_its_arrow_match_the_expected_gradient(k):
    frame = demos.cd_bias(SMALL, DATA).at(k=k)
    exact, expected = exact_gradient(SMALL, DATA), expected_cd_gradient(SMALL, DATA, k)
    error, cosine = error_and_cosine(expected, exact)
    assert [frame.facts["Relative bias"], frame.facts["Cosine"]] == pytest.approx([error, cosine])
    tip = np.array([frame.tables["gap"][axis] for axis in "xy"])
    assert np.linalg.norm(tip - [1, 0]) == pytest.approx(error, abs=2e-4)
    largest = np.abs(flatten(expected) - flatten(exact)).max()
    assert frame.tables["largest"]["y"][k - 1] == pytest.approx(largest)
    assert largest <= frame.tables["bound"]["y"][k - 1] + 1e-12


def test_the_noise_and_the_cloud_match_contrastive_divergence_that_really_runs():
    rng, chains = np.random.default_rng(0), 16
    exact, mean = (
        flatten(exact_gradient(SMALL, DATA)),
        flatten(expected_cd_gradient(SMALL, DATA, 2)),
    )
    runs = []
    for _ in range(3000):
        batch = rng.choice(DATA, chains).astype(float)
        runs.append(flatten(SMALL.statistics(batch)) - flatten(CD(2)(SMALL, batch, rng)))
    frame = demos.cd_bias(SMALL, DATA).at(k=2, chains=chains)
    noise = np.sqrt(((runs - mean) ** 2).sum(axis=1).mean() / (exact @ exact))
    assert frame.facts["Relative noise"] == pytest.approx(noise, rel=0.05)
    along, cloud = np.array(runs) @ exact / (exact @ exact), frame.tables["cloud"]["x"]
    assert abs(cloud.mean() - along.mean()) < 4 * along.std() / np.sqrt(REPEATS)
    assert cloud.std() == pytest.approx(along.std(), rel=4 / np.sqrt(2 * REPEATS))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "make",
    [
        lambda: demos.gibbs_mixing(RBM.random(3, 2, rng=0, scale=300)),
        lambda: demos.gibbs_mixing(RBM.random(4, 3, rng=79, scale=200)),
        lambda: demos.gibbs_mixing(magnet().tempered(300)),
        lambda: demos.gibbs_mixing(RBM.random(1, 1, scale=0)),
        lambda: demos.cd_bias(RBM.random(3, 2, rng=0, scale=300), [[1, 0, 1], [0, 0, 1]]),
        lambda: demos.cd_bias(magnet().tempered(300), [0, 0, 0, 0]),
        lambda: demos.cd_bias(RBM.random(2, 1, scale=0), [True, False]),
        lambda: demos.detailed_balance([[1, 0], [0.5, 0.5]]),
        lambda: demos.detailed_balance(np.full((6, 6), 1 / 6)),
    ],
)
def test_extreme_machines_and_kernels_give_finite_frames(make):
    demo = make()
    frames = [demo.at(**{c.name: c.values[end] for c in demo.controls}) for end in (0, -1)]
    assert "nan" not in json.dumps(pack(frames), allow_nan=False)
    assert all("NaN" not in replay.svg(panel, frame) for panel in demo.panels for frame in frames)


@pytest.mark.parametrize("a", [-2, -1.95])  # the second leaves one mode with no weight in π
def test_a_frozen_chain_is_said_to_be_stuck(a):
    frozen = RBM(np.ones((4, 4)), np.full(4, a), np.full(4, -2)).tempered(300)
    assert "stuck" in demos.gibbs_mixing(frozen).at().readout


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: demos.gibbs_mixing(np.ones((3, 3))), "RBM or a BoltzmannMachine, not ndarray"),
        (lambda: demos.gibbs_mixing(GaussianRBM([[1]], [0], [0], 1)), "not GaussianRBM"),
        (lambda: demos.gibbs_mixing(RBM.random(784, 16)), r"2\^784"),
        (lambda: demos.gibbs_mixing(RBM.random(4, 500)), r"2\^500"),
        (lambda: demos.gibbs_mixing(RBM.stack([SMALL, SMALL])), "unstack"),
        (lambda: demos.gibbs_mixing().at(start="none"), "must be one of"),
        (lambda: demos.detailed_balance([[0.5, 0.4], [0.5, 0.5]]), "row 0 of T must sum to one"),
        (lambda: demos.detailed_balance(np.eye(2)), "reducible.*give it as target"),
        (lambda: demos.detailed_balance(np.eye(7)), "2 to 6 states, not 7"),
        (lambda: demos.detailed_balance(COIN, [1, 0, 0]), r"target must have shape \(2,\)"),
        (lambda: demos.detailed_balance(COIN, [1, 3]), "target must sum to one"),
        (lambda: demos.detailed_balance(COIN, names=["a"]), "all 2 states"),
        (lambda: demos.detailed_balance(target=[0.5, 0.5]), "give its matrix"),
        (lambda: demos.cd_bias(SMALL), "both a machine and its data"),
        (lambda: demos.cd_bias(COIN, DATA), "binary RBM, not list"),
        (lambda: demos.cd_bias(SMALL, DATA[:, :3]), "4 columns"),
        (lambda: demos.cd_bias(SMALL, DATA / 2), "only 0 and 1"),
        (lambda: demos.cd_bias(RBM.random(11, 2), np.ones(11)), r"2\^11"),
        (lambda: demos.cd_bias(RBM.random(2, 1, scale=0), states(2)), "gradient is zero"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
