"""The three main demos as widgets, in a real JupyterLab."""

import pytest
from playwright.sync_api import expect

from demo_browser import MAIN, assert_shows, demos_in_lab, drawn, picture, python_demo


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """The page, and each demo's cell."""
    with demos_in_lab(browser, tmp_path_factory.mktemp("lab")) as page:
        yield page, {name: page.locator(".jp-Cell").nth(i) for i, name in enumerate(MAIN)}


@pytest.mark.parametrize("name", MAIN)
def test_each_slider_calls_the_function_at_settings_that_the_site_lacks(lab, name):
    (page, cells), demo = lab, python_demo(name)
    root, cell = drawn(page, name), cells[name]
    assert_shows(root, demo, demo.at())
    settings = {
        "gibbs-mixing": {"coupling": 2.13},
        "detailed-balance": {"weight": 1.37},
        "cd-bias": {"stage": 111, "k": 4, "chains": 128},
    }[name]
    for i, value in enumerate(settings.values()):
        readout = cell.locator(".widget-readout").nth(i)
        readout.fill(str(value))
        readout.press("Enter")
    assert_shows(root, demo, demo.at(**settings))

    for handle in cell.get_by_role("slider").all():
        before = picture(root)
        track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-target')]").bounding_box()
        handle.hover()
        page.mouse.down()
        page.mouse.move(track["x"] + 0.03 * track["width"], track["y"], steps=3)
        page.mouse.up()
        for _ in range(100):
            if picture(root) == before:
                page.wait_for_timeout(100)
        assert picture(root) != before


def test_a_choice_and_the_film_buttons_work(lab):
    page, cells = lab
    cell, root = cells["gibbs-mixing"], drawn(page, "gibbs-mixing")
    cell.get_by_role("slider").last.press("Home")
    cell.locator("select").select_option("half on")
    expect(root.locator(".demo-readout")).to_contain_text("At the start")
    cell.get_by_role("button", name="Step").click()
    expect(root.locator(".demo-readout")).to_contain_text("After 1 sweep,")
    cell.locator(".widget-play button").first.click()
    expect(root.locator(".demo-readout")).to_contain_text("After 60 sweeps", timeout=60_000)
