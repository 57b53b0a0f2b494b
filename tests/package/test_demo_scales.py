"""At every setting of every demo, each mark is on its scale, or is shown to be off it."""

import re
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup

from boltzmann.demos.gaussian_density import LETTER, fan
from boltzmann.demos.kit import Axis, Frame, Panel, drawing, marks
from boltzmann.palette import BLUE, GRID
from booktools.site import replay
from demo_frames import MAKERS, every_frame


def outside(values, axis):
    values, (low, high) = np.asarray(values, dtype=float), sorted((axis.low, axis.high))
    return (values < low - 1e-9) | (values > high + 1e-9)


def faults(panel, frame):
    """What is off the scale with no arrowhead or no word of it, or has been moved to its limit."""
    flagged = {mark["data"]["name"] for mark in panel.marks if "angle" in mark["mark"]}
    texts = [frame.tables[name].get("text", "") for name in panel.tables]
    explained = "off the scale" in str([*panel.key, *(t for t in texts if isinstance(t, str))])
    for mark in panel.marks:
        name, kind = mark["data"]["name"], mark["mark"]["type"]
        table = frame.tables[name]
        for column in {"x", "y", *mark["encoding"]} & {"x", "x2", "y", "y2"}:
            off = outside(table[column], getattr(panel, column[0])).any()
            held = kind == "point" or mark["mark"].get("clip")
            if off and not (held and name in flagged and explained):
                yield f"{name}.{column} is off the scale"
        # A share may well be 0 or 1, and a rounded cloud may touch its frame.
        limits = list({panel.y.low, panel.y.high} - {0, 1})
        if kind in ("point", "line") and name != "cloud" and np.isin(table["y"], limits).any():
            yield f"{name} lies at the limit"


@pytest.mark.parametrize("case", MAKERS)
def test_nothing_leaves_its_scale_unflagged(case):
    demo, frames = every_frame(case)
    for settings, frame in frames:
        assert [fault for panel in demo.panels for fault in faults(panel, frame)] == [], settings


def test_the_check_notices_each_way_of_hiding_a_value():
    def found(layers, y, key=marks.OFF_SCALE):
        panel = Panel("", "", layers, Axis(0, 1), Axis(0, 5), key=key)
        return list(faults(panel, Frame({"t": {"x": [0, 1], "y": y}}, {}, "")))

    assert found([marks.line("t", BLUE, clip=True)], [1, 7]) == ["t.y is off the scale"]
    assert found([marks.dots("t", BLUE)], [1, 5]) == ["t lies at the limit"]
    assert found([marks.dots("t", BLUE)], [1, 7], key={}) == ["t.y is off the scale"]
    assert found(marks.curve("t", BLUE), [1, 7]) == []


def symbols(layers, table):
    """Each symbol that Vega shows on a square of 100 pixels: x, y, and its angle unless round."""
    panel = Panel("", "", layers, Axis(0, 10), Axis(0, 10), height=100, equal=True)
    svg = BeautifulSoup(replay.svg(panel, Frame({"t": table}, {}, "")), "html.parser")
    shown = []
    for path in svg.select(".mark-symbol path"):
        x, y, angle = [*map(float, re.findall(r"-?[\d.]+", path["transform"])), 0][:3]
        if path.get("opacity") != "0":
            shown.append((round(x), round(y), None if "A" in path["d"] else angle))
    return shown


def test_a_value_off_the_scale_is_drawn_as_an_arrowhead_that_points_to_it():
    table = {"x": [5, 5, 5, 5, 99, -99], "y": [5, 10, 99, -99, 5, 5]}
    heads = [(50, 6, 0), (50, 94, 180), (94, 50, 90), (6, 50, -90)]
    assert symbols([marks.dots("t", BLUE)], table) == [(50, 50, None), (50, 0, None), *heads]
    assert symbols(marks.curve("t", BLUE), table) == heads
    gap = drawing.paths([[(x, 20) for x in range(1, 9)]])
    assert symbols(marks.curve("t", BLUE, every=4), gap) == [(40, 6, 0), (80, 6, 0)]
    bars = {"x": [1, 3, 5], "x2": [2, 4, 6], "y": 0, "y2": [3, 10, 12]}
    assert symbols(marks.capped("t", BLUE), bars) == [(55, -2, 0)]


@pytest.mark.parametrize(
    ("case", "table", "fact"),
    [
        ("two_phases", "now", "KL"),
        ("bars_and_stripes", "now", "L"),
        ("cd_bias", "errors_now", "Relative noise"),
    ],
)
def test_the_dot_is_the_number_that_is_printed(case, table, fact):
    for _, frame in every_frame(case)[1]:
        assert frame.facts[fact] in np.atleast_1d(frame.tables[table]["y"])


def test_the_estimates_that_are_off_the_scale_are_counted():
    demo, frames = every_frame("cd_bias")
    for _, frame in frames:
        cloud, plane = frame.tables["cloud"], demo.panels[0]
        count = (outside(cloud["x"], plane.x) | outside(cloud["y"], plane.y)).sum()
        assert frame.tables["lost"]["text"] == (f"{count} off the scale" if count else "")


@pytest.mark.parametrize("k", [1, 10])
def test_at_the_end_of_training_the_two_directions_stand_apart(k):
    frame = every_frame("cd_bias")[0].at(stage=300, k=k)
    x, y = frame.tables["ray"]["x2"], frame.tables["ray"]["y2"]
    assert x / np.hypot(x, y) == pytest.approx(frame.facts["Cosine"], abs=0.01)
    assert y > 2 * np.nanmax(frame.tables["exact"]["y"])


def test_no_arrow_or_name_runs_through_the_name_of_a_mean():
    for settings, frame in every_frame("gaussian_density")[1]:
        model, names = (
            fan(int(settings["hidden"]), settings["angle"], 1),
            frame.tables["mean_names"],
        )
        arrows = (model.a + np.linspace(0, 1, 200)[:, None, None] * model.W.T).reshape(-1, 2)
        places = np.c_[names["x"], names["y"]]
        halves = LETTER * [[len(text), 1] for text in names["text"]] / 2
        assert (np.abs(arrows[:, None] - places) > halves + 0.02).any(axis=-1).all(), settings
        touching = (np.abs(places[:, None] - places) < halves[:, None] + halves).all(axis=-1)
        assert touching.sum() == len(places), settings


@pytest.mark.parametrize("case", ["two_phases", "bars_and_stripes"])
def test_icons_keep_a_gap_on_the_narrowest_phone(case):
    demo, _ = every_frame(case)
    (panel,) = (replace(p, share=0.4) for p in demo.panels if "icons" in p.tables)
    icons = BeautifulSoup(replay.svg(panel, demo.at()), "html.parser").select("image")
    lefts = [float(re.search(r"-?[\d.]+", icon["transform"])[0]) for icon in icons]
    side = float(icons[0]["width"])
    assert side > 8 and (np.diff(lefts) > 1.5 * side).all()


@pytest.mark.parametrize("case", [case for case in MAKERS if " " not in case])
def test_no_line_is_faint(case):
    for panel in every_frame(case)[0].panels:
        for style in (mark["mark"] for mark in panel.marks):
            if style["type"] in ("line", "rule") and "fill" not in style:
                assert style["color"] != GRID and style.get("opacity", 1) >= 0.7, panel.title
