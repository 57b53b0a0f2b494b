"""The generated notebooks: what they hold, and that readers' work is safe."""

import importlib.util
import json
import re
import shutil
import subprocess
import sys
from functools import cache, partial
from importlib.machinery import ModuleSpec
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import nbformat
import pytest
from markdown_it import MarkdownIt
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from books import ROOT, Book, read_html
from booktools import contents
from booktools.exercises.source import read_all
from booktools.notebooks.__main__ import refresh
from booktools.notebooks.layout import places
from lab import open_in_lab

REAL = Book(ROOT)
START, FIRST, SECOND = "0-start-here.ipynb", "01-first.ipynb", "02-second.ipynb"


def read(folder, name):
    return nbformat.read(folder / "notebooks" / name, as_version=4)


def text_of(notebook, kind="markdown"):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)


def files(folder):
    paths = filter(Path.is_file, (folder / "notebooks").rglob("*"))
    return {path.relative_to(folder / "notebooks").as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(params=["the book", "the sample"])
def built(request):
    if request.param == "the sample":
        return request.getfixturevalue("sample")
    request.getfixturevalue("site")
    return REAL


def test_the_books_committed_notebooks_are_current(site):
    fresh = {name: text for name, text in files(site).items() if name in places(ROOT).values()}
    assert list(refresh(ROOT / "notebooks", fresh, write=False)) == []


def test_notebooks_have_the_sites_numbers_and_no_myst(built):
    for name, file in places(built.root).items():
        notebook = read(built.html, file)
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
    followed, solutions, notebook = 0, 0, cache(partial(read, built.html))
    html_of = cache(read_html)
    for name, file in places(built.root).items():
        text = text_of(notebook(file))
        for place in re.findall(r'data-solution="(.*?)"', text):
            page, _, anchor = place.partition("#")
            assert html_of(built.html / page).select(f"details.solution#{anchor}")
            solutions += 1
        tokens = MarkdownIt().parse(text)
        links = [part for token in tokens for part in token.children or [] if "href" in part.attrs]
        for url in (urlsplit(link.attrs["href"]) for link in links):
            assert url.hostname not in ("127.0.0.1", "localhost")
            if url.scheme:
                continue
            target = notebook(urljoin(file, url.path))
            on_colab = {f"scrollTo={cell.metadata.id}": cell for cell in target.cells}
            assert len(on_colab) == len(target.cells)
            if url.path:
                assert url.fragment in {"", *(f"cell-id={cell.id}" for cell in target.cells)}, name
            else:
                in_jupyterlab = f'<a id="{url.fragment}">'
                assert on_colab[url.fragment].source.startswith(in_jupyterlab), name
            followed += 1
    assert followed
    assert solutions == sum(len(exercise.parts) for exercise in read_all(built.root).values())


def test_the_first_notebook_says_what_to_do_and_links_to_every_other_in_order(built):
    first, listing = read(built.html, START).cells[:2]
    assert "Shift+Enter" in first.source
    assert re.findall(r"\]\((.*?)\)", listing.source) == list(places(built.root).values())[1:]
    parts = dict.fromkeys(page.part for page in contents.pages(built.root) if page.part)
    assert re.findall(r"^\*\*(.*)\*\*$", listing.source, re.MULTILINE) == list(parts)


def test_hidden_cells_are_gone_and_folded_ones_folded(sample):
    cells = read(sample.html, FIRST).cells + read(sample.html, SECOND).cells
    assert not any("a hidden claim" in cell.source for cell in cells)
    folded = [cell for cell in cells if cell.metadata.get("jupyter")]
    assert folded == [cell for cell in cells if cell.metadata.get("cellView") == "form"]
    install = "#@title On Colab, install the book's package if it is missing"
    draw = "#@title Run this cell to draw Figure"
    labels = [install, f"{draw} 14.1", install, f"{draw} 14.2"]
    assert [cell.source.splitlines()[0] for cell in folded] == labels
    assert all(cell.source.splitlines()[1].startswith("sample.panel") for cell in folded[1::2])


def test_the_download_is_the_generated_notebook_and_never_a_readers_copy(book, sample):
    book.make_notebooks()
    assert files(book.root) == files(sample.html)
    book.edit(f"notebooks/{FIRST}", "SEED = 0", "SEED = 42")
    before = files(book.root)
    book.build()
    assert files(book.root) == before
    assert files(book.html) == files(sample.html)
    assert not (sample.root / "notebooks").exists()


def test_regeneration_replaces_only_what_nobody_has_touched(book, sample):
    folder = shutil.copytree(sample.html / "notebooks", book.root / "notebooks")
    book.edit(f"notebooks/{FIRST}", "SEED = 0", "SEED = 42")
    book.edit(f"notebooks/{SECOND}", '"execution_count": null', '"execution_count": 1')
    (folder / "03-references.ipynb").write_bytes(b'{"cells": [\xff')
    shutil.copy(folder / START, folder / "my copy.ipynb")
    for name in "index", "first":
        with (book.root / "chapters" / f"{name}.md").open("a") as page:
            page.write("\nA new ending.\n")
    before = files(book.root)

    said = book.make_notebooks("--check", fails=True)
    assert f"{START} is out of date" in said and f"kept notebooks/{SECOND}" in said
    assert files(book.root) == before
    kept, changed = "which has your changes", "its page has changed too: rename the file"
    assert book.make_notebooks().splitlines() == [
        f"wrote notebooks/{START}",
        f"kept notebooks/{FIRST}, {kept}; {changed} to get the new version",
        f"kept notebooks/{SECOND}, {kept}",
        f"kept notebooks/03-references.ipynb, {kept}; {changed} to get the new version",
    ]
    after = files(book.root)
    assert b"A new ending" in after.pop(START)
    del before[START]
    assert after == before


def test_notebooks_follow_new_contents_work_stays_and_a_faulty_page_changes_nothing(book, sample):
    folder = shutil.copytree(sample.html / "notebooks", book.root / "notebooks")
    book.edit(f"notebooks/{FIRST}", "SEED = 0", "SEED = 42")
    (folder / "mine").mkdir()
    shutil.copy(folder / "03-references.ipynb", folder / "mine")
    before = files(book.root)
    (book.root / "chapters" / "my page.md").write_text("# Mine\n\nSee {eq}`eq-absent`.\n")
    cells = [new_markdown_cell("# Ours"), new_code_cell("2 + 2")]
    nbformat.write(new_notebook(cells=cells), book.root / "chapters" / "ours.ipynb")
    (book.root / "_toc.yml").write_text("""
format: jb-book
root: chapters/index
parts:
  - caption: "Week 1: <odd> *things*"
    chapters:
      - file: chapters/second
      - {file: chapters/first, sections: [{file: chapters/my page}]}
  - chapters: [{file: chapters/references}, {file: chapters/ours}]
""")
    assert "no notebook was written" in book.make_notebooks(fails=True)
    assert files(book.root) == before

    book.edit("chapters/my page.md", "eq-absent", "eq-wide")
    said, after, week = book.make_notebooks(), files(book.root), "1-week-1-odd-things"
    assert f"its page's notebook is now notebooks/{week}/02-first.ipynb" in said
    theirs = [FIRST, "mine/03-references.ipynb"]
    assert [after.pop(name) for name in theirs] == [before[name] for name in theirs]
    ours = [f"{week}/{name}.ipynb" for name in ("01-second", "02-first", "02a-my page")]
    assert sorted(after) == [START, *ours, "2-part/03-references.ipynb", "2-part/04-ours.ipynb"]
    assert read(book.root, "2-part/04-ours.ipynb").cells[-1].source == "2 + 2"
    listing = MarkdownIt().render(read(book.root, START).cells[1].source)
    assert "<strong>Week 1: &lt;odd&gt; *things*</strong>" in listing
    assert f'<a href="{week}/02a-my%20page.ipynb">' in listing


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
            cell = next(cell for cell in read(folder, FIRST).cells if cell.cell_type == "code")
            exec(cell.source, {"input": lambda question: "https://github.com/typed/in "})
    assert installed == 2 * [
        ["-m", "pip", "install", "git+https://github.com/set/here@autumn"],
        ["-m", "pip", "install", "git+https://github.com/typed/in@main"],
    ]


def test_a_notebook_reads_well_in_jupyterlab(browser, book, sample):
    path = shutil.copytree(sample.html / "notebooks", book.root / "notebooks") / FIRST
    with open_in_lab(browser, book.root, f"notebooks/{START}") as page:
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
