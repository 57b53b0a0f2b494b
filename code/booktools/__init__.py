"""Tools for the book's authors: one Sphinx extension, which `_config.yml` lists, and commands."""

import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx

# Jupyter Book's own list has sphinx_thebe too, which throws an error on every page.
EXTENSIONS = [
    "sphinx_togglebutton",
    "sphinx_copybutton",
    "myst_nb",
    "jupyter_book",
    "sphinx_comments",
    "sphinx_external_toc",
    "sphinx_design",
    "sphinx_book_theme",
    "sphinxcontrib.bibtex",
    "sphinx_proof",
    "booktools.exercises.edition",
    "booktools.exercises.folds",
    "booktools.site.execution",
    "booktools.site.cutting",
    "booktools.site.proofreading",
    "booktools.site.numbering",
    "booktools.site.figures",
    "booktools.site.citations",
    "booktools.site.api",
    "booktools.site.assets",
    "booktools.site.demos",
    "booktools.site.search",
    "booktools.notebooks.export",
    "booktools.exercises.graded",
    "booktools.site.launch",
]


def setup(app: "Sphinx") -> None:
    # Sphinx loads a page anew for each reference to it, and most of that time goes on collecting
    # garbage, unless collections are rare.
    gc.set_threshold(200_000)
    for extension in EXTENSIONS:
        app.setup_extension(extension)
