"""Exercises on the site and in the notebooks."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from books import ROOT, STRICT, Book
from booktools import kernel
from booktools.exercises.source import read_all
from test_site import DESKTOP, visit


def test_a_page_holds_its_exercises_with_outputs_and_unnumbered_figures(practice):
    assert practice.texts("practice", "article h2") == ["Drill 1. Doubling", "Drill 2. Halving"]
    assert practice.texts("practice", ".exercise-facts") == [
        "Easy · about 5 min · needs Section 14.1.1",
        "Hard · about 2.5 hours · needs Section 14.3",
    ]
    assert practice.texts("practice", ".rubric") == [
        "Part 1. Twice (3 marks)",
        "Part 1. Half (3 marks)",
    ]
    assert practice.texts("practice", ".solution .output") == ["outputmarker 4 storedmarker"]
    assert practice.texts("practice", ".solution figure:has(img)") == ["A captionmarker."]
    assert "alone True" in practice.texts("practice", ".output")
    assert "Figure 14.2" in practice.texts("second", ".caption-number")
    assert practice.texts("first", ".admonition li")[-1] == "Drill 1. Doubling (easy, 5 min)"


def test_an_edit_reruns_one_exercise_and_a_removal_reaches_the_section(practice, tmp_path):
    book = Book(shutil.copytree(practice.root, tmp_path / "copy"))
    book.build(*STRICT)
    book.edit("exercises/drill/2-halve.md", '"alone"', '"apart"')
    assert re.findall(r"ran (\S+) in", book.build(*STRICT)) == ["2-halve.md"]
    assert "apart True" in book.texts("practice", ".output")
    (book.root / "exercises/drill/2-halve.md").unlink()
    assert not re.findall(r"ran (\S+) in", book.build(*STRICT))
    assert "Halving" not in book.texts("practice")[0] + book.texts("second")[0]


def test_the_authors_command_runs_checks_and_hidden_claims(practice):
    said = practice.python("-m", "booktools.exercises", "double", "--seeds", "1", "100", fails=True)
    assert re.search(r"checks +pass.*seed 1 +pass.*FAIL.*hiddenmarker", said, re.DOTALL)


@pytest.mark.parametrize("name", ["exercises", "problems"])
def test_hints_and_solutions_start_closed_and_open_by_mouse_and_keyboard(browser, site, name):
    with visit(browser, site, f"chapters/{name}.html", DESKTOP) as (page, faults):
        hints, solutions = page.locator("details.hint"), page.locator("details.solution")
        expect(page.locator(".rubric.part + *")).to_have_count(solutions.count())
        expect(page.locator("details.hint + details.solution")).to_have_count(hints.count())
        expect(page.locator("details.fold[open]")).to_have_count(0)
        hint, solution = (fold.first.locator("> summary + *") for fold in (hints, solutions))
        expect(solution).to_be_hidden()
        hints.first.locator("> summary").click()
        expect(hint).to_be_visible()
        expect(solution).to_be_hidden()
        hints.first.locator("> summary").click()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(solution).to_be_visible()
        page.keyboard.press("Space")
        expect(solution).to_be_hidden()
        solutions.first.locator("> summary").click()
        expect(solution).to_be_visible()
        assert faults == []


def test_a_notebook_has_stubs_checks_room_to_write_links_and_a_tally(practice):
    path = practice.html / "notebooks" / "practice.ipynb"
    assert "marker" not in path.read_text(encoding="utf-8")
    cells = [cell.source for cell in nbformat.read(path, 4).cells]
    at = cells.index(read_all(practice.root)["double"].parts[0].stub)
    assert cells[at + 1].endswith('check("double", 1, double)')
    assert "written answer" in cells[at + 2]
    assert "Add it to itself" in cells[at + 3]
    assert "(../_build/html/chapters/practice.html#solution-double-1)" in cells[at + 3]
    assert "# Your experiment goes here." in cells
    assert cells[-1].endswith('tally("drill")')


def test_solution_links_follow_the_sites_address(tmp_path):
    book = Book.with_exercises(tmp_path)
    book.edit("_config.yml", 'baseurl: ""', "baseurl: https://example.org/book/")
    book.make_notebooks()
    text = (book.root / "notebooks" / "practice.ipynb").read_text(encoding="utf-8")
    assert "(https://example.org/book/chapters/practice.html#solution-halve-1)" in text


@pytest.mark.parametrize("name", ["exercises", "problems"])
def test_in_one_notebook_right_answers_count_though_their_neighbours_are_stuck(site, name):
    """Of every three exercises one is solved, one has mistakes and one is untouched."""
    path = site / "notebooks" / f"{name}.ipynb"
    notebook, counts = nbformat.read(path, 4), [0, 0, 0]
    for position, exercise in enumerate(read_all(ROOT).values()):
        for part in exercise.parts:
            for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
                if f'check("{exercise.name}", {part.number},' in following.source:
                    mistaken = f"{part.answer}\n{part.mistakes[0][1]}"
                    cell.source = [part.answer, mistaken, cell.source][position % 3]
                    counts[position % 3] += 1
    kernel.run(notebook, path, ROOT, site=False)
    assert all(counts)
    expected = "✓ {} right, ✗ {} not yet right, ○ {} not attempted".format(*counts)
    assert expected in notebook.cells[-1].outputs[-1].text
