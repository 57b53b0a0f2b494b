"""What a student is told: the comparisons, the guarded calls, the verdicts and the tally."""

import copy
import io
import sys
from math import comb

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from boltzmann.checks import (
    Wrong,
    chance,
    check,
    same,
    same_distribution,
    same_mean,
    tally,
    verdicts,
)
from boltzmann.checks import sources as files
from boltzmann.enumeration import states
from books import ROOT

RIGHT = np.array([[1.0, 2.0, 4.0], [0.5, -3.0, 7.0], [6.0, 0.0, 9.0]])
PRODUCT = """
import numpy as np
from boltzmann.checks import same

def check(layer):
    x, W = np.arange(8.0).reshape(4, 2), np.arange(6.0).reshape(2, 3)
    same(layer(x, W=W)[:, :], x @ W, "xW")
"""


@pytest.mark.parametrize(
    "answer", [RIGHT.tolist(), RIGHT.astype(np.float32), torch.tensor(RIGHT, requires_grad=True)]
)
def test_any_usual_form_of_the_right_answer_passes(answer):
    same(answer, RIGHT, "y")
    same({"W": answer, "extra": 0}, {"W": RIGHT}, "y")
    same([answer, np.float32(2)], (RIGHT, 2), "y")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (-RIGHT, "a lost sign"),
        (RIGHT.T, "transposed"),
        (3 * RIGHT, "3 times the right one. Likely cause: a sum for a mean"),
        (RIGHT + 2, "off by 2"),
        (RIGHT * 1.0002, "close"),
        (np.where(RIGHT > 8, np.inf, RIGHT), "overflow"),
        (RIGHT + np.eye(3), "Likely cause: no bias."),
        (np.where(RIGHT == 7, 8, RIGHT), r"y at index \[1, 2\] should be 7, but yours is 8.$"),
        (RIGHT.sum(0), r"shape \(3, 3\), but yours has shape \(3,\).*wrong axis"),
        (RIGHT[None], "an axis of length 1"),
        ("seven", "yours is a str"),
        (2**2000, "a float can hold"),
    ],
)
def test_a_wrong_answer_is_told_what_differs_and_why(answer, words):
    with pytest.raises(Wrong, match=words):
        same(answer, RIGHT, "y", {"no bias.": RIGHT + np.eye(3)})


def test_pieces_of_an_answer_are_named():
    with pytest.raises(Wrong, match=r"g\['a'\] should be 2, .*swapped"):
        same({"W": 1, "a": 3}, {"W": 1, "a": 2}, "g", {"swapped": {"W": 1, "a": 3}})
    with pytest.raises(Wrong, match=r"In \(mean, variance\), variance should be 2,"):
        same((1, 3), (1, 2), "(mean, variance)")
    with pytest.raises(Wrong, match="keys"):
        same((1, 2), {"W": 1, "a": 2}, "g")
    with pytest.raises(Wrong, match="2 values"):
        same(1.0, (1, 2), "g")


def in_place(x, W):
    x += 1
    return (x - 1) @ W


def unwritten(x, W):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("function", "outcome", "words"),
    [
        (lambda x, W: np.einsum("ni,ij->nj", x, W), "right", ""),
        (unwritten, "not attempted", ""),
        (lambda x, W: unwritten(x, W), "not attempted", "It needs `unwritten`"),
        (lambda x, W: torch.eye(2).bool() @ torch.eye(2).bool(), "not yet right", "Bool"),
        (lambda x, W: x @ W.T, "not yet right", "x @ W.T"),
        (lambda x, W: x @ W.T, "not yet right", "a transposed W"),
        (lambda x, W: x @ W.T, "not yet right", "layer(<array (4, 2)>, W=<array (2, 3)>)"),
        (lambda x, W: states(40), "not yet right", "too many states"),
        (lambda x, W: np.exp(torch.ones(1).requires_grad_()), "not yet right", "Stay in PyTorch"),
        (lambda x, W: torch.eye(2) @ torch.tensor(W), "not yet right", "32-bit and 64-bit"),
        (lambda x, W: None, "not yet right", "a missing `return`"),
        (lambda x, W: (x * 0 / 0) @ W, "not yet right", "NaN"),
        (lambda x: x, "not yet right", "TypeError"),
        (lambda x, W: sys.exit(), "not yet right", "SystemExit"),
        (lambda x, W: 3, "not yet right", "could not use what your function returned"),
        (in_place, "not yet right", "changed its argument `x`"),
        (RIGHT, "not yet right", "the function itself"),
    ],
)
def test_whatever_a_function_does_becomes_a_verdict(function, outcome, words):
    verdict = verdicts.judge(PRODUCT, [function])
    assert verdict.outcome == outcome
    assert words in verdict.reason


@pytest.fixture
def drills(monkeypatch):
    monkeypatch.setattr(
        files, "FOLDER", ROOT / "tests" / "support" / "sample_exercises" / "exercises"
    )
    monkeypatch.setattr(verdicts, "LATEST", {})
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)


def test_checks_print_and_the_tally_counts_the_latest(drills, capsys):
    def said(call, *arguments):
        assert call(*arguments) is None  # nbgrader would read a value as partial marks.
        return capsys.readouterr().out

    assert "0 right, ✗ 0 not yet right, ○ 1 not attempted" in said(tally)
    assert said(check, "double", 1, lambda x: 2 * x) == "✓ Drill 1, part 1: right.\n"
    assert "1 right, ✗ 0" in said(tally, "drill")
    assert "should be 6, but yours is 9. Likely cause: squaring." in said(
        check, "double", 1, np.square
    )
    assert "0 right, ✗ 1" in said(tally, "double")
    with pytest.raises(ValueError, match="no check for part 2 of 'double'"):
        check("double", 2, abs)


def test_an_interrupted_check_loses_its_tick(drills, capsys):
    def interrupted(x):
        raise KeyboardInterrupt

    check("double", 1, lambda x: 2 * x)
    with pytest.raises(KeyboardInterrupt):
        check("double", 1, interrupted)
    tally()
    assert "✓ 0 right, ✗ 1" in capsys.readouterr().out


def chatty(x):
    for count in range(10_000):
        print("step", count, file=sys.stderr if count % 2 else sys.stdout)
    return 2 * x


def endless(x):
    while True:
        print("still going " * 20)


def long_error(x):
    raise ValueError(list(range(100_000)))


@pytest.mark.parametrize(
    ("function", "start", "words"),
    [
        (chatty, "step 0\nstep 1\n", "not shown.]\n✓"),
        (endless, "still going", "a loop that never ends"),
        (long_error, "✗", "ValueError: [0, 1, 2"),
    ],
)
def test_output_has_a_cap(drills, capsys, function, start, words):
    check("double", 1, function)
    said = capsys.readouterr()
    assert said.out.startswith(start) and words in said.out
    assert len(said.out + said.err) < 2500


def test_verdicts_reach_an_output_that_lacks_their_symbols(drills, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    check("double", 1, lambda x: 2 * x)
    tally()
    sys.stdout.seek(0)
    said = sys.stdout.read()
    assert "part 1: right." in said and "1 right" in said


NOISE = """
import numpy as np

def check(noisy):
    noisy(np.tile([[0.0, 5], [9, 1], [3, 3]], (1000, 1)), rng=np.random.default_rng(0))
"""


def by_torch(x, rng):
    generator = torch.Generator().manual_seed(int(rng.integers(2**62)))
    return torch.tensor(x) + torch.randn(x.shape, generator=generator)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x, rng: rng.normal(x), ""),
        (lambda x, rng: [[rng.normal(u), v] for u, v in x], ""),
        (lambda x, rng: {"x": rng.spawn(1)[0].normal(x), "method": "spawn"}, ""),
        (lambda x, rng: (x + rng.normal(), rng.normal(np.arange(3000.0 - 1))), ""),
        (by_torch, ""),
        (lambda x, rng: x, "depends on no draw"),
        (lambda x, rng: np.random.default_rng(0).normal(x), "seeded inside"),
        (lambda x, rng: copy.deepcopy(rng).normal(x), "seeded inside"),
        (lambda x, rng: rng.normal(x) + np.random.default_rng(0).normal(x), "share some"),
        (lambda x, rng: np.random.default_rng().normal(x), "do not come from `rng`"),
        (lambda x, rng: rng.normal(x) + torch.randn(1).item(), "do not come from `rng`"),
    ],
)
def test_all_draws_must_come_from_the_generator_given(function, words):
    verdict = verdicts.judge(NOISE, [function])
    assert verdict.outcome == ("not yet right" if words else "right")
    assert words in verdict.reason


def test_the_tally_lists_the_kinds_in_the_order_asked(capsys):
    tally("warm-up", "project")
    said = capsys.readouterr().out
    assert said.index("Warm-up 10") < said.index("Project a")
    assert "Problem" not in said


def test_under_nbgrader_only_a_right_answer_passes_and_it_leaves_stderr_empty(
    drills, monkeypatch, capsys
):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    check("double", 1, lambda x: print("progress", file=sys.stderr) or 2 * x)
    assert capsys.readouterr().err == ""
    for function in np.square, lambda x: unwritten(x, x):
        with pytest.raises(AssertionError):
            check("double", 1, function)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(1, 300), st.floats(0, 1))
def test_the_exact_chance_of_a_false_alarm_is_within_the_bound(n, p):
    def is_rejected(k):
        return chance.surprise(np.array(k / n), np.array(p), n) > 1

    risk = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if is_rejected(k))
    assert risk <= chance.FALSE_ALARM


def test_right_samplers_pass_however_they_draw_and_a_small_bias_does_not():
    rng, on = np.random.default_rng(0), np.array([0.2, 0.7, 0.5])

    def law(on):
        return np.where(states(3), on, 1 - on).prod(axis=1)

    for _ in range(30):
        by_rows, by_columns = rng.random((5000, 3)) < on, (1 - on < rng.random((3, 5000)).T)
        for samples in by_rows, by_columns, rng.choice(8, 5000, p=law(on)):
            same_distribution(samples, law(on), "x")
        same_mean(2.0 * by_rows - 1, 2 * on - 1, "s", between=(-1, 1))
    biased = rng.random((50_000, 3)) < on + 0.03
    with pytest.raises(Wrong, match=r"the state \d{3} .*Likely cause: too keen"):
        same_distribution(
            biased, law(on), "x", {"flipped": law(1 - on), "too keen": law(on + 0.03)}
        )
    with pytest.raises(Wrong, match=r"too far for chance.$"):
        same_mean(biased, on, "x", {"flipped": 1 - on})


def test_samples_of_the_wrong_kind_are_named():
    with pytest.raises(Wrong, match="probabilities returned in place of samples"):
        same_distribution(np.full((9, 2), 0.5), np.full(4, 0.25), "x")
    with pytest.raises(Wrong, match="shape"):
        same_distribution(np.zeros((2, 9)), np.full(4, 0.25), "x")
    with pytest.raises(Wrong, match="too far"):
        same_distribution([0] * 99 + [1], [1, 0], "x")
    with pytest.raises(Wrong, match=r"lie in \[0, 1\]"):
        same_mean([-1, 1], 0.5, "x")
