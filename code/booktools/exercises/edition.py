"""Which exercises and solutions a build holds, and so what Sphinx reads for each page."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError

from boltzmann.checks import sources
from booktools import kernel
from booktools.exercises import text
from booktools.exercises.source import Exercise, read_all


@dataclass(frozen=True)
class Edition:
    exercises: list[Exercise]
    solved: set[str]  # The names of those whose solutions are shown.

    def at(self, path: Path) -> Exercise | None:
        """The exercise in a file, if the file is one."""
        return next((exercise for exercise in self.exercises if exercise.path == path), None)

    def text(self, path: Path, page: str) -> str:
        """What Sphinx reads in place of `page`, the text in the file `path`."""
        if exercise := self.at(path):
            return text.exercise_text(exercise, exercise.name in self.solved)
        return text.page_text(page, self.exercises)

    def notebook(self, path: Path) -> NotebookNode | None:
        """A page as Sphinx reads it, or None if it is plain Markdown."""
        if path.suffix == ".ipynb":
            return kernel.read_page(path)
        whole = self.text(path, path.read_text(encoding="utf-8"))
        return kernel.read_text(whole, path) if kernel.is_notebook(whole) else None

    def named(self, name: str) -> Exercise:
        return next(exercise for exercise in self.exercises if exercise.name == name)


def chosen(book: Path, words: list[str]) -> set[str]:
    """The names of the exercises for which `words` stand: each is a name, or a kind."""
    kinds = {name: path.parent.name for name, path in sources.files(book / "exercises").items()}
    known = list(dict.fromkeys(word for name, kind in kinds.items() for word in (kind, name)))
    if not isinstance(words, list) or any(word not in known for word in words):
        raise ConfigError(f"{words} should be a list of names from: {', '.join(known)}")
    return {name for name, kind in kinds.items() if name in words or kind in words}


def selected(book: Path, words: list[str]) -> list[Exercise]:
    """The exercises for which `words` stand. Each word must have one in the book's contents."""
    names = chosen(book, words)
    exercises = [exercise for name, exercise in read_all(book).items() if name in names]
    held = {word for exercise in exercises for word in (exercise.name, exercise.kind)}
    if dropped := [word for word in words if word not in held]:
        raise ConfigError(f"the contents, in _toc.yml, leave out {', '.join(dropped)}")
    return exercises


@cache
def edition(app: Sphinx) -> Edition:
    exercises = read_all(Path(app.srcdir))
    released = chosen(Path(app.srcdir), app.config.released_solutions)
    solved = released if app.config.student_edition else set(exercises)
    return Edition(list(exercises.values()), solved)


def digest(app: Sphinx, docname: str) -> str:
    path = Path(app.env.doc2path(docname))
    page = edition(app).text(path, path.read_text(encoding="utf-8"))
    return hashlib.sha256(page.encode()).hexdigest()


def put_in(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = edition(app).text(Path(app.env.doc2path(docname)), source[0])
    app.env.metadata[docname]["digest"] = digest(app, docname)


def outdated(app: Sphinx, env: BuildEnvironment, *known: set[str]) -> list[str]:
    """The pages whose text has changed because an exercise has, or has come or gone."""
    return [
        name for name in env.found_docs if env.metadata[name].get("digest") != digest(app, name)
    ]


def setup(app: Sphinx) -> None:
    app.add_config_value("student_edition", False, "")
    app.add_config_value("released_solutions", [], "")
    app.connect("source-read", put_in)
    app.connect("env-get-outdated", outdated)
