"""Every committed notebook runs, offline and within Binder's memory."""

import re

import nbformat
import pytest

from books import OFFLINE, ROOT, Book
from booktools import contents, pages
from booktools.exercises.source import read_all
from booktools.kernel import read_page

REAL = Book(ROOT)
EXERCISES = {exercise.page: exercise for exercise in read_all(ROOT).values()}
WITH_CODE = [p.name for p in contents.pages(ROOT) if p.name not in EXERCISES and read_page(p.path)]


@pytest.mark.parametrize("name", WITH_CODE)
def test_each_notebook_of_the_book_runs_offline_in_a_gigabyte(name):
    report = REAL.python("-m", "booktools.pages", REAL.notebook(name))
    print(report)
    assert int(re.search(r"pass .* (\d+) MB", report)[1]) < 1000


@pytest.mark.parametrize(("position", "page"), list(enumerate(EXERCISES)))
def test_each_exercises_notebook_runs_offline_and_ends_with_its_tally(position, page, monkeypatch):
    """Of every three exercises one is solved, one has mistakes and one is untouched."""
    exercise, path, kind = EXERCISES[page], ROOT / REAL.notebook(page), position % 3
    notebook, checked = nbformat.read(path, 4), [part for part in exercise.parts if part.check]
    for part in checked:
        (cell,) = (cell for cell in notebook.cells if cell.source == part.stub)
        cell.source = [part.answer, f"{part.answer}\n{part.mistakes[0][1]}", part.stub][kind]
    monkeypatch.setenv("PYTHONPATH", OFFLINE)
    assert int(re.search(r"(\d+) MB", pages.measure(notebook, path, ROOT))[1]) < 1000
    counts = [len(checked) * (kind == each) for each in range(3)]
    expected = "✓ {} right, ✗ {} not yet right, ○ {} not attempted".format(*counts)
    assert expected in notebook.cells[-1].outputs[-1].text
