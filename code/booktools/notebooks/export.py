"""For each page, write into the site's notebooks/ the plain notebook that reads like it."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from booktools.exercises.answers import answer_cells, tally_cells
from booktools.exercises.edition import edition
from booktools.exercises.folds import work
from booktools.exercises.source import Exercise, Part
from booktools.notebooks.cells import Json, code_cell, markdown_cell
from booktools.notebooks.layout import build_places
from booktools.notebooks.markdown import Writer, anchor, cell_id, citation_id
from booktools.notebooks.modules import module_cells
from booktools.notebooks.start import with_start
from booktools.site.figures import is_cell
from booktools.site.launch import configured_repository

STAMP = "generated_sha256"
FOLDING = {"hide-input", "remove-input", "hide-cell"}
INSTALL = """\
import subprocess
import sys
from importlib.util import find_spec

found = find_spec("boltzmann")  # A mere folder of that name has no origin.
if "google.colab" in sys.modules and not (found and found.origin):
    repository = {repository}
    requirement = "git+" + repository.strip() + {branch!r}
    subprocess.run([sys.executable, "-m", "pip", "install", requirement], check=True)"""
ASK = 'input("This book\'s repository, as https://github.com/OWNER/NAME: ")'


def install_cell(app: Sphinx) -> Json:
    """Only `_config.yml` is consulted, so that every clone generates the same notebooks."""
    url, branch = configured_repository(app.config)
    source = INSTALL.format(repository=repr(url) if url else ASK, branch=f"@{branch}")
    return code_cell(source, "On Colab, install the book's package if it is missing")


def label_of(cell: nodes.Element, source: str, writer: Writer) -> str:
    """What a folded cell says in place of its code."""
    following = cell.next_node(nodes.Element, descend=False, siblings=True)
    if isinstance(following, nodes.figure):
        return f"Run this cell to draw Figure {writer.number(following)}"
    return "Run this cell to show the demo" if "demos." in source else "Supporting code"


def pieces(
    node: nodes.Element, writer: Writer, level: int
) -> Iterator[tuple[str, str] | nodes.Element]:
    """Each code cell, each place for an answer, and each other block's id and Markdown."""
    if isinstance(node, nodes.section):
        yield cell_id(node), writer.heading(node, level)
        for child in node.children[1:]:
            yield from pieces(child, writer, level + 1)
    elif is_cell(node) or isinstance(node, work):
        yield node
    elif node.get("solution"):
        yield "", writer.solution_link(node)
    elif "toctree-wrapper" not in node["classes"] and (text := writer.block(node)):
        yield cell_id(node), text


def target_cell(name: str, text: str) -> Json:
    """A Markdown cell that links can lead to."""
    return markdown_cell(f"{anchor(name)}\n\n{text}") | {"id": name}


def references(app: Sphinx, writer: Writer) -> list[Json]:
    """The sources that this page cites, so that citations work in a notebook on its own."""
    backend: Any = app.env.get_domain("cite").backend  # type: ignore[attr-defined]
    entries = [
        target_cell(
            citation_id(source.key), writer.inline(backend.paragraph(source.formatted_entry))
        )
        for source in writer.sources.values()
        if source.key in writer.cited
    ]
    return [markdown_cell("## References"), *entries]


def cells_of(
    app: Sphinx,
    doctree: nodes.document,
    writer: Writer,
    answers: Callable[[Exercise, Part], list[Json]] = answer_cells,
) -> list[Json]:
    """The cells for the writer's page, with `answers` where a student works."""
    page: Any = edition(app).notebook(Path(app.env.doc2path(writer.docname)))
    cells: list[Json] = []
    joinable = False
    for piece in (piece for block in doctree.children for piece in pieces(block, writer, level=1)):
        match piece:
            case work():
                exercise = edition(app).named(piece["exercise"])
                cells += answers(exercise, exercise.parts[piece["part"] - 1])
            case nodes.Element():
                cell = page.cells[piece["cell_index"]]
                folded = FOLDING.intersection(cell.metadata.get("tags", []))
                label = label_of(piece, cell.source, writer) if folded else ""
                cells.append(code_cell(cell.source, label))
            case "", text if joinable:
                cells[-1]["source"] += text and "\n\n" + text
            case name, text:
                cells.append(target_cell(name, text) if name else markdown_cell(text))
        joinable = isinstance(piece, tuple)
    kinds = [cell["cell_type"] for cell in cells]
    if "code" in kinds:
        first, folder = kinds.index("code"), Path(app.env.doc2path(writer.docname)).parent
        cells[first:first] = [install_cell(app), *module_cells(cells, folder)]
    return cells + references(app, writer) if writer.cited else cells


def stamp_of(notebook: Json, name: str) -> str:
    """A hash of a notebook's name and content, less what JupyterLab rewrites on opening it."""
    ignored = (STAMP, "language_info")
    metadata = {key: value for key, value in notebook["metadata"].items() if key not in ignored}
    content = json.dumps([name, notebook | {"metadata": metadata}], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()


def stamps(name: str, content: bytes) -> tuple[str | None, bool]:
    """The stamp that a notebook was generated with, if any, and whether it is still as it was."""
    try:
        notebook = json.loads(content)
        stamp = notebook["metadata"][STAMP]
        return stamp, stamp == stamp_of(notebook, name)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None, False


def write_cells(cells: list[Json], folder: Path, name: str) -> None:
    sources: list[str] = []
    for cell in cells:
        # An id that follows the content keeps the differences between versions small.
        digest = hashlib.sha256(cell["source"].encode()).hexdigest()[:8]
        cell["id"] = cell.get("id") or f"{digest}-{sources.count(cell['source'])}"
        cell["metadata"] = cell["metadata"] | {"id": cell["id"]}  # Where Colab looks for it.
        sources.append(cell["source"])
        cell["source"] = cell["source"].splitlines(keepends=True)
    kernelspec = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    notebook: Json = {
        "cells": cells,
        "metadata": {"kernelspec": kernelspec, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    notebook["metadata"][STAMP] = stamp_of(notebook, name)
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    path.write_bytes(f"{text}\n".encode())


def write_notebook(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.name != "html" or docname not in build_places(app.env):
        return
    writer = Writer(app.env, docname)
    cells = cells_of(app, doctree, writer)
    if exercise := edition(app).at(Path(app.env.doc2path(docname))):
        cells += tally_cells(exercise)
    if docname == app.config.root_doc:
        cells[:1] = with_start(cells[0], writer, edition(app))
    write_cells(cells, app.outdir / "notebooks", build_places(app.env)[docname])


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", write_notebook)
