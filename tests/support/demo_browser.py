"""Find the book's demos, and read what a browser has drawn of one."""

import re
from contextlib import contextmanager
from functools import cache

import nbformat
import numpy as np
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from boltzmann import demos
from books import ROOT
from booktools.site import replay
from lab import open_in_lab

MAIN = ["gibbs-mixing", "detailed-balance", "cd-bias"]
# (page, name) for every `demos.some_name(` in a code cell. A test holds the built site to this.
PLACES = sorted(
    {
        (path.stem, function.replace("_", "-"))
        for path in ROOT.glob("chapters/*.md")
        for cell in re.findall(r"```\{code-cell\}(.*?)```", path.read_text("utf-8"), re.DOTALL)
        for function in re.findall(r"\bdemos\.(\w+)\(", cell)
    }
)
DRAWN_ROWS = """root => [...root.querySelectorAll(".demo-drawing")].map(panel =>
    [...panel.querySelectorAll("g.role-mark")].map(layer =>
        (layer.firstChild?.__data__.mark.items ?? []).map(item => item.datum)))"""


@cache
def python_demo(name):
    return getattr(demos, name.replace("-", "_"))()


def demo_call(name):
    return f"from boltzmann import demos\ndemos.{name.replace('-', '_')}()"


def write_notebook(path, sources):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


@contextmanager
def demos_in_lab(browser, folder):
    """JupyterLab, showing the main demos. A script error or an outside request is a failure."""
    write_notebook(folder / "demos.ipynb", map(demo_call, MAIN))
    with open_in_lab(browser, folder, "demos.ipynb") as page:
        home, faults = page.url.split("/lab")[0], []
        own = (home, f"blob:{home}", "data:")
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.set_viewport_size({"width": 1280, "height": 2400})
        page.get_by_text("| Idle").wait_for()
        for name in MAIN:
            page.get_by_role("button", name="Run this cell and advance").click()
            drawn(page, name)
        yield page
        assert faults == []


def drawn(page, name):
    """The demo's root element, once its picture is up to date."""
    root = page.locator(f'[data-demo="{name}"]')
    expect(root).to_have_attribute("data-state", "drawn", timeout=60_000)
    return root


def picture(root):
    """The markup of everything that the marks have put on the screen."""
    expect(root).to_have_attribute("data-state", "drawn")
    return "".join(root.locator("g.role-mark").evaluate_all("gs => gs.map(g => g.innerHTML)"))


def assert_shows(root, demo, frame):
    """The browser holds the values of `frame`, and draws them just as Python's still does."""
    expect(root.locator(".demo-readout")).to_have_text(frame.readout)
    expect(root).to_have_attribute("data-state", "drawn")
    expect(root.locator("dd")).to_have_text([demos.kit.show(f) for f in frame.facts.values()])
    drawings = root.locator(".demo-drawing svg").all()
    for panel, layers, svg in zip(demo.panels, root.evaluate(DRAWN_ROWS), drawings, strict=True):
        for mark, rows in zip(panel.marks, layers, strict=True):
            table = frame.tables[mark["data"]["name"]]
            columns = np.broadcast_arrays(*map(np.atleast_1d, table.values()))
            for name, column in zip(table, columns, strict=True):
                values = [row[name] for row in rows]
                if column.dtype.kind in "fiu":
                    np.testing.assert_allclose(np.array(values, dtype=float), column, rtol=6e-4)
                else:
                    assert values == column.tolist()
        padding = panel.chart["padding"]
        width = int(svg.get_attribute("width")) - padding["left"] - padding["right"]
        live, still = _geometry(svg.inner_html()), _geometry(replay.svg(panel, frame, width=width))
        for shape, wanted in zip(live, still, strict=True):
            assert shape == wanted, f"{panel.title}: {shape} is drawn for {wanted}"


def _geometry(svg):
    """Each shape's text, picture and coordinates, the last to a hundredth of a pixel."""
    return [
        (
            shape.text,
            shape.get("xlink:href"),
            re.sub(
                r"-?\d+\.?\d*(e-?\d+)?",
                lambda number: f"{round(float(number[0]) + 1e-6, 2) + 0.0}",
                " ".join(shape.get(name, "") for name in ("d", "transform", "x2", "y2")),
            ),
        )
        for shape in BeautifulSoup(svg, "html.parser").select("g.role-mark > *")
    ]
