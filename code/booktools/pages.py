"""Run pages, hidden assertions included, with other seeds, and report their time and memory.

A path that ends in .ipynb is run as a reader would run it, with live demos.
"""

import argparse
import re
import sys
import time
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from booktools import kernel

SEED_LINE = re.compile(r"^SEED = \d+", re.MULTILINE)
USAGE = """\
import sys, time
if sys.platform == "win32":
    import psutil
    peak = psutil.Process().memory_info().peak_wset
else:
    import resource
    unit = 1 if sys.platform == "darwin" else 2**10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(time.process_time(), peak / 2**20)"""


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
    # A notebook of exercises has one such line for each.
    if code and (seeds == 0 or (seeds > 1 and path.suffix == ".md")):
        raise kernel.PageError(f"{path}: the page needs one line 'SEED = 0'")
    for cell in code:
        cell.source = SEED_LINE.sub(f"SEED = {seed}", cell.source)
    return bool(code)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m booktools.pages", description=__doc__)
    parser.add_argument("pages", nargs="*", help="such as mcmc or chapters/mcmc.md (default: all)")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    options = parser.parse_args(arguments)
    paths = [Path(name if Path(name).suffix else f"chapters/{name}.md") for name in options.pages]
    paths = paths or sorted(Path("chapters").glob("*.md"))
    if not paths:
        parser.error("there is no chapters/*.md here: run this from the book's root")
    for path in paths:
        if not path.is_file():
            parser.error(f"there is no page {path}")

    failures = 0
    for path in paths:
        for seed in options.seeds:
            name = f"{path.stem:20} seed {seed:<3}"
            try:
                page = nbformat.read(path, 4) if path.suffix == ".ipynb" else kernel.read_page(path)
                if page and set_seed(page, path, seed):
                    print(name, "pass", measure(page, path, path.resolve().parents[1]), flush=True)
            except kernel.PageError as error:
                failures += 1
                print(name, "FAIL", error, flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
