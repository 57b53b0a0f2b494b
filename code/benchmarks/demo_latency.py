"""Measure the demos: their cost to a page, and how long a moved control takes to be drawn."""

import gzip
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Locator, sync_playwright

from books import ROOT, Book
from booktools.browser import find_browser
from booktools.site import replay
from demo_browser import MAIN, PLACES, demos_in_lab, drawn, python_demo

from .timing import Options, Row

# From the next mouse event to the end of the first screen update after the demo is redrawn.
STOPWATCH = """(root, kind) => {
    let start;
    addEventListener(kind, event => start = event.timeStamp, { capture: true, once: true });
    window.elapsed = new Promise((resolve, reject) => {
        setTimeout(reject, 9000, "the demo was not redrawn");
        new MutationObserver((_, observer) => {
            if (root.dataset.state !== "drawn") return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        }).observe(root, { attributeFilter: ["data-state"] });
    });
}"""


def response(root: Locator, tracks: Locator, moves: int) -> str:
    """Drag each slider to and fro, and click through the choices: median (95th percentile)."""
    page, times = root.page, []
    for track in tracks.all():
        handle = track.get_by_role("slider")
        (handle if handle.count() else track).hover()
        page.mouse.down()
        box = track.bounding_box()
        assert box
        for move in range(moves + 1):
            along = 0.1 + 0.8 * (move % 2) + 0.08 * np.sin(move)
            if move:  # the first may land where the slider already is
                root.evaluate(STOPWATCH, "pointermove")
            page.mouse.move(box["x"] + along * box["width"], box["y"] + box["height"] / 2)
            if move:
                times.append(page.evaluate("elapsed"))
            page.wait_for_timeout(50 if move else 1000)
        page.mouse.up()
    for choice in root.locator("fieldset").all():
        options = choice.locator("input:not(:checked)")
        for move in range(moves):
            root.evaluate(STOPWATCH, "pointerup")
            options.nth(move % options.count()).click()
            times.append(page.evaluate("elapsed"))
    return f"{np.median(times):.0f} ({np.percentile(times, 95):.0f})"


def in_lab(browser: Browser, moves: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder, demos_in_lab(browser, Path(folder)) as page:
        tracks = [cell.locator(".noUi-target") for cell in page.locator(".jp-Cell").all()]
        return {name: response(drawn(page, name), tracks[i], moves) for i, name in enumerate(MAIN)}


def kilobytes(content: bytes) -> str:
    return f"{len(gzip.compress(content, 6)) / 1000:.0f}"


def measure(options: Options) -> list[Row]:
    """A row for each demo of the built site, and one for what they share."""
    site, moves, rows = Book(ROOT).html, options.size(20, 2), []
    if not site.is_dir():
        raise SystemExit(f"There is no site in {site}: run `make book` first.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        lab = in_lab(browser, moves)
        for name, where in sorted({name: where for where, name in PLACES}.items()):
            start = time.process_time()
            html = replay.html(python_demo(name))
            seconds = time.process_time() - start
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.goto((site / "chapters" / f"{where}.html").as_uri())
            page.evaluate("window.MathJax?.startup?.promise")
            root = drawn(page, name)
            on_site = response(root, root.locator("[type=range]"), moves)
            page.close()
            rows.append(
                [name, f"{seconds:.1f}", kilobytes(html.encode()), on_site, lab.get(name, "")]
            )
        shared = b"".join(path.read_bytes() for path in site.glob("_static/demos.*"))
        return [
            *rows,
            ["shared script and styles", "", kilobytes(shared), "", ""],
            ["Chromium", "", "", *[browser.version] * 2],
        ]
