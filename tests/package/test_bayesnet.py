"""Bayesian networks and exact inference, against known fractions and brute force."""

import copy

import numpy as np
import pytest
from hypothesis import given
from matplotlib import pyplot as plt
from numpy.testing import assert_allclose

from boltzmann import bayesnet, graphs
from boltzmann.bayesnet import BayesNet, GibbsUpdate, binary_table, exact_posterior
from boltzmann.bayesnet.starts import best_states
from networks import QUESTIONS, brute_force, brute_posterior, dense, random_question
from oracles import assert_drawn_from, seeded, seeds

pytestmark = pytest.mark.filterwarnings("error")
SPRINKLER, COIN, COPY = bayesnet.sprinkler(), [0.5, 0.5], np.eye(2)
SAMPLERS = [bayesnet.rejection_sampling, bayesnet.likelihood_weighting, bayesnet.gibbs_sampling]
METHODS = [exact_posterior] + [lambda *asked, f=f: f(*asked, 200, 0)[0] for f in SAMPLERS]


def test_the_known_posteriors():
    assert len(QUESTIONS) == 25
    for net, query, evidence, p in QUESTIONS:
        assert_allclose(exact_posterior(net, query, evidence), [1 - p, p], rtol=1e-12)


@seeded
@given(seeds)
def test_exact_answers_match_brute_force(seed):
    nodes, query, evidence = random_question(seed)
    net = BayesNet(nodes)
    order = [list(nodes).index(name) for name in net.names]
    assert_allclose(bayesnet.joint_distribution(net), brute_force(nodes).transpose(order))
    assert_allclose(exact_posterior(net, query, evidence), brute_posterior(nodes, query, evidence))
    assert_allclose(
        bayesnet.evidence_probability(net, evidence), brute_force(nodes, evidence).sum()
    )


@seeded
@given(seeds)
def test_the_blanket_alone_gives_the_conditional(seed):
    nodes, name, _ = random_question(seed)
    net = BayesNet(nodes)
    others = {v: int(k[0]) for v, k in net.sample(1, seed).items() if v != name}
    blanket = {v: others[v] for v in net.markov_blanket(name)}
    expected = brute_posterior(nodes, name, others)
    assert_allclose(GibbsUpdate(net, name).conditional(blanket), expected)


def test_the_conditional_takes_true_and_false_as_states():
    update = GibbsUpdate(bayesnet.sprinkler(), "C")
    assert_allclose(update.conditional({"S": True, "R": True}), [5 / 9, 4 / 9])
    several = {"S": np.array([True, True]), "R": np.array([False, True])}
    assert_allclose(update.conditional(several), [[20 / 21, 1 / 21], [5 / 9, 4 / 9]])


@pytest.mark.parametrize(
    ("given_states", "message"),
    [
        ({"S": 0}, "needs the state of 'R'"),
        ({"S": -1, "R": 0}, "'S' has the states 0 to 1"),
        ({"S": 0, "R": 0.5}, "'R' has the states 0 to 1"),
    ],
)
def test_the_conditional_names_a_bad_state(given_states, message):
    with pytest.raises(ValueError, match=message):
        GibbsUpdate(bayesnet.sprinkler(), "C").conditional(given_states)


def test_an_impossible_blanket_has_no_conditional():
    with pytest.raises(ValueError, match="impossible for every value"):
        GibbsUpdate(bayesnet.burglary(rate=0, false_alarm=0), "B").conditional({"E": 0, "A": 1})


def test_the_blanket_holds_nothing_more():
    net = bayesnet.burglary()
    assert [net.markov_blanket(name) for name in "BAJ"] == [{"A", "E"}, set("BEJM"), {"A"}]


@seeded
@given(seeds)
def test_scouts_are_the_likeliest_states_with_each_possible_value(seed):
    nodes, _, evidence = random_question(seed)
    joint, free = brute_force(nodes, evidence), [name for name in nodes if name not in evidence]
    scouts = best_states(BayesNet(nodes), evidence, free)
    found = joint[tuple(scouts[name] for name in nodes)]
    assert found.min() > 0
    for axis, name in enumerate(nodes):
        for k in range(joint.shape[axis]):
            assert_allclose(found[scouts[name] == k].max(initial=0), joint.take(k, axis).max())


def test_forward_samples_follow_the_joint_distribution():
    joint, s = bayesnet.joint_distribution(SPRINKLER), SPRINKLER.sample(40_000, 0)
    assert_drawn_from(np.transpose([s[name] for name in SPRINKLER.names]), joint.ravel())
    assert not (s["W"] & ~s["S"] & ~s["R"]).any()


def test_evidence_too_improbable_for_floating_point():
    signs = {
        f"x{i}": (["h"], binary_table([0.01, 0.02] if i % 2 else [0.02, 0.01])) for i in range(400)
    }
    net = BayesNet({"h": ([], [0.3, 0.7])} | signs)
    assert_allclose(exact_posterior(net, "h", dict.fromkeys(signs, 1)), [0.3, 0.7])
    for sampler in SAMPLERS[1:]:
        p, stderr, _ = sampler(net, "h", dict.fromkeys(signs, 1), 2000, 0)
        assert abs(p[1] - 0.7) < 4 * stderr[1] < 0.06


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ({}, "not empty"),
        ({"A": (["B"], COPY), "B": (["A"], COPY)}, "cycle: A → B → A"),
        ({"A": (["A"], COPY)}, "cycle: A → A"),
        ({"A": (["Z"], COPY)}, "'A' has the unknown parent 'Z'"),
        ({"A": COIN}, "'A' must be given as a pair"),
        ({"A": ([], [0.5, 0.6])}, "table of 'A' must sum to one"),
        ({"A": ([], [1.5, -0.5])}, "table of 'A' holds a negative"),
        ({"A": ([], [np.nan, 1])}, "table of 'A' holds NaN"),
        ({"A": ([], 0.5)}, "table of 'A' is empty or a single number"),
        ({"A": ([], COIN), "B": (["A"], [[1], COIN])}, "table of 'B' must be a rectangular"),
        ({"A": ([], COIN), "B": (["A"], COIN)}, r"table of 'B' needs an axis .* shape \(2,\)"),
        ({"A": ([], COIN), "B": (["A"], np.eye(3))}, "table of 'B' needs an axis"),
        ({"A": ([], COIN), "B": (["A", "A"], [COPY, COPY])}, "parents of 'B' once each"),
    ],
)
def test_a_bad_network_is_refused_by_name(nodes, message):
    with pytest.raises(ValueError, match=message):
        BayesNet(nodes)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("query", "evidence", "message"),
    [
        ("Q", {}, "unknown node 'Q'"),
        ("R", {"Q": 1}, "unknown node 'Q'"),
        ("R", {"W": 2}, "'W' has the states 0 to 1, not 2"),
        ("R", {"W": -1}, "'W' has the states"),
        ("R", {"W": 0.5}, "'W' has the states"),
        ("R", {"W": "yes"}, "'W' has the states"),
        ("R", ["W"], "must be a dictionary"),
        ("C", {"S": 0, "R": 0, "W": 1}, "'W': 1} is impossible"),
        ("W", {"C": 0, "S": 0, "R": 0, "W": 1}, "is impossible"),
    ],
)
def test_a_bad_question_is_refused_by_name(method, query, evidence, message):
    with pytest.raises(ValueError, match=message):
        method(SPRINKLER, query, evidence)


@pytest.mark.parametrize("method", METHODS)
def test_any_usual_form_gives_the_same_answer_and_is_left_alone(method):
    nodes = {"rain": ([], [0.25, 0.75]), "wet": (["rain"], np.array([[1.0, 0], [0.5, 0.5]]))}
    other = {"rain": ((), np.float32([0.25, 0.75])), "wet": ("rain", ((1, 0), (0.5, 0.5)))}
    before, clean = copy.deepcopy(nodes), method(BayesNet(nodes), "rain", {"wet": 0})
    for state in False, 0.0, np.int8(0), np.False_:
        evidence = {"wet": state}
        assert_allclose(method(BayesNet(other), "rain", evidence), clean)
        assert evidence["wet"] is state
    assert_allclose(method(SPRINKLER, "W", None), method(SPRINKLER, "W", {}))
    assert_allclose(method(SPRINKLER, "W", {"W": 1}), [0, 1])
    np.testing.assert_equal(nodes, before)
    assert nodes["wet"][1].flags.writeable


def test_oversized_work_is_refused():
    net, evidence = dense()
    with pytest.raises(ValueError, match="use likelihood_weighting"):
        exact_posterior(net, "c0", evidence)
    with pytest.raises(ValueError, match=r"2\^465 entries"):
        bayesnet.joint_distribution(net)
    for sampler in SAMPLERS:
        for n, message in (10**12, "over 100,000,000"), (0, "at least 1"), (2.5, "whole number"):
            with pytest.raises(ValueError, match=message):
                sampler(SPRINKLER, "R", {}, n, 0)


def test_the_drawing_has_each_node_and_an_arrow_down_for_each_edge():
    ax = graphs.draw(SPRINKLER, observed=["W"])
    ax.figure.canvas.draw()
    texts = {text.get_text(): text for text in ax.texts}
    assert [texts[name].get_position()[1] for name in "CSRW"] == [0, -1, -1, -2]
    fills = [texts[name].get_bbox_patch().get_facecolor() for name in "CSRW"]
    assert fills[0] == fills[1] == fills[2] != fills[3]
    owner = {text.get_bbox_patch(): name for name, text in texts.items()}
    assert {owner[a.patchA] + owner[a.patchB] for a in ax.patches} == {"CS", "CR", "SW", "RW"}
    plt.close(ax.figure)
