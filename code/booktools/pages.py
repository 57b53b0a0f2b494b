"""Run pages, hidden assertions included, with other seeds, and report their time and memory.

A path that ends in .ipynb is run as a reader would run it, with live demos.
notebooks/mcmc.ipynb stands for the notebook of that page, whatever its folder and number.
"""

import argparse
import os
import re
import sys
import time
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from boltzmann.checks import sources
from booktools import contents, kernel
from booktools.builds import book_here
from booktools.exercises import source
from booktools.exercises.text import exercise_notebook
from booktools.notebooks.layout import places

SEED_LINE = re.compile(r"^SEED = \d+", re.MULTILINE)
USAGE = """\
import time
from booktools.memory import peak_megabytes
print(time.process_time(), peak_megabytes())"""


def measure(notebook: NotebookNode, path: Path, book: Path) -> str:
    """Run a notebook, and say what that took."""
    notebook.cells.append(new_code_cell(USAGE))
    start = time.perf_counter()
    kernel.run(notebook, path, book, site=path.suffix == ".md")
    wall = time.perf_counter() - start
    cpu, megabytes = map(float, notebook.cells.pop().outputs[0].text.split())
    return f"{wall:6.1f} s wall {cpu:6.1f} s CPU {megabytes:6.0f} MB"


def set_seed(notebook: NotebookNode, path: Path, seed: int) -> bool:
    """Give the notebook another seed, and say whether it has any code."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    seeds = sum(len(SEED_LINE.findall(cell.source)) for cell in code)
    if code and (seeds == 0 or (seeds > 1 and path.suffix == ".md")):
        raise kernel.PageError(f"{path}: the page needs one line 'SEED = 0'")
    for cell in code:
        cell.source = SEED_LINE.sub(f"SEED = {seed}", cell.source)
    return bool(code)


def find(word: str, book: Path) -> Path:
    """The file that a word of the command line stands for."""
    path = Path(word)
    if path.is_file():
        return path
    for page in contents.pages(book):
        if word in (page.name, page.path.stem):
            return page.path
        if path == Path("notebooks", f"{page.path.stem}.ipynb"):
            return book / "notebooks" / places(book)[page.name]
    return path if path.suffix else book / "chapters" / f"{word}.md"


def read(path: Path, book: Path) -> NotebookNode | None:
    """A page, an exercise with its solutions or a notebook; None for a page without cells."""
    if path.resolve() in sources.files(book.resolve() / "exercises").values():
        return exercise_notebook(source.read(path), solved=True)
    return kernel.read_page(path)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m booktools.pages", description=__doc__)
    all_pages = "such as mcmc or chapters/mcmc.md (default: the contents, less the exercises)"
    parser.add_argument("pages", nargs="*", help=all_pages)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    options, book = parser.parse_args(arguments), book_here()
    exercises = sources.files(book / "exercises").values()
    paths = [find(word, book) for word in options.pages]
    paths = paths or [page.path for page in contents.pages(book) if page.path not in exercises]
    for path in paths:
        if not path.is_file():
            parser.error(f"there is no page {os.path.relpath(path)}")

    failures = 0
    for path in paths:
        for seed in options.seeds:
            name = f"{path.stem:20} seed {seed:<3}"
            try:
                page = read(path, book)
                if page and set_seed(page, path, seed):
                    print(name, "pass", measure(page, path, book), flush=True)
            except kernel.PageError as error:
                failures += 1
                print(name, "FAIL", error, flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
