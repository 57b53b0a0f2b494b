"""The notebooks' names, and what becomes of a student's work when they change."""

import os
import re
import shutil
import subprocess

from nbgitpuller import GitPuller

from books import ROOT, Book
from booktools.notebooks.layout import places


def in_order(names):
    """Whether they are sorted both as text, like GitHub's list, and with numbers as numbers."""
    natural = sorted(names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))
    return list(names) == sorted(names) == natural


def test_the_books_notebooks_sort_in_reading_order():
    names = places(ROOT)
    assert in_order(names.values())
    assert names["chapters/mcmc"] == "1-boltzmann-machines/03-mcmc.ipynb"
    assert names["exercises/project/a-scratch"].endswith("/09b-project-a-scratch.ipynb")


def test_many_pages_and_exercises_in_any_order_sort_so_too(book):
    drills = [f"exercises/drill/{name}" for name in ("2-b", "1-a", "9-c", "10-d")]
    extras = [f"chapters/extra{30 - count}" for count in range(30)]
    for name in drills + extras:
        (book.root / name).parent.mkdir(parents=True, exist_ok=True)
        (book.root / f"{name}.md").write_text("---\nneeds: [sec-alpha]\n---\n# A title\n")
    under = "".join(f"      - file: {name}\n" for name in drills + extras)
    deeper = "        sections: [{file: chapters/second}]\n"
    book.edit("_toc.yml", "  - file: chapters/second\n", f"    sections:\n{under}{deeper}")
    names = places(book.root)
    assert len(names) == 38 and in_order(names.values())


def test_dropping_an_exercise_renames_no_other(tmp_path):
    book = Book.with_exercises(tmp_path)
    before = places(book.root)
    book.edit("_toc.yml", "glob: exercises/drill/*", "file: exercises/drill/2-halve")
    del before["exercises/drill/1-double"]
    assert places(book.root) == before


def git(folder, *arguments):
    who = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
    subprocess.run(["git", "-C", folder, *who, *arguments], check=True, capture_output=True)


def test_work_outlasts_a_pull_in_which_its_notebook_moves(practice, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    book, hub = Book.with_exercises(tmp_path), tmp_path / "hub"
    shutil.copytree(practice.html / "notebooks", book.root / "notebooks")
    shutil.copy(ROOT / ".gitattributes", book.root)
    git(book.root, "init", "--initial-branch=main")
    git(book.root, "add", ".")
    git(book.root, "commit", "--message=Start")
    list(GitPuller(str(book.root), str(hub), branch="main").pull())
    worked = hub / book.notebook("exercises/drill/1-double")
    Book(hub).edit(worked, "raise NotImplementedError", "return 2 * x  # Mine.")
    work = worked.read_bytes()

    book.edit("_toc.yml", "  - file: chapters/second\n", "")
    book.edit("_toc.yml", "chapters:\n", "chapters:\n  - file: chapters/second\n")
    book.make_notebooks()
    git(book.root, "add", "notebooks")
    git(book.root, "commit", "--all", "--message=Reorder")
    list(GitPuller(str(book.root), str(hub), branch="main").pull())

    notebooks = {path.name: path.read_bytes() for path in hub.glob("notebooks/*.ipynb")}
    assert notebooks.keys() == set(places(book.root).values())
    assert notebooks["03a-drill-1-double.ipynb"] == work
