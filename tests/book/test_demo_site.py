"""Every demo of the built site, in a real browser. A new demo needs no new test here."""

import gzip
import io
import json
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from boltzmann import demos
from boltzmann.demos.kit import Choice, Slider
from boltzmann.palette import INK
from books import read_html
from demo_browser import PLACES, assert_shows, drawn, picture, python_demo
from test_site import DESKTOP, PHONE, visit

BUDGET = 300_000
each_demo = pytest.mark.parametrize(("where", "name"), PLACES)


@contextmanager
def from_disk(browser, site, where, width=DESKTOP, **options):
    """A page opened from file://, on which any script error or outside request is a failure."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page = browser.new_page(viewport={"width": width, "height": 800}, **options)
    page.route(lambda url: not url.startswith("file:"), refuse)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    try:
        page.goto((site / "chapters" / f"{where}.html").as_uri())
        yield page
        assert faults == []
    finally:
        page.close()


def choose(root, control, position):
    field = root.locator(f'input[name="{control.name}"]')
    if isinstance(control, Choice):
        field.nth(position).check()
    else:
        field.fill(str(position))


def brightness(element):
    """Of the commonest pixel, the background, and of the pixel that is least like it."""
    grey = np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("L"), dtype=int).ravel()
    paper = np.bincount(grey).argmax()
    return paper, grey[np.abs(grey - paper).argmax()]


def test_these_tests_know_every_demo_and_only_its_pages_load_the_script(site):
    pages = {path.stem: read_html(path) for path in site.glob("chapters/*.html")}
    found = {(w, root["data-demo"]) for w in pages for root in pages[w].select("[data-demo]")}
    assert sorted(found) == PLACES
    assert {name.replace("-", "_") for _, name in found} == set(demos.__all__)
    scripted = {where for where in pages if pages[where].select("script[src*='demos.js']")}
    assert scripted == {where for where, _ in found}


@each_demo
def test_it_fits_the_budget_even_with_the_shared_library(site, where, name):
    own = str(read_html(site / "chapters" / f"{where}.html").select_one(f'[data-demo="{name}"]'))
    files = [own.encode(), *(path.read_bytes() for path in site.glob("_static/demos.*"))]
    assert len(files) == 3
    assert sum(len(gzip.compress(file, 6)) for file in files) <= BUDGET


@each_demo
def test_it_comes_with_a_question_and_a_folded_explanation(site, where, name):
    root = read_html(site / "chapters" / f"{where}.html").select_one(f'[data-demo="{name}"]')
    cell = root.find_parent(class_="cell")
    near = [*cell.find_previous_siblings(limit=2), *cell.find_next_siblings(limit=3)]
    assert {"predict", "dropdown"} <= {kind for tag in near for kind in tag.get("class", [])}


@each_demo
def test_what_is_drawn_is_what_python_computes(browser, site, where, name):
    demo, rng = python_demo(name), np.random.default_rng(0)
    sizes = np.array([len(control.values) for control in demo.controls])
    with visit(browser, site, f"chapters/{where}.html", DESKTOP) as (page, faults):
        root = drawn(page, name)
        assert_shows(root, demo, demo.at())
        for positions in [0 * sizes, sizes - 1, *rng.integers(sizes, size=(2, len(sizes)))]:
            settings = {}
            for control, position in zip(demo.controls, positions, strict=True):
                choose(root, control, int(position))
                settings[control.name] = control.values[position]
            assert_shows(root, demo, demo.at(**settings))
        assert faults == []


@each_demo
def test_from_disk_the_keyboard_reaches_every_control_and_each_changes_the_picture(
    browser, site, where, name
):
    with from_disk(browser, site, where) as page:
        root, press = drawn(page, name), page.keyboard.press
        root.locator("input[type=range], input:checked").first.focus()
        for control in python_demo(name).controls:
            focused = root.locator(":focus")
            expect(focused).to_have_attribute("name", control.name)
            count, home = len(control.values), picture(root)
            if isinstance(control, Choice):
                expect(focused).to_have_accessible_name(control.default)
                seen = {press("ArrowRight") or picture(root) for _ in range(count)}
                assert len(seen) == count
            else:
                expect(focused).to_have_accessible_name(control.label)
                last = control.position == count - 1
                press("ArrowLeft" if last else "ArrowRight")
                assert picture(root) != home
                text = control.texts[control.position + (-1 if last else 1)]
                expect(focused).to_have_attribute("aria-valuetext", text)
                press("ArrowRight" if last else "ArrowLeft")
            assert picture(root) == home
            press("Tab")
            if isinstance(control, Slider) and control.film:
                expect(root.locator(":focus")).to_have_text("Play")
                press("Tab")
                press("Enter")
                assert picture(root) != home
                press("Tab")


def test_a_film_plays_pauses_stops_at_its_end_and_starts_again(browser, site):
    demo = python_demo("gibbs-mixing")
    with from_disk(browser, site, "index") as page:
        root = drawn(page, demo.name)
        page.clock.install(time=0)
        page.clock.pause_at(60)
        play, slider = root.locator(".demo-play"), root.locator("[name=sweeps]")
        slider.fill("50")
        play.click()
        page.clock.run_for(2 * demo.pause)
        expect(play).to_have_text("Pause")
        play.click()
        page.clock.run_for(20 * demo.pause)
        assert_shows(root, demo, demo.at(sweeps=53))
        play.click()
        page.clock.run_for(20 * demo.pause)
        expect(play).to_have_text("Play")
        expect(slider).to_have_value("60")
        play.click()
        expect(slider).to_have_value("0")


@each_demo
def test_on_a_dark_phone_it_stacks_stays_legible_and_follows_the_theme(browser, site, where, name):
    demo = python_demo(name)
    with from_disk(browser, site, where, PHONE, color_scheme="dark", has_touch=True) as page:
        root = drawn(page, name)
        home, first = picture(root), demo.controls[0]
        choose(root, first, (first.position + 1) % len(first.values))
        assert picture(root) != home

        for element in root.locator(".demo-drawing svg, input, button, dd").all():
            box = element.bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= PHONE
        tops = []
        for svg in root.locator(".demo-drawing svg").all():
            tops.append(svg.bounding_box()["y"])
            assert svg.bounding_box()["width"] > 0.85 * int(svg.get_attribute("width"))
        assert (np.diff(tops) > 0).all()

        def ink():
            paint = "all => all.map(e => getComputedStyle(e).fill)"
            return set(root.locator(f'[fill="{INK}"]').evaluate_all(paint))

        def text_colour():
            return page.evaluate("getComputedStyle(document.querySelector('article')).color")

        paper, mark = brightness(root)
        assert paper < 40 and mark > 170 and ink() <= {text_colour()}
        page.locator("button.theme-switch-button:visible").first.tap()
        expect(page.locator("html")).to_have_attribute("data-theme", "light")
        paper, mark = brightness(root)
        assert paper > 240 and mark < 70 and ink() <= {text_colour()}


# Scroll until a panel is just below the controls. Gives whatever is then off screen or covered.
OUT_OF_SIGHT = """(panel) => {
  const root = panel.closest(".demo"), form = root.querySelector("form");
  const header = document.querySelector(".bd-header-article").offsetHeight;
  const top = panel.getBoundingClientRect().top - header - form.offsetHeight;
  scrollBy({ top: top - 1, behavior: "instant" });
  return [panel, ...root.querySelectorAll(".demo-control, .demo-facts, .demo-readout")]
    .filter((part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      const seen = (y) => part.contains(document.elementFromPoint((left + right) / 2, y));
      return !seen(top + 2) || !seen(bottom - 2);
    })
    .map((part) => part.textContent);
}"""


@each_demo
def test_on_a_phone_each_panel_shares_a_screen_with_the_controls_and_the_verdict(
    browser, site, where, name
):
    demo = python_demo(name)
    with from_disk(browser, site, where, PHONE) as page:
        page.set_viewport_size({"width": PHONE, "height": 667})
        root = drawn(page, name)
        frames = json.loads(root.locator("script").text_content())["frames"]
        words = zip(frames["readout"], *frames["facts"], strict=True)
        wordiest = np.argmax([sum(len(frames["pool"][i]) for i in places) for places in words])
        positions = np.unravel_index(wordiest, [len(c.values) for c in demo.controls])
        for control, position in zip(demo.controls, positions, strict=True):
            choose(root, control, int(position))
        page.evaluate("window.MathJax?.startup?.promise")
        for panel in drawn(page, name).locator(".demo-panel").all():
            assert panel.evaluate(OUT_OF_SIGHT) == []


@each_demo
@pytest.mark.parametrize("medium", ["no script", "print"])
def test_a_still_figure_stands_in(browser, site, where, name, medium):
    demo = python_demo(name)
    options = {"java_script_enabled": medium == "print", "color_scheme": "dark"}
    with from_disk(browser, site, where, **options) as page:
        root = page.locator(f'[data-demo="{name}"]')
        if medium == "print":
            page.emulate_media(media="print")
            paper, mark = brightness(drawn(page, name))
            assert paper > 240 and mark < 70
        expect(root.locator("input:visible, button:visible")).to_have_count(0)
        expect(root.locator(".demo-settings b:visible")).to_have_text(
            [control.texts[control.position] for control in demo.controls]
        )
        expect(root.locator(".demo-readout")).to_have_text(demo.at().readout)
        for panel in demo.panels:
            assert len(panel.alt.split()) >= 8
            still = root.get_by_role("img", name=panel.alt, exact=True)
            expect(still.locator("svg")).to_be_visible()
            assert still.locator("g.role-mark").count() == len(panel.marks)
            paper, mark = brightness(still)
            assert abs(paper - mark) > 50
