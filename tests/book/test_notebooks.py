"""The generated notebooks: what they hold, that they run, and that readers' work is safe."""

import importlib.util
import json
import re
import shutil
import subprocess
import sys
from functools import cache
from importlib.machinery import ModuleSpec
from urllib.parse import urlsplit

import nbformat
import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from books import ROOT, Book, read_html
from booktools.kernel import read_page
from lab import open_in_lab

REAL = Book(ROOT)
WITH_CODE = [path.stem for path in sorted(ROOT.glob("chapters/*.md")) if read_page(path)]


def read(folder, name):
    return nbformat.read(folder / "notebooks" / f"{name}.ipynb", as_version=4)


def text_of(notebook, kind="markdown"):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)


def files(folder):
    return {path.name: path.read_bytes() for path in (folder / "notebooks").iterdir()}


@pytest.fixture(params=["the book", "the sample"])
def built(request):
    if request.param == "the sample":
        return request.getfixturevalue("sample")
    request.getfixturevalue("site")
    return REAL


def test_the_books_committed_notebooks_are_current():
    assert REAL.make_notebooks("--check") == ""


@pytest.mark.parametrize("name", WITH_CODE)
def test_each_notebook_of_the_book_runs_offline_in_a_gigabyte(name):
    report = REAL.python("-m", "booktools.pages", f"notebooks/{name}.ipynb")
    print(report)
    assert int(re.search(r"pass .* (\d+) MB", report)[1]) < 1000


def test_notebooks_have_the_sites_numbers_and_no_myst(built):
    for name in built.pages:
        notebook = read(built.html, name)
        nbformat.validate(notebook)
        text = text_of(notebook)
        assert not re.search(r":::|```\{|\{[\w:]+\}`|^\([\w-]+\)=", text, re.MULTILINE)
        equations = [f"({number})" for number in re.findall(r"\\tag\{(.*?)\}", text)]
        assert equations == built.texts(name, ".eqno")
        captions = re.findall(r"</a>\n\n(?:> )?\*\*(\w+ 14\.\d+)", text)
        assert captions == built.texts(name, ".caption-number")
        headings = re.findall(r"^#+ (14[.\d]+) ", text, re.MULTILINE)
        assert headings == built.texts(name, "article .section-number")


def test_every_link_between_notebooks_leads_somewhere(built):
    followed, html_of = 0, cache(read_html)
    for name in built.pages:
        tokens = MarkdownIt().parse(text_of(read(built.html, name)))
        links = [part for token in tokens for part in token.children or [] if "href" in part.attrs]
        for url in (urlsplit(link.attrs["href"]) for link in links):
            if url.scheme:
                continue
            if url.path.endswith(".html"):
                page = html_of(built.root / url.path.removeprefix("../"))
                assert page.select(f"details.solution#{url.fragment}")
                continue
            target = read(built.html, url.path.removesuffix(".ipynb") or name)
            on_colab = {f"scrollTo={cell.metadata.id}": cell for cell in target.cells}
            assert len(on_colab) == len(target.cells)
            if url.path:
                assert url.fragment in {"", *(f"cell-id={cell.id}" for cell in target.cells)}, name
            else:
                in_jupyterlab = f'<a id="{url.fragment}">'
                assert on_colab[url.fragment].source.startswith(in_jupyterlab), name
            followed += 1
    assert followed


def test_hidden_cells_are_gone_and_folded_ones_folded(sample):
    cells = read(sample.html, "first").cells + read(sample.html, "second").cells
    assert not any("a hidden claim" in cell.source for cell in cells)
    folded = [cell for cell in cells if cell.metadata.get("jupyter")]
    assert folded == [cell for cell in cells if cell.metadata.get("cellView") == "form"]
    install = "#@title On Colab, install the book's package if it is missing"
    labels = [install, "#@title Draw Figure 14.1", install, "#@title Draw Figure 14.2"]
    assert [cell.source.splitlines()[0] for cell in folded] == labels
    assert all(cell.source.splitlines()[1].startswith("sample.panel") for cell in folded[1::2])


def test_the_download_is_the_generated_notebook_and_never_a_readers_copy(book, sample):
    book.make_notebooks()
    assert files(book.root) == files(sample.html)
    book.edit("notebooks/first.ipynb", "SEED = 0", "SEED = 42")
    before = files(book.root)
    book.build()
    assert files(book.root) == before
    assert files(book.html) == files(sample.html)
    assert not (sample.root / "notebooks").exists()


def test_regeneration_replaces_only_what_nobody_has_touched(book):
    book.make_notebooks()
    folder = book.root / "notebooks"
    book.edit("notebooks/first.ipynb", "SEED = 0", "SEED = 42")
    book.edit("notebooks/second.ipynb", '"execution_count": null', '"execution_count": 1')
    (folder / "references.ipynb").write_bytes(b'{"cells": [\xff')
    shutil.copy(folder / "index.ipynb", folder / "my copy.ipynb")
    for name in book.pages:
        with (book.root / "chapters" / f"{name}.md").open("a") as page:
            page.write("\nA new ending.\n")
    before = files(book.root)

    assert "index.ipynb is out of date" in book.make_notebooks("--check", fails=True)
    assert files(book.root) == before
    output = book.make_notebooks(fails=True)
    assert re.findall(r"kept notebooks/(\w+)", output) == ["first", "references", "second"]
    after = files(book.root)
    assert b"A new ending" in after.pop("index.ipynb")
    del before["index.ipynb"]
    assert after == before


def test_a_notebook_goes_with_its_page_and_a_faulty_page_changes_nothing(book):
    (book.root / "chapters" / "extra.md").write_text("# Extra\n")
    book.edit("_toc.yml", "chapters:\n", "chapters:\n  - file: chapters/extra\n")
    book.make_notebooks()
    before = files(book.root)
    book.edit("_toc.yml", "  - file: chapters/extra\n", "")
    book.edit("chapters/index.md", "eq-wide", "eq-absent")
    assert "no notebook was written" in book.make_notebooks(fails=True)
    assert files(book.root) == before
    book.edit("chapters/index.md", "eq-absent", "eq-wide")
    assert book.make_notebooks() == "removed notebooks/extra.ipynb, whose page is gone\n"
    assert before.keys() - files(book.root).keys() == {"extra.ipynb"}


def test_the_first_cell_installs_only_a_missing_package_on_colab(book, sample, monkeypatch):
    book.edit("_config.yml", 'url: ""', "url: https://github.com/set/here.git")
    book.edit("_config.yml", "branch: main", "branch: autumn")
    book.make_notebooks()
    installed = []
    monkeypatch.setattr(subprocess, "run", lambda command, check: installed.append(command[1:]))
    package, bare_folder = importlib.util.find_spec("boltzmann"), ModuleSpec("boltzmann", None)
    for on_colab, found in (False, None), (True, package), (True, None), (True, bare_folder):
        if on_colab:
            monkeypatch.setitem(sys.modules, "google.colab", sys)
        monkeypatch.setattr(importlib.util, "find_spec", {"boltzmann": found}.get)
        for folder in book.root, sample.html:
            cell = next(cell for cell in read(folder, "first").cells if cell.cell_type == "code")
            exec(cell.source, {"input": lambda question: "https://github.com/typed/in "})
    assert installed == 2 * [
        ["-m", "pip", "install", "git+https://github.com/set/here@autumn"],
        ["-m", "pip", "install", "git+https://github.com/typed/in@main"],
    ]


def test_a_notebook_reads_well_in_jupyterlab(browser, book):
    book.make_notebooks()
    path = book.root / "notebooks" / "first.ipynb"
    with open_in_lab(browser, book.root, "notebooks/index.ipynb") as page:
        page.set_viewport_size({"width": 1280, "height": 450})
        shown = page.locator(".jp-Notebook:visible")
        prose = shown.locator(".jp-RenderedMarkdown")
        shown.get_by_role("link", name="Proposition 14.3").click()
        expect(prose.get_by_text("Nothing follows.")).to_be_in_viewport(timeout=60_000)
        shown.get_by_role("link", name="(14.2)").click()
        expect(prose.get_by_text("The free energy is")).to_be_in_viewport(timeout=60_000)

        page.set_viewport_size({"width": 1280, "height": 2000})
        expect(shown.locator("mjx-container")).to_have_count(5)
        expect(shown.locator("mjx-merror")).to_have_count(0)
        expect(shown).to_contain_text("Keep a literal *star*, a <tag> and a price of $5.")
        expect(shown.locator(".jp-InputPlaceholder")).to_have_count(2)
        expect(prose.get_by_text("Because of")).to_be_hidden()

        page.set_viewport_size({"width": 1280, "height": 450})
        shown.get_by_role("link", name="1982", exact=True).click()
        expect(prose.get_by_text("Neural networks and physical systems")).to_be_in_viewport()

        expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
        with page.expect_response(
            lambda response: response.request.method == "PUT" and "first.ipynb" in response.url
        ):
            page.keyboard.press("Control+s")
    # Reading a notebook, which JupyterLab then saves, is not changing it.
    assert "version" in json.loads(path.read_bytes())["metadata"]["language_info"]
    assert book.make_notebooks("--check") == ""
