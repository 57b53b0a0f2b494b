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

DOUBLE, HALVE = "exercises/drill/1-double", "exercises/drill/2-halve"
MAGNET = "exercises/project/e-ising"


def test_each_exercise_is_a_page_with_outputs_and_unnumbered_figures(practice):
    assert practice.texts(DOUBLE, "article h1") == ["Drill 1: Doubling"]
    assert practice.texts(DOUBLE, ".exercise-facts") + practice.texts(HALVE, ".exercise-facts") == [
        "Easy · about 5 min · 3 marks · needs Section 14.1.1",
        "Hard · about 2.5 hours · 3 marks · needs Section 14.3",
    ]
    assert practice.texts(DOUBLE, "[data-part=double-1] > h2") == ["Part 1. Twice (3 marks)"]
    assert practice.texts(HALVE, ".part:not([data-part]) > h2") == ["Part 1. Half (3 marks)"]
    assert practice.texts(DOUBLE, ".solution .output") == ["outputmarker 4 storedmarker"]
    assert practice.texts(DOUBLE, ".solution figure:has(img)") == ["A captionmarker."]
    assert "alone True" in practice.texts(HALVE, ".output")
    assert "Figure 14.2" in practice.texts("second", ".caption-number")
    assert practice.texts("first", ".admonition li")[-1] == "Drill 1: Doubling (easy, 5 min)"
    assert practice.texts("practice", ".exercise-list tbody tr") == [
        "Drill 1: Doubling easy 5 min 3 14.1.1",
        "Drill 2: Halving hard 2.5 hours 3 14.3",
    ]


def test_an_edit_reruns_one_exercise_and_the_contents_decide_which_there_are(practice, tmp_path):
    book = Book(shutil.copytree(practice.root, tmp_path / "copy"))
    book.edit(f"{HALVE}.md", "Undo {ref}`ex-double`", "Undo {ref}`ex-absent`")
    assert re.search(r"2-halve\.md:\d+.*ex-absent", book.build(*STRICT, fails=True))
    book.edit(f"{HALVE}.md", "ex-absent", "ex-double")
    book.edit(f"{HALVE}.md", '"alone"', '"apart"')
    assert re.findall(r"ran (\S+) in", book.build(*STRICT)) == ["2-halve.md"]
    assert "apart True" in book.texts(HALVE, ".output")
    book.edit("_toc.yml", "glob: exercises/drill/*", f"file: {DOUBLE}")
    assert not re.findall(r"ran (\S+) in", book.build(*STRICT))
    assert "Halving" not in book.texts("practice")[0] + book.texts("second")[0]
    assert "Drill 2" not in (book.html / book.notebook("index")).read_text(encoding="utf-8")
    said = book.python("-m", "booktools.assignment", str(tmp_path / "week"), "halve", fails=True)
    assert "leave out halve" in said


def test_the_authors_command_runs_checks_and_hidden_claims(practice):
    said = practice.python("-m", "booktools.exercises", "double", "--seeds", "1", "100", fails=True)
    assert re.search(r"checks +pass.*seed 1 +pass.*FAIL.*hiddenmarker", said, re.DOTALL)


def test_a_preview_runs_the_exercise_named_and_nothing_else(tmp_path):
    book = Book(Book.with_exercises(tmp_path).root, "_build/preview/html")
    said = book.python("-m", "booktools.exercises.preview", "halve")
    assert said.strip() == str(book.html / f"{HALVE}.html")
    assert book.texts(HALVE, ".output") == ["alone True"]
    assert book.texts(DOUBLE, ".output") == book.texts("first", ".output") == []


def test_hints_and_solutions_start_closed_and_open_by_mouse_and_keyboard(browser, site):
    with visit(browser, site, f"{MAGNET}.html", DESKTOP) as (page, faults):
        hints, solutions = page.locator("details.hint"), page.locator("details.solution")
        expect(page.locator(".part")).to_have_count(solutions.count())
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


def test_a_link_to_a_solution_opens_it_and_no_other_and_goes_there(browser, site):
    with visit(browser, site, f"{MAGNET}.html#solution-ising-4", DESKTOP) as (page, faults):
        for number in 4, 2:
            page.evaluate(f"location.hash = 'solution-ising-{number}'")
            expect(page.locator(f"#solution-ising-{number} > summary")).to_be_in_viewport(ratio=1)
            expect(page.locator(f"#solution-ising-{number} > summary + *")).to_be_in_viewport()
        expect(page.locator("details.fold[open]")).to_have_count(2)
        assert faults == []


def test_a_notebook_has_stubs_checks_room_to_write_and_a_tally(practice):
    path = practice.html / "notebooks" / "02a-drill-1-double.ipynb"
    assert "marker" not in path.read_text(encoding="utf-8")
    cells = [cell.source for cell in nbformat.read(path, 4).cells]
    at = cells.index(read_all(practice.root)["double"].parts[0].stub)
    assert cells[at + 1].endswith('check("double", 1, double)')
    assert "written answer" in cells[at + 2]
    assert "Add it to itself" in cells[at + 3]
    assert cells[-1].endswith('tally("double")')
    assert "# Your experiment goes here." in path.with_name("02a-drill-2-halve.ipynb").read_text()


@pytest.mark.parametrize("name", ["exercises", "problems"])
def test_a_worked_copy_of_the_released_notebook_still_gets_its_ticks(name):
    """Its code cells, as they were with all the exercises in one kernel, and right answers."""
    path = ROOT / "tests" / "support" / "released" / f"{name}.ipynb"
    notebook = nbformat.read(path, 4)
    kernel.run(notebook, path, ROOT, site=False)
    count = sum("import check\n" in cell.source for cell in notebook.cells)
    expected = f"✓ {count} right, ✗ 0 not yet right, ○ 0 not attempted"
    assert count > 10 and expected in "".join(out.text for out in notebook.cells[-1].outputs)
