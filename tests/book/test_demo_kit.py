"""The parts that demos are made of."""

import base64
import io
import json
import os
import re
import sys
import zipfile
from dataclasses import replace
from itertools import permutations

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
import vl_convert
from nbclient import NotebookClient
from PIL import Image, ImageColor
from PIL.ImageFilter import MaxFilter

from boltzmann import demos
from boltzmann.demos.kit import Choice, Frame, Slider, drawing, percent, show, still
from boltzmann.demos.kit.frames import pack
from boltzmann.palette import BLUE, RED
from books import OFFLINE, ROOT, Book
from booktools import kernel
from booktools.kernel import THREAD_LIMITS
from booktools.site import replay
from booktools.site.demos import write_assets
from demo_browser import PLACES, assert_shows, drawn, python_demo

VIEW = "application/vnd.jupyter.widget-view+json"
WHITE = '><rect width="100%" height="100%" fill="white"/>'


@pytest.fixture
def example():
    """The demo that the manual builds."""
    manual = (ROOT / "docs" / "demos.md").read_text(encoding="utf-8")
    source = re.search(r"   ```python\n(.*?)   ```", manual, re.DOTALL)[1]
    names = {}
    exec(re.sub(r"(?m)^   ", "", source), names)
    return names["logistic_unit"]()


@pytest.fixture
def show_alone(browser, tmp_path):
    """Opens a demo on a page of its own."""
    write_assets(tmp_path)
    page = browser.new_page()

    def open_page(demo):
        head = '<meta charset="utf-8"><link rel="stylesheet" href="demos.css">'
        html = f'<!doctype html>{head}<script defer src="demos.js"></script>{replay.html(demo)}'
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return drawn(page, demo.name)

    yield open_page
    page.close()


def test_the_manuals_example_is_a_working_demo(example, show_alone):
    root = show_alone(example)
    root.get_by_label("Weight").fill("3")
    assert_shows(root, example, example.at(weight=4))
    # The curve passes through the middle of the plotting area, and ends at its top right corner.
    points = np.array(
        re.findall(r"[ML]([\d.]+),([\d.]+)", root.locator(".mark-line path").get_attribute("d")),
        dtype=float,
    )
    assert points[20] == pytest.approx([points[-1, 0] / 2, example.panels[0].height / 2], abs=0.01)
    assert points[-1, 1] == pytest.approx(0, abs=0.01)


def test_the_comparison_with_python_notices_a_wrong_value(example, show_alone):
    root, frame = show_alone(example), example.at()
    curve = {**frame.tables["curve"], "y": frame.tables["curve"]["y"] * 1.002}
    with pytest.raises(AssertionError, match="Mismatched elements"):
        assert_shows(root, example, replace(frame, tables={"curve": curve}))
    root.locator(".mark-line path").evaluate("path => path.setAttribute('d', 'M0,0L1,1')")
    with pytest.raises(AssertionError):
        assert_shows(root, example, frame)


def test_a_readers_names_stay_text(show_alone):
    names = ['</script><img id="planted">', "a & 'b' <i>"]
    demo = demos.detailed_balance([[0.9, 0.1], [0.5, 0.5]], names=names)
    root = show_alone(demo)
    root.locator("[name=weight]").fill("0")
    assert_shows(root, demo, demo.at(weight=0.25))
    assert set(names) <= set(root.locator("svg text").all_text_contents())
    assert names[0] in root.locator(".demo-title").last.text_content()
    assert root.page.locator("#planted, i").count() == 0


def shown_by_a_kernel(code, **environment):
    """The outputs of one cell, run in a new kernel."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    NotebookClient(notebook).execute(env=os.environ | {"PYTHONPATH": OFFLINE} | environment)
    return notebook.cells[0].outputs


@pytest.mark.parametrize("site", [True, False])
def test_a_cell_shows_html_on_the_site_and_widgets_elsewhere(site, tmp_path):
    cell = nbformat.v4.new_code_cell("from boltzmann import demos\ndemos.explaining_away()")
    kernel.run(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "page.md", ROOT, site=site)
    forms = cell.outputs[0].data
    assert (VIEW in forms, "data-demo=" in forms.get("text/html", "")) == (not site, site)


def test_colab_is_told_to_load_its_manager_of_custom_widgets():
    """As in google.colab.output, a hook marks widgets that are displayed, and no other output."""
    colab = f"""
import sys, types
def hook(message):
    if {VIEW!r} in message["content"]["data"]:
        message["content"]["metadata"]["manager"] = "custom"
    return message
sys.modules["google.colab.output"] = output = types.ModuleType("google.colab.output")
output.enable_custom_widget_manager = lambda: get_ipython().display_pub.register_hook(hook)
from boltzmann import demos
demos.temperature()
"""
    (widget,) = (output for output in shown_by_a_kernel(colab) if VIEW in output.data)
    assert widget.metadata["manager"] == "custom"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_the_wheel_shows_every_demo_in_4_gb_of_address_space_without_vl_convert(tmp_path):
    Book(ROOT).python("-m", "hatchling", "build", "--target", "wheel", "--directory", str(tmp_path))
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as archive:
        archive.extractall(tmp_path)
    assert "vl-convert" not in next(tmp_path.glob("*.dist-info/METADATA")).read_text("utf-8")
    assert "Mike Bostock" in (tmp_path / "boltzmann/demos/kit/vega-licences.txt").read_text("utf-8")
    code = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30, 4 * 2**30))
sys.modules["vl_convert"] = None
sys.path.insert(0, {str(tmp_path)!r})
from boltzmann import demos
assert demos.__file__.startswith(sys.path[0])
for name in demos.__all__:
    display(getattr(demos, name)())
"""
    outputs = shown_by_a_kernel(code, **dict.fromkeys(THREAD_LIMITS, "1"))
    assert {output.output_type for output in outputs} == {"display_data"}
    stills = [output.data["image/png"] for output in outputs if VIEW in output.data]
    assert len(set(stills)) == len(demos.__all__)
    assert len(json.dumps(outputs)) < 100_000 * len(stills)


def read_png(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def coloured(image):
    """Where a picture is not white, grey or black."""
    return np.ptp(np.asarray(image), axis=2) > 40


@pytest.mark.parametrize("name", sorted({name for _, name in PLACES}))
def test_a_notebooks_still_puts_its_colour_where_vega_does(name):
    demo = python_demo(name)
    settings = {control.name: control.values[-1] for control in demo.controls}
    for frame in demo.at(), demo.at(**settings):
        page, file = still.figure(demo.controls, demo.panels, frame), io.BytesIO()
        page.savefig(file, format="png", dpi=72)
        whole = read_png(file.getvalue())
        for panel, ax in zip(demo.panels, page.axes, strict=True):
            vega = read_png(vl_convert.svg_to_png(replay.svg(panel, frame).replace(">", WHITE, 1)))
            left, top = panel.chart["padding"]["left"], panel.chart["padding"]["top"]
            vega = vega.crop((left, top, left + panel.chart["width"], top + panel.height))
            box = ax.bbox.x0, whole.height - ax.bbox.y1, ax.bbox.x1, whole.height - ax.bbox.y0
            ours = whole.resize(vega.size, box=box)
            assert np.mean(ours) == pytest.approx(np.mean(vega), abs=8), panel.title
            for one, other in permutations([coloured(ours), coloured(vega)]):
                near = np.asarray(Image.fromarray(other).convert("L").filter(MaxFilter(7))) > 0
                assert (one & ~near).sum() <= 0.02 * one.sum() + 5, panel.title


def test_a_still_takes_any_name_as_text_and_leaves_matplotlib_as_it_was(recwarn):
    demo = demos.detailed_balance([[0.9, 0.1], [0.5, 0.5]], names=["$\\oops{$", "雨"])
    with plt.rc_context({"text.usetex": True, "savefig.bbox": "tight"}):
        before = dict(plt.rcParams), plt.get_fignums()
        png = still.png(demo.controls, demo.panels, demo.at())
        assert (dict(plt.rcParams), plt.get_fignums()) == before
    assert coloured(read_png(png)).any() and not recwarn.list


@pytest.mark.parametrize("name", sorted({name for _, name in PLACES}))
def test_every_widget_of_every_demo_sends_the_frame_for_its_value(name):
    demo = python_demo(name)
    bar, figure = demo.widget().children
    settings = {}
    for control, box in zip(demo.controls, bar.children, strict=True):
        settings[control.name] = box.children[1].children[0].value = control.values[-1]
        assert json.dumps(figure.frame, allow_nan=False) == json.dumps(pack([demo.at(**settings)]))


def test_packing_stores_equal_columns_once_and_gaps_as_null():
    frames = [Frame({"t": {"x": [1.23456, np.nan], "y": y}}, {"y": y}, "") for y in (1.0, 2.0, 1.0)]
    packed = pack(frames)
    x, y = (packed["tables"]["t"][column] for column in "xy")
    assert len(set(x)) == 1 and packed["pool"][x[0]] == [1.235, None]
    assert y[0] == y[2] and [packed["pool"][place] for place in y] == [1, 2, 1]


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        (np.True_, "yes"),
        (False, "no"),
        (-0.12345, "−0.123"),
        (12345.6, "12,346"),
        (0.999961, "0.999961"),
        (1.0, "1"),
        (2.5e-7, "2.5e−7"),
        (np.inf, "∞"),
    ],
)
def test_facts_in_words(fact, text):
    assert show(fact) == text


def test_percentages_do_not_round_to_all_or_nothing():
    assert [percent(p) for p in (0.001, 0.5, 0.996)] == ["under 1%", "50%", "over 99%"]


@pytest.mark.parametrize("levels", [2, 16, 128])
def test_a_picture_holds_its_values_as_hue_and_opacity(levels):
    values = np.random.default_rng(0).uniform(-1, 1, (5, 9))
    png = base64.b64decode(drawing.picture(values, levels).split(",")[1])
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
    assert np.abs(pixels[..., 3] / 255 - np.abs(values)).max() <= 0.5 / (levels - 1) + 1 / 255
    assert (pixels[values > 0.5, :3] == ImageColor.getrgb(BLUE)).all()
    assert (pixels[values < -0.5, :3] == ImageColor.getrgb(RED)).all()


def test_an_authors_mistakes_are_named(example):
    def returning(tables):
        demo = replace(example, function=lambda weight: Frame(tables(weight), {}, ""))
        return lambda: replay.html(demo)

    many = Slider("weight", "Weight", range(10_001), 1)
    for message, mistake in {
        "lacks its default": lambda: Slider("s", "S", [1, 2], 3),
        "rising order": lambda: Slider("s", "S", [2, 1], 1),
        "lacks its default, 'c'": lambda: Choice("c", "C", ["a", "b"], "c"),
        r"has the controls \['weight'\]": lambda: example.at(wait=1),
        "runs from 0.5 to 4": lambda: example.at(weight=5),
        "10,001 settings": lambda: replay.html(replace(example, controls=[many])),
        "which the frame lacks": returning(lambda weight: {}),
        "the same tables": returning(lambda weight: {"curve": {str(weight): 0}}),
        "differ in length": returning(lambda weight: {"curve": {"x": [1, 2], "y": [1] * 3}}),
        "values from −1 to 1": lambda: drawing.picture([[0, 255]]),
    }.items():
        with pytest.raises(ValueError, match=message):
            mistake()
