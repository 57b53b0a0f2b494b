"""Demos and figures in a real JupyterLab: among others, in its dark theme, and after a restart."""

import base64
import io

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from demo_browser import demo_call, write_notebook
from lab import open_in_lab

FIGURE = """from boltzmann import plots
plots.use_style()
plots.panel("time", "energy", "A title");"""
# A demo of one's own, whose gradient and clip path both need an id.
SHADED = """from boltzmann.demos.kit import *
stops = [{"offset": 0, "color": "white"}, {"offset": 1, "color": "COLOUR"}]
bar = marks.boxes("bar", {"gradient": "linear", "stops": stops}, clip=True)
panel = Panel("Shaded", "A bar.", [bar], Axis(0, 1), Axis(0, 1), height=HEIGHT)
frame = lambda s: Frame({"bar": {"x": 0, "x2": 2, "y": 0, "y2": 2}}, {}, "")
Demo("shaded", [Slider("s", "S", [1, 2], 1)], frame, [panel])"""
SNAP = """(element) => {  // to a whole pixel, so that its place on the page makes no difference
  element.style.cssText = "position: relative";
  element.style.top = `${-element.getBoundingClientRect().top % 1}px`;
}"""
NOTEBOOKS = {
    "one.ipynb": [
        demo_call("gibbs-mixing"),
        demo_call("cd-bias"),
        SHADED.replace("COLOUR", "red").replace("HEIGHT", "30"),
    ],
    "two.ipynb": [
        demo_call("two-phases"),
        demo_call("cd-bias"),
        SHADED.replace("COLOUR", "blue").replace("HEIGHT", "60"),
    ],
}


def menu(page, *entries):
    page.get_by_role("menuitem", name=entries[0], exact=True).click()
    for entry in entries[1:]:
        page.locator(".lm-Menu-itemLabel").get_by_text(entry, exact=True).click()


def cells(page):
    return page.locator(".jp-Notebook:visible .jp-Cell")


def run(page, place):
    """Run a cell of the notebook in front."""
    cell = cells(page).nth(place)
    cell.locator(".jp-InputPrompt").click()
    page.keyboard.press("Control+Enter")
    return cell


def pixels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("RGB"), dtype=int)


def panels(cell):
    expect(cell.locator("[data-demo]")).to_have_attribute("data-state", "drawn", timeout=90_000)
    cell.locator(".demo-panels").evaluate(SNAP)
    return pixels(cell.locator(".demo-panels"))


@pytest.fixture
def lab(browser, tmp_path):
    """JupyterLab, showing one.ipynb, with two.ipynb beside it. Both end in a figure."""
    for name, sources in NOTEBOOKS.items():
        write_notebook(tmp_path / name, [*sources, FIGURE])
    with open_in_lab(browser, tmp_path, "one.ipynb") as page:
        page.set_viewport_size({"width": 1280, "height": 3000})
        page.get_by_text("| Idle").wait_for()
        yield page


def test_each_demo_is_drawn_among_others_as_it_is_alone(lab):
    def front(name):
        lab.locator(".jp-DirListing-item", has_text=name).dblclick()
        expect(lab.locator("#jp-main-dock-panel .lm-mod-current")).to_contain_text(name)
        cells(lab).first.wait_for()
        lab.get_by_text("| Idle").wait_for()

    alone = {}
    for name, sources in NOTEBOOKS.items():
        front(name)
        for place in range(len(sources)):
            alone[name, place] = panels(run(lab, place))
            menu(lab, "Edit", "Clear Outputs of All Cells")
            expect(lab.locator("[data-demo]")).to_have_count(0)
    for name, sources in NOTEBOOKS.items():
        front(name)
        for place in range(len(sources)):
            panels(run(lab, place))
    expect(lab.locator("[data-demo]")).to_have_count(len(alone))

    changed = {}
    for (name, place), wanted in alone.items():
        front(name)
        changed[name, place] = int((np.abs(panels(cells(lab).nth(place)) - wanted) > 60).sum())
    assert not any(changed.values()), changed
    ids = lab.locator(".demo [id]").evaluate_all("all => all.map(element => element.id)")
    assert len(set(ids)) == len(ids) > len(alone)


def test_in_the_dark_theme_all_is_readable_and_after_a_restart_a_still_stands_in(lab, tmp_path):
    menu(lab, "Settings", "Theme", "JupyterLab Dark")
    expect(lab.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    lab.locator("#jupyterlab-splash").wait_for(state="detached")
    cell = run(lab, 0)
    live = panels(cell)
    assert np.median(live) < 40
    figure = run(lab, 3).locator(".jp-RenderedSVG img")
    for picture in live, pixels(figure)[:20]:  # the second is the title alone
        assert np.abs(picture - np.median(picture)).min(axis=2).max() > 150
    expect(cell.locator(".demo-still")).to_have_count(1)
    expect(cell.locator(".demo-still:visible, .jp-RenderedImage")).to_have_count(0)

    lab.keyboard.press("Control+s")
    lab.get_by_text("Saving completed").wait_for()
    menu(lab, "Kernel", "Shut Down Kernel")
    lab.get_by_text("No Kernel").first.wait_for()
    saved = nbformat.read(tmp_path / "one.ipynb", 4)
    assert (tmp_path / "one.ipynb").stat().st_size < 120_000
    assert "image/png" in saved.cells[3].outputs[0].data  # for a reader who does not trust it
    # GitHub shows an output's picture only if the same output has no HTML.
    forms = saved.cells[0].outputs[0].data
    assert "text/html" not in forms
    still = Image.open(io.BytesIO(base64.b64decode(forms["image/png"]))).convert("RGB")

    lab.reload()
    expect(cell).to_contain_text("model not found", timeout=90_000)
    assert "model not found" not in cell.inner_text()
    lab.locator("#jupyterlab-splash").wait_for(state="detached")
    shown = pixels(cell.get_by_role("img", name="A still of the demo"))
    wanted = np.asarray(still.resize(shown.shape[1::-1]))
    assert np.abs(shown - wanted).mean() < 0.5 * np.abs(255 - wanted).mean()

    lab.get_by_text("| Idle").wait_for()
    panels(run(lab, 0))
    expect(cell.locator(".demo-still")).to_be_hidden()
