"""The exercises under real nbgrader, from the assignment to the table of marks."""

import csv
import os
import sysconfig

import nbformat
import pytest

from books import ROOT, Book
from booktools.exercises.source import read_all

EXERCISES = read_all(ROOT)
GRADED = EXERCISES["free-energy"]


def nbgrader(course, *arguments):
    with pytest.MonkeyPatch.context() as patch:  # It runs alembic from the PATH.
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        Book(course).python("-m", "nbgrader", *arguments)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Every exercise in the assignment `all`, and one of them in `week`, both released."""
    course = tmp_path_factory.mktemp("course")
    source = course / "source"
    Book(ROOT).python("-m", "booktools.assignment", str(source / "all"), *EXERCISES)
    (source / "week").mkdir()
    (source / "week" / "warm-up-6.ipynb").write_bytes((source / "all/warm-up-6.ipynb").read_bytes())
    for assignment in "all", "week":
        nbgrader(course, "generate_assignment", assignment)
    return course


def test_released_notebooks_have_all_the_marks_and_no_answers(course):
    for exercise in EXERCISES.values():
        file = exercise.label.lower().replace(" ", "-")
        cells = nbformat.read(course / "release" / "all" / f"{file}.ipynb", 4).cells
        roles = {c.metadata.nbgrader.grade_id: c for c in cells if "nbgrader" in c.metadata}
        points = sum(cell.metadata.nbgrader.get("points", 0) for cell in roles.values())
        assert points == sum(sum(part.marks.values()) for part in exercise.parts)
        for part in exercise.parts:
            if part.check:
                stub = part.with_bodies("    # YOUR CODE HERE\n    raise NotImplementedError()")
                assert roles[f"part-{part.number}-code"].source == stub
            if part.written_marks:
                assert roles[f"part-{part.number}-written"].source == "YOUR ANSWER HERE"
        assert not any(".ipynb" in cell.source or "#solution" in cell.source for cell in cells)


def test_solved_untouched_half_done_and_wrong_work_get_their_marks(course):
    first, second = (part for part in GRADED.parts if part.check)
    work = {
        "solved": {"part-1-code": first.answer, "part-2-code": second.answer},
        "untouched": {},
        "half": {"part-2-code": second.answer},
        "wrong": {"part-1-code": first.mistakes[0][1], "part-1-check": "", "part-2-code": "def ("},
    }
    for student, answers in work.items():
        notebook = nbformat.read(course / "release" / "week" / "warm-up-6.ipynb", 4)
        for cell in notebook.cells:
            cell.source = answers.get(
                cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source
            )
        folder = course / "submitted" / student / "week"
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / "warm-up-6.ipynb")
    nbgrader(course, "autograde", "week")
    nbgrader(course, "export")
    with (course / "grades.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["assignment"] == "week"]
    one, two = first.marks["Check"], second.marks["Check"]
    marks = {"solved": one + two, "untouched": 0, "half": two, "wrong": 0}
    assert {row["student_id"]: float(row["score"]) for row in rows} == marks


def test_an_instructors_folder_is_never_overwritten_and_names_are_checked(course):
    command, folder = ("-m", "booktools.assignment"), course / "source"
    assert "is in use" in Book(ROOT).python(*command, str(folder / "all"), "project", fails=True)
    assert "free-energy" in Book(ROOT).python(*command, str(folder / "new"), "absent", fails=True)
    assert not (folder / "new").exists()
