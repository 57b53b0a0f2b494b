"""The student edition holds no trace of a solution that has not been released."""

import re
import shutil

import pytest

from books import ROOT, Book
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
    assert markers(book.student_edition().html) == SHOWN

    book.edit("_config.yml", "[double]", "[]")
    (pdf := book.root / "_build" / "student" / "book.pdf").write_text("printed")
    student = book.student_edition()
    assert pdf.read_text() == "printed"
    assert markers(student.html.parent) == set()  # Doctrees and executed notebooks as well.
    assert student.texts("practice", ".withheld") == ["This solution has not been released."] * 2
    assert len(student.texts("practice", "details.hint")) == 2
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
    for name in full.pages:
        assert student.texts(name, numbers) == full.texts(name, numbers)
        notebook = f"notebooks/{name}.ipynb"
        if name != "references":  # Solutions cite sources of their own.
            assert (student.html / notebook).read_bytes() == (full.html / notebook).read_bytes()
    assert broken_links(student.html) == []


def test_no_paragraph_answer_or_figure_of_the_books_solutions_is_in_it(student):
    full, names = Book(ROOT), ["exercises", "problems"]
    shown = " ".join(student.texts(name)[0] for name in names)
    secrets = [text for name in names for text in full.texts(name, ".solution :is(p, pre)")]
    assert len(secrets) > sum(len(exercise.parts) for exercise in read_all(ROOT).values())
    assert [text for text in secrets if len(text) > 60 and text in shown] == []
    images = [image["src"] for name in names for image in full.page(name).select(".solution img")]
    assert images and not any((student.html / "chapters" / src).exists() for src in images)
