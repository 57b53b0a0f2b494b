"""Every committed notebook, in the environment that `.ci/versions colab` has made."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from books import ROOT
from reader import run_as_reader, shows_a_demo

# The sign by which the first cell knows Colab. If it then asks for an address, the run fails.
ON_COLAB = "import sys, types; sys.modules['google.colab'] = types.ModuleType('google.colab')"
ENDS_IN_A_DEMO = re.compile(r"^(demos\.\w+\(.*\)|demo)\s*\Z", re.MULTILINE)
PATHS = [*ROOT.glob("notebooks/*.ipynb"), *sorted(ROOT.glob("notebooks/[!.]*/*.ipynb"))]
NOTEBOOKS = {path.stem: nbformat.read(path, 4) for path in PATHS}


def demo_cells(notebook):
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cell for cell in code if ENDS_IN_A_DEMO.search(cell.source)]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_it_runs_and_shows_its_demos(name, tmp_path):
    notebook = NOTEBOOKS[name]
    notebook.cells.insert(0, new_code_cell(ON_COLAB))
    run_as_reader(notebook, tmp_path)
    shown = [shows_a_demo(notebook, cell) for cell in demo_cells(notebook)]
    assert all(shown)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert bool(shown) == bool(re.search(r"\bdemos\.\w+\(", code))
