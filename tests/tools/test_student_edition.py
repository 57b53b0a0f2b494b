"""The student edition holds no trace of a solution that has not been released."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest

from books import ROOT, Book
from booktools import contents
from booktools.exercises.source import read_all
from test_site import broken_links

SHOWN = {"prose", "maths", "comment", "output", "stored", "image", "alt", "caption", "marking"}
UNSHOWN = {"hidden", "judge", "mistake"}


def markers(folder):
    """Those planted in the sample's solutions that any file holds. The search index cuts words."""
    planted = re.compile(f"({'|'.join(SHOWN | UNSHOWN | {'second'})})mark".encode())
    files = (path for path in folder.rglob("*") if path.is_file())
    return {word.decode() for path in files for word in planted.findall(path.read_bytes())}


def test_planted_markers_reach_only_the_editions_that_release_them(practice, tmp_path):
    book = Book(shutil.copytree(practice.root, tmp_path / "copy"))
    assert markers(book.html) == SHOWN | {"second"}
    book.edit("_config.yml", "released_solutions: []", "released_solutions: [double]")
    student = book.student_edition()
    assert markers(student.html) == SHOWN
    notebooks = student.html.glob("notebooks/*.ipynb")
    linked = [path.name for path in notebooks if b"#solution" in path.read_bytes()]
    assert linked == ["02a-drill-1-double.ipynb"]

    book.edit("_config.yml", "[double]", "[]")
    (pdf := book.root / "_build" / "student" / "book.pdf").write_text("printed")
    student = book.student_edition()
    assert pdf.read_text() == "printed"
    assert markers(student.html.parent) == set()  # Doctrees and executed notebooks as well.
    for page in "exercises/drill/1-double", "exercises/drill/2-halve":
        assert student.texts(page, ".withheld") == ["This solution has not been released."]
        assert len(student.texts(page, "details.hint")) == 1
        notebook = (student.html / student.notebook(page)).read_text(encoding="utf-8")
        assert "has not been released" in notebook
        assert not re.search(r"Worked|#solution|make |_build", notebook)
    assert markers(book.html) == SHOWN | {"second"}


def test_releasing_an_unknown_exercise_lists_the_known_and_keeps_the_last_edition(tmp_path):
    book = Book.with_exercises(tmp_path)
    folder = book.root / "_build" / "student"
    kept = {folder / "html" / "index.html": "the last site", folder / "book.pdf": "the last PDF"}
    (folder / "html").mkdir(parents=True)
    for path, text in kept.items():
        path.write_text(text)
    book.edit("_config.yml", "released_solutions: []", "released_solutions: [dubble]")
    assert "drill, double, halve" in book.python("-m", "booktools.student", fails=True)
    assert {path: path.read_text() for path in folder.rglob("*.*")} == kept
    assert list(folder.parent.glob("student*")) == [folder]


@pytest.fixture(scope="module")
def student(site):
    return Book(ROOT).student_edition()


def test_the_books_two_editions_have_the_same_numbers_and_notebooks(student):
    full, numbers = Book(ROOT), ".eqno, .caption-number, .section-number"
    pointer = re.compile(r"<span data-solution=.*|\*This solution has not been released\.\*")

    def cells(book, name):
        notebook = nbformat.read(book.html / book.notebook(name), 4)
        return [pointer.sub("", cell.source) for cell in notebook.cells]

    for name in (page.name for page in contents.pages(ROOT)):
        assert student.texts(name, numbers) == full.texts(name, numbers)
        if name != "chapters/references":  # Solutions cite sources of their own.
            assert cells(student, name) == cells(full, name)
    assert broken_links(student.html) == []


def test_no_paragraph_answer_or_figure_of_the_books_solutions_is_in_it(student):
    full, names = Book(ROOT), [exercise.page for exercise in read_all(ROOT).values()]
    shown = " ".join(student.texts(name)[0] for name in names)
    secrets = [text for name in names for text in full.texts(name, ".solution :is(p, pre)")]
    assert len(secrets) > sum(len(exercise.parts) for exercise in read_all(ROOT).values())
    assert [text for text in secrets if len(text) > 60 and text in shown] == []
    images = [image["src"] for name in names for image in full.page(name).select(".solution img")]
    held = {path.name for path in student.html.rglob("*")}
    assert images and held.isdisjoint(Path(src).name for src in images)
