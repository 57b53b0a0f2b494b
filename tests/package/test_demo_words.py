"""At every setting of every demo, the sentence is true of the numbers beside it.

For each demo, a function gives each phrase that it may use, and whether that phrase would be true.
"""

import re

import numpy as np
import pytest

from boltzmann.demos.kit import show
from demo_frames import MAKERS, every_frame


def numbers(text):
    found = re.findall(r"\d[\d,]*\.?\d*(?:e−?\d+)?", text)
    return [float(number.replace(",", "").replace("−", "-")) for number in found]


def temperature(frame, beta, width):
    well, basin, _ = frame.facts.values()
    p, lowest = frame.tables["p"]["y2"], frame.tables["ground"]["y"].argmin()
    return {
        "equally likely": np.ptp(p) == 0,
        "nearly all the probability": p[lowest] > 0.89,
        "well holds more": well > basin,
        f"basin's {width} states together hold more": basin > well and p.argmax() == lowest,
    }


def two_phases(frame, phases, updates):
    levels = frame.tables["levels"]
    p = np.zeros(16)
    p[np.round(levels["x"]).astype(int)] = np.exp(-levels["y"])
    return {
        "Random weights": updates == 0,
        "Nothing pushes back": len(frame.tables["up"]["x"]) == 0,
        "never looks at the data": len(frame.tables["down"]["x"]) == 0,
        "nearly cancel": np.abs(p[:6] - 1 / 6).max() < 0.04,
        "the data lack feel only that": list(frame.tables["down"]["x"]) == list(range(6)),
    }


def detailed_balance(frame, kernel, weight):
    stationary, reversible, converges = frame.facts.values()
    level = set(frame.tables["change"]["text"]) == {"in = out"}
    return {
        "Every flow is matched": reversible and len(frame.tables["net"]["x"]) == 0,
        "circulates": level and not reversible,
        "Some states gain": not level and not stationary,
        "settles at π": converges,
        "never forgets": not converges,
        "wrong distribution": not stationary,
    }


def gibbs_mixing(frame, coupling, start, sweeps):
    rate, tau, *_ = frame.facts.values()
    tv = frame.tables["distance"]["y"]
    return {
        "soon forgets": tau < 3 and tv[-1] < 0.01,
        f"one independent sample in about {tau:.0f} sweeps": 3 <= tau < 60,
        f"one independent sample takes {show(tau)} sweeps": tau >= 60,
        "longer than we can measure": tau == np.inf,
        "far longer than τ suggests": 1 + rate > 5 * tau * (1 - rate),
        "under 1% of": tv[sweeps] < 0.01,
        "over 99% of": tv[sweeps] > 0.99,
        f", {tv[sweeps]:.0%} of": True,
    }


def gaussian_density(frame, hidden, angle, width):
    p, means = frame.tables["weights"]["x2"], frame.tables["means"]
    radius, needed = np.hypot(means["x"], means["y"]), (np.sort(p)[::-1].cumsum() < 0.9).sum() + 1
    return {
        "all four blobs are alike": np.allclose(p, 1 / 4),
        "moves to 00 and 11": p[0] + p[3] > 0.5,
        "moves to 01 and 10": p[1] + p[2] > 0.5,
        f"weigh most, and it takes {needed} of": radius[p.argmax()] > radius.max() - 0.002,
    }


def cd_bias(frame, stage, k, chains):
    bias, noise, cosine = frame.facts.values()
    gap = frame.tables["gap"]
    return {
        "to within 1%": bias < 0.01,
        "barely moves": np.hypot(gap["x"], gap["y"]) < 0.201 * gap["x2"],
        f"misses by {bias:,.0%} of the gradient, and points {np.degrees(np.arccos(cosine)):.0f}°": (
            bias >= 0.01
        ),
        "Bias is the larger": float(f"{bias:.3g}") > float(f"{noise:.3g}"),
        "Noise is the larger": float(f"{noise:.3g}") > float(f"{bias:.3g}"),
        "about the same size": abs(bias - noise) < 0.11 * noise + 1e-6,
    }


def bars_and_stripes(frame, signal, step, updates):
    p, spread = frame.tables["bars"]["y2"], frame.facts["Likeliest ÷ rarest"]
    return {
        "Press Play": updates == 0,
        "about equally often": p.max() < 1.51 * p.min(),
        f"one of them {show(spread)} times": spread >= 1.5,
        "all but forgotten": p.min() < 0.001,
    }


def noise_to_digits(frame, start, sweeps):
    low = int((frame.tables["now"]["y"] <= frame.tables["band"]["y2"]).sum())
    return {
        "need no burn-in": start == "test digits" and low >= 4,
        "every chain is still less probable": low == 0,
        f"{low} of the 6 chains {'has' if low == 1 else 'have'} come": 0 < low < 6,
        "Every chain has come": low == 6,
    }


def masked_digit(frame, digit, hidden, sweeps):
    top, bottom, (scattered, other) = map(numbers, frame.facts.values())
    half, error = bottom if "bottom half" in frame.readout else top
    lead = (scattered - half) / np.hypot(error, other)
    return {
        "strokes grow in": sweeps < 200,
        "filled in worse": lead > 2,
        "filled in better": lead < -2,
        "equally well": abs(lead) <= 2,
    }


def gibbs_blanket(frame, network, update):
    p, name = frame.facts["P(true | blanket)"], frame.facts["Redrawn"]
    on, off = (numbers(total)[0] for total in re.findall(r"= (\S+)\. ", frame.readout))
    assert on / (on + off) == pytest.approx(p, rel=0.01)
    value = int(f"{name} = 1" in frame.tables["names"]["text"])
    return {f"no choice, and is {value}": p == value, f"The draw gives {value}": 0 < p < 1}


def sampler_race(frame, observed, rate, samples):
    names = "Rejection", "Weighting", "Gibbs"
    errors = {name: (numbers(frame.facts[name]) or [0.5])[-1] for name in names}
    named = [errors[name] for name in names if name in frame.readout]
    others = [errors[name] for name in names if name not in frame.readout]
    return {
        "No sampler can tell us much": min(errors.values()) >= 0.25,
        "about the same standard error": max(errors.values()) <= 1.5 * min(errors.values()),
        "In the lead": bool(named and others) and max(named) < min(others),
    }


def explaining_away(frame, effect, weight, prior):
    on, off = (numbers(text)[0] for text in frame.tables["values"]["text"][2:])
    exact = frame.tables["beliefs"]["y2"][2:]
    return {
        "independent": exact[0] == pytest.approx(exact[1], rel=1e-9),
        "compete": on < off - 0.009,
        "support each other": on > off + 0.009,
        "ruled out either way": max(on, off) <= 0.01,
        "by less than 0.01": 0 < np.ptp(exact) < 0.01,
    }


def chosen_digit(frame, digit, sweeps):
    wrong = sum(label != digit for label in frame.facts["Labels read"].split(", "))
    return {
        f"reads {'an' if digit == '8' else 'a'} {digit} in every picture": wrong == 0,
        f"In {wrong} of the 3 pictures": 0 < wrong < 3,
        "No chain is in": wrong == 3,
    }


@pytest.mark.parametrize("case", MAKERS)
def test_every_sentence_is_true_and_agrees_in_number(case):
    claims = globals()[case.split()[0]]
    for settings, frame in every_frame(case)[1]:
        said = [
            true for phrase, true in claims(frame, **settings).items() if phrase in frame.readout
        ]
        assert said and all(said), (settings, frame.facts, frame.readout)
        one = r"(?<![\d.,])1 ((sweep|chain|state|time|sample)s|of the \d+ \w+ (are|have))"
        many = r"(?<![\d.,=] )\b([02-9]|\d\d+) (sweep|chain|state|sample)\b"
        assert not re.search(rf"{one}|{many}|\bnan\b|\binf\b|∞", frame.readout), frame.readout


def test_for_every_digit_the_top_half_is_harder_to_fill_in_than_scattered_pixels():
    demo, _ = every_frame("masked_digit")
    for digit in "0123456789":
        top, _, scattered = map(numbers, demo.at(digit=digit, sweeps=200).facts.values())
        assert top[0] < scattered[0] and top[1] < 5
