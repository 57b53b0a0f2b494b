"""The notation, the glossary and the reference to the package."""

import importlib
import inspect
import re

import nbformat

from books import ROOT, Book

REAL = Book(ROOT)
MODULE = '''\
"""Tools, with <b>no</b> *markup*."""
import absent_library

def fit(x: int, *, rate: float = 0.5) -> int:
    """Uses `x`.

    rate: the step,
        which falls.
    """

def _hidden(): ...

class Box:
    """Holds."""

    W: int
    floor: float = 0.1

    @property
    def size(self) -> int: ...

    def open(self, wide=True): ...
'''


def test_the_reference_follows_the_source_and_misses_no_module(book):
    package = book.root / "code" / "boltzmann"
    (package / "parts").mkdir(parents=True)
    for name in "tools.py", "gears.py", "forgotten.py", "parts/inner.py":
        (package / name).write_text(MODULE, encoding="utf-8")
    (package / "parts" / "__init__.py").write_text('"""Parts."""\nfrom .inner import fit\n')
    config = (book.root / "_config.yml").read_text(encoding="utf-8")
    groups = re.search(r"api_groups:\n(      .*\n)+", config)[0]
    book.edit("_config.yml", groups, "api_groups: [[Use, tools parts], [Inside, gears gone]]\n")
    book.edit("_toc.yml", "chapters:\n", "chapters:\n  - file: chapters/api\n")
    (book.root / "chapters" / "api.md").write_text("# API\n\n```{api-reference}\n```\n")

    assert "must name each module once: see forgotten, gone" in book.build()
    fit = "fit(x, *, rate=0.5)"
    names = [fit, "Box(W, floor=0.1)", "Box.size", "Box.open(wide=True)"]
    assert book.texts("api", "#api-tools dt") == names
    assert book.texts("api", "#api-parts dt") == [fit]
    assert book.texts("api", "#api-parts dd p") == ["Uses x.", "rate: the step, which falls."]
    assert book.texts("api", "#api-gears") == ["boltzmann.gears Tools, with <b>no</b> *markup*."]
    notebook = nbformat.read(book.html / book.notebook("api"), as_version=4)
    assert any("**`fit`**`(x, *, rate=0.5)`\n\nUses `x`." in cell.source for cell in notebook.cells)


def test_the_books_reference_agrees_with_the_imported_package(site):
    checked = set()
    for section in REAL.page("api").select("section[id^=api-]:not(#api-tensorflow-rbm)"):
        module = importlib.import_module(section.h3.contents[0].text)
        for term in section.select("dt"):
            name, found = term.strong.text, module
            for part in name.split("."):
                found = getattr(found, part)
            if inspect.isroutine(found) or "(" in term.text:
                for argument in set(inspect.signature(found).parameters) - {"self"}:
                    assert re.search(rf"[(* ]{argument}[=,)]", " ".join(term.text.split())), name
            if not name.startswith("TorchRBM"):  # Its listing in the book stays short.
                assert term.find_next_sibling("dd").text.strip(), f"{name} has no docstring"
            checked.add(name)
    assert {"RBM.free_energy", "fit", "gibbs_sampling", "DBN.classify", "check"} <= checked


def test_the_glossary_is_in_order_and_each_term_is_on_the_page_that_it_links_to(site):
    entries = REAL.page("glossary").select("article p:has(> strong)")
    terms = [re.split(r"[,.(]", entry.strong.text)[0].strip().lower() for entry in entries]
    assert len(terms) > 50 and terms == sorted(terms)
    texts = {name: REAL.texts(name)[0].lower() for name in REAL.pages}
    pages = [entry.a["href"].split(".html")[0] for entry in entries]
    assert [term for term, page in zip(terms, pages, strict=True) if term not in texts[page]] == []
