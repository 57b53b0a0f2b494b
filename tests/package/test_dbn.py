"""Deep belief nets against sums over every state, and their trainer against the definition."""

from dataclasses import replace
from functools import partial
from itertools import islice, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from boltzmann import Exact, dbn, deep, pretrained, train
from boltzmann.beliefnet import SigmoidBeliefNet
from boltzmann.datasets import bars_and_stripes, mnist
from boltzmann.dbn import DBN
from boltzmann.deep.labels import TopTrainer, label_scores, one_of
from boltzmann.deep.updown import UpDown
from boltzmann.fast import epochs
from boltzmann.fast.draws import bernoulli_source
from boltzmann.fast.tensors import Tensors, as_tensor
from boltzmann.fast.trainer import Settings
from boltzmann.likelihood import log_likelihood
from boltzmann.rbm import RBM
from oracles import all_states, assert_drawn_from, energies, seeded, seeds

pytestmark = pytest.mark.filterwarnings("error")
QUIET = {"progress": False, "device": "cpu"}
BARS = bars_and_stripes(3)[1:-1]
STRIPED = (BARS[:, 0] == BARS[:, 3]) & (BARS[:, 1] == BARS[:, 4]) & (BARS[:, 2] == BARS[:, 5])
STRIPED &= (BARS[:, 3:6] == BARS[:, 6:]).all(axis=1)


def random_net(sizes, classes, seed):
    rng = np.random.default_rng(seed)
    p, q = (SigmoidBeliefNet.random(s, rng, scale=1.5) for s in (sizes, sizes[::-1]))
    return DBN(p, q, RBM.random(sizes[-1] + classes, 3, rng, scale=1))


def top_joint(net):
    """p(v, y) from the energies of the states that have exactly one label on: (2^units, K or 1)."""
    weight = np.exp(-energies(net.top)).sum(axis=1).reshape(-1, 2**net.classes)
    weight = weight[:, 2 ** np.arange(net.classes)[::-1]] if net.classes else weight
    return weight / weight.sum()


def chance(s, z):
    on = 1 / (1 + np.exp(-z))
    return np.where(s, on, 1 - on).prod()


def paths(net, x):
    """p(x, h) and q(h | x) for every state h of the directed layers, with the code fastest."""
    prior, found = top_joint(net).sum(axis=1), []
    for i, h in enumerate(product(*map(all_states, net.p.sizes[1:]))):
        p, q, s = prior[i % len(prior)], 1, [x, *h]
        for l in range(len(h)):
            p *= chance(s[l], net.p.b[l] + net.p.W[l] @ s[l + 1])
            q *= chance(s[l + 1], net.q.b[-2 - l] + net.q.W[-1 - l] @ s[l])
        found.append((p, q))
    return np.transpose(found)


def draws(seed=0):
    return bernoulli_source(np.random.default_rng(seed), torch.device("cpu"))


def trainer(net, mu=None, centred=False, rate=0.1, boost=1):
    mu = torch.zeros(net.top.M) if mu is None else mu
    settings = Settings(rate=rate, k=1, persistent=0, centred=centred, weight_decay=0)
    return TopTrainer(Tensors.of(net.top), mu, settings, net.classes, boost)


@seeded
@given(st.lists(st.integers(1, 3), min_size=2, max_size=3), st.sampled_from([0, 2, 3]), seeds)
def test_the_likelihood_the_bound_and_the_codes_match_brute_force(sizes, classes, seed):
    net, x = random_net(sizes, classes, seed), all_states(sizes[0])
    p, q = np.array([paths(net, row) for row in x]).swapaxes(0, 1)
    assert_allclose(log_likelihood(net, x), np.log(p.sum(axis=1)), atol=1e-9)
    assert_allclose(dbn.bound(net, x), (q * np.log(p / q)).sum(axis=1), atol=1e-9)
    Q = q.mean(axis=0).reshape(-1, 2 ** sizes[-1]).sum(axis=0)
    assert_allclose(dbn.code_distribution(net, x), Q, atol=1e-12)


@seeded
@given(seeds)
def test_greedy_stacking_starts_tight_and_never_loses(seed):
    first, x = RBM.random(4, 3, seed, scale=1.5), all_states(4)[[0, 3, 12, 15]]
    run = train(DBN.stack([first, first.transposed()]), x, Exact(), updates=10, rate=0.2)
    L, B = (np.array([f(net, x).mean() for net in run.models]) for f in (log_likelihood, dbn.bound))
    assert_allclose([L[0], B[0]], log_likelihood(first, x).mean(), atol=1e-10)
    assert (np.diff(B) > 0).all() and (L >= B - 1e-12).all()


@seeded
@given(seeds)
def test_label_probabilities_match_the_energies(seed):
    net, v = random_net([2, 3], 3, seed), all_states(3)
    joint = top_joint(net)
    weight = np.exp(-net.label_free_energies(v))
    assert_allclose(weight / weight.sum(), joint)
    W, a, b = Tensors.of(net.top)
    found = label_scores(b + as_tensor(v) @ W[:3], W[3:], a[3:]).softmax(1)
    assert_allclose(found, joint / joint.sum(axis=1, keepdims=True), atol=1e-5)


@pytest.mark.parametrize("scale", [0, 1, 8, 20])
def test_label_scores_survive_large_weights(scale):
    rng = np.random.default_rng(0)
    z, U = rng.normal(0, 30, (5, 101)), scale * rng.uniform(-3, 3, (4, 101))
    plain = (np.logaddexp(0, z[:, None] + U) - np.logaddexp(0, z[:, None])).sum(axis=2)
    assert_allclose(label_scores(as_tensor(z), as_tensor(U), torch.zeros(4)), plain, atol=0.01)


def test_exactly_one_label_is_drawn_with_its_softmax_probability():
    scores = torch.tensor([0.5, -200, 1.5, 0]) + 90
    p = np.zeros(16)
    p[[8, 4, 2, 1]] = scores.double().softmax(0)
    drawn = one_of(scores.repeat(40_000, 1), draws()).numpy()
    assert (drawn.sum(axis=1) == 1).all()
    assert_drawn_from(drawn, p)


def test_the_trainers_chain_leaves_the_joint_distribution_alone():
    net = random_net([2, 2], 3, 4)
    p = np.zeros((4, 8))
    p[:, [4, 2, 1]] = top_joint(net)
    start = all_states(5)[np.random.default_rng(0).choice(32, 60_000, p=p.ravel())]
    top = trainer(net, rate=1)
    top.update(as_tensor(start), 0, draws())
    assert_drawn_from(top.chains.table.numpy(), p.ravel())
    assert_allclose(top.machine.W, net.top.W, atol=0.01)  # its own samples teach it nothing


def test_a_chain_forgets_the_label_that_it_started_with():
    net, chains = random_net([2, 2], 2, 1), []
    for label in ([1, 0], [0, 1]):
        top = trainer(net)
        top.update(as_tensor(np.tile([1, 0, *label], (200, 1))), 0, draws())
        chains.append(top.chains.table)
    assert torch.equal(*chains)


def test_dreams_follow_the_net_given_their_label():
    net = random_net([2, 2, 2], 2, 2)
    v = next(islice(net.dream(1, chains=30_000, rng=0), 20, None))
    joint = top_joint(net)[:, 1]
    assert_drawn_from(v, joint / joint.sum())
    free = random_net([3, 2, 2], 0, 3)
    v = next(islice(free.dream(chains=30_000, rng=0), 20, None))
    pixels = np.exp(log_likelihood(free, all_states(3))) @ all_states(3)
    assert_allclose(free.picture(v, 1).mean(axis=0), pixels, atol=0.01)


def test_recognition_by_gibbs_draws_from_the_posterior_of_the_label():
    net, x = random_net([2, 2], 2, 5), np.array([1, 0])
    joint = top_joint(net)
    expected = paths(net, x)[1] @ (joint / joint.sum(axis=1, keepdims=True))
    assert_drawn_from(net.classify_by_gibbs(np.tile(x, (30_000, 1)), 20, 0)[:, None], expected)


def test_up_down_applies_the_delta_rule_of_the_definition():
    net, x = random_net([4, 3, 2], 0, 0), all_states(4).astype(float)

    def likeliest(part, top):
        s = [top]
        for l in (1, 0):
            s.insert(0, 1.0 * (part.input(l, s[0]) > 0))
        return s

    tuner = UpDown(net, trainer(net))
    update_top = partial(tuner.top.learn, y=torch.zeros(16, 0), done=0, draw=torch.round)
    tuner.update(as_tensor(x), update_top, 0.5, torch.round)
    awake, dream = likeliest(net.q, x), likeliest(net.p, tuner.top.chains.table.numpy())
    for old, new, states in ((net.p, tuner.model().p, awake), (net.q, tuner.model().q, dream)):
        rule = old.delta_rule(states[::-1])
        for l in (0, 1):
            assert_allclose(new.W[l], old.W[l] + 0.5 * rule[f"W{l}"], atol=1e-5)
            assert_allclose(new.b[l], old.b[l] + 0.5 * rule[f"b{l}"], atol=1e-5)


def test_the_boost_lengthens_only_the_step_of_the_label_weights():
    net, steps = random_net([2, 2], 2, 0), []
    for boost in (1, 5):
        top = trainer(net, torch.full((4,), 0.5), centred=True, boost=boost)
        top.learn(as_tensor([[1, 0], [1, 1]] * 9), as_tensor([[0, 1], [1, 0]] * 9), 0, draws())
        steps.append(top.model().W - net.top.W)
    assert np.abs(steps[0][2:]).min() > 1e-5
    assert_allclose(steps[1], steps[0] * [[1], [1], [5], [5]], atol=1e-5)


@pytest.mark.parametrize("seed", range(2))
def test_the_defaults_learn_to_tell_bars_from_stripes(seed):
    net = deep.greedy(BARS, [16, 24], STRIPED, seed=seed, **QUIET)
    assert np.array_equal(net.classify(BARS), STRIPED)


def test_up_down_raises_the_exact_likelihood_of_a_greedy_stack():
    stacked = deep.greedy(BARS, [8, 8, 12], **QUIET)
    tuned = deep.up_down(stacked, BARS, **QUIET)
    before, after = (log_likelihood(net, BARS).mean() for net in (stacked, tuned))
    assert after > before + 0.1


def test_an_interrupted_run_resumes_exactly(tmp_path, monkeypatch):
    def both(folder):
        options = {"epochs": 3, "batch_size": 5, **QUIET}
        net = deep.greedy(BARS, [5, 4, 6], STRIPED, checkpoints=folder, **options)
        file = folder / "tuning.npz"
        return deep.up_down(net, BARS, STRIPED, persistent=0.9, checkpoint=file, **options)

    def every_third_fails(rng, device):
        calls.append(1)
        if len(calls) % 3 == 0:
            raise KeyboardInterrupt
        return bernoulli_source(rng, device)

    whole, calls, resumed = both(tmp_path / "whole"), [], None
    monkeypatch.setattr(epochs, "bernoulli_source", every_third_fails)
    for _ in range(8):
        try:
            resumed = both(tmp_path / "cut")
        except KeyboardInterrupt:
            continue
    assert len(calls) == 17  # twelve epochs, none of them twice, and five interruptions
    for a, b in zip(parameters(whole), parameters(resumed), strict=True):
        assert np.array_equal(a, b)


def parameters(net):
    return [*net.p.W, *net.p.b, *net.q.W, *net.q.b, net.top.W, net.top.a, net.top.b]


def test_a_saved_net_opens_whole(tmp_path):
    net = random_net([3, *range(1, 13)], 2, 0)
    net.save(tmp_path / "net.npz")
    for a, b in zip(parameters(net), parameters(DBN.load(tmp_path / "net.npz")), strict=True):
        assert np.array_equal(a, b)
    with pytest.raises(ValueError, match="DBN, not the RBM"):
        RBM.load(tmp_path / "net.npz")


def test_any_usual_form_of_input_gives_the_same_labels():
    net, x = random_net([3, 2], 3, 0), all_states(3)
    labels = net.classify(x)
    for form in (x.astype(bool), x.tolist(), torch.tensor(x)):
        assert np.array_equal(net.classify(form), labels)
    assert net.classify(x[5]) == labels[5] and net.classify(x[5]).shape == ()


LABELLED, PLAIN = random_net([9, 4], 2, 0), random_net([9, 4], 0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LABELLED.classify(255 * BARS), "divide"),
        (lambda: LABELLED.classify(BARS.reshape(-1, 3, 3)), "flatten"),
        (lambda: LABELLED.dream([2]), "from 0 to 1, not 2"),
        (lambda: LABELLED.dream(), "needs labels"),
        (lambda: PLAIN.classify(BARS), "no label units"),
        (lambda: PLAIN.dream(0), "no label units"),
        (lambda: replace(PLAIN, top=RBM.random(3, 2)), "4 visible units"),
        (lambda: DBN.stack([RBM.random(3, 2)]), "at least two"),
        (lambda: DBN.stack([RBM.random(3, 2)] * 3), "cannot sit"),
        (lambda: deep.greedy(BARS, [4]), "at least two"),
        (lambda: deep.greedy(BARS, [4, 10**9]), "use fewer units"),
        (lambda: deep.greedy(BARS, [4, 4], STRIPED[1:]), "one number for each row"),
        (lambda: deep.greedy(BARS, [4, 4], np.eye(12)), "one-hot"),
        (lambda: deep.greedy(BARS, [4, 4], STRIPED - 0.5), "whole numbers"),
        (lambda: deep.up_down(LABELLED, BARS), "needs labels"),
        (lambda: deep.up_down(PLAIN, BARS, STRIPED), "no label units"),
        (lambda: deep.up_down(LABELLED, BARS, STRIPED, rate=1e4, **QUIET), "diverged"),
        (lambda: deep.up_down(PLAIN, BARS, lower_rate=1e5, epochs=5, **QUIET), "diverged"),
        (lambda: dbn.bound(random_net([2, 13], 0, 0), [0, 1]), "13 units"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_shipped_net_scores_as_stored_and_was_chosen_on_held_out_images():
    net, stored, (x, y) = pretrained.dbn(), pretrained.results("digits"), mnist("test", "grey")
    assert [*net.p.sizes, net.classes, net.top.N] == [784, 500, 500, 10, 2000]
    assert stored["shipped"] == stored["held_out_loss"][:, -1].argmin()
    errors = stored["test_error"][:, -1]
    assert np.mean(net.classify(x) != y) == pytest.approx(errors[stored["shipped"]], abs=1.5e-4)
    assert len(errors) >= 3 and max(errors.mean(), errors[stored["shipped"]]) <= 0.0125
