"""What the demos of Sections 14.10 and 14.11 draw, against values worked out by hand."""

from itertools import product

import numpy as np
import pytest

from boltzmann import bayesnet, demos
from boltzmann.demos.sampler_race import SAMPLERS, SAMPLES


def test_every_bar_in_the_race_is_honest_or_absent():
    demo, answers = demos.sampler_race(), 0
    for observed, rate in product(*(control.values for control in demo.controls[:2])):
        frame = demo.at(observed=observed, rate=rate)
        for name in "Rejection", "Weighting", "Gibbs":
            if frame.facts[name] == "no answer":
                assert frame.tables[f"{name}_excuse"]["text"]
                continue
            p, bar = map(float, frame.facts[name].split("±"))
            assert abs(p - frame.facts["Exact answer"]) < 4 * bar
            answers += 1
    assert answers > 35
    assert demo.at(rate=0.001).facts["Exact answer"] == pytest.approx(156670 / 419407)


@pytest.mark.parametrize("n", [100, 300, 30_000])
def test_each_sampler_in_the_race_keeps_the_same_number_and_gives_one_standard_error(n):
    facts, net = demos.sampler_race().at(rate=0.1, samples=n).facts, bayesnet.burglary(0.1, 0.1)
    for name, (sampler, _) in SAMPLERS.items():
        run = sampler(net, "B", {"A": 1}, SAMPLES[-1], 0)
        weights = None if name == "Gibbs" else np.exp(run.log_weights[:n])
        p = np.average(run.values.ravel()[:n], weights=weights)
        assert facts[name] == f"{p:.3f} ± {run.estimate(n).stderr[1]:.3f}"


def test_each_update_changes_one_node_at_most_and_shows_its_working():
    demo = demos.gibbs_blanket()
    assert demo.at(update=1).facts["P(true | blanket)"] == pytest.approx(0.36 / 0.41)
    assert "0.5 × 0.9 × 0.8 = 0.36" in demo.at(update=1).readout
    frames = [demo.at(update=t) for t in range(1, 91)]
    labels = [set(frame.tables["names"]["text"]) for frame in frames]
    for frame, before, after in zip(frames[1:], labels[:-1], labels[1:], strict=True):
        assert {text[0] for text in before ^ after} <= {frame.facts["Redrawn"]}
    assert frames[-1].facts["Share so far"] == np.mean(["R = 1" in texts for texts in labels])


def test_explaining_away_follows_bayes_rule():
    on = 1 / (1 + np.exp(-np.array([-5, -5 + 3, -5 + 10, -5 + 13])))
    joint = np.array([0.64, 0.16, 0.16, 0.04]) * on
    tables = demos.explaining_away().at(weight=3, prior=0.2).tables
    assert tables["joint"]["y2"] == pytest.approx(joint / joint.sum())
    beliefs = [
        joint[2:].sum() / joint.sum(),
        joint[3] / joint[1::2].sum(),
        joint[2] / joint[::2].sum(),
    ]
    assert tables["beliefs"]["y2"] == pytest.approx([0.2, *beliefs])
