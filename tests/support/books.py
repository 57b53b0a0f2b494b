"""A book on disk that tests can edit and build, always without the network.

The book's tools are imported only where they are used: .ci/versions tests without Sphinx.
"""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests" / "support" / "sample_book"
OFFLINE = os.pathsep.join([str(ROOT / "code"), str(ROOT / "tests" / "support" / "offline")])
STRICT = ("--warningiserror", "--keep-going")


@dataclass(frozen=True)
class Book:
    root: Path
    site: str = "_build/html"

    @classmethod
    def sample(cls, parent):
        """A copy of the sample book with the real configuration, in an awkwardly named folder."""
        root = shutil.copytree(SAMPLE, parent / "a café book")
        shutil.copy(ROOT / "_config.yml", root)
        return cls(root)

    @classmethod
    def with_exercises(cls, parent):
        """The same, with a page of two exercises between its other two."""
        book = cls.sample(parent)
        shutil.copytree(
            ROOT / "tests" / "support" / "sample_exercises", book.root, dirs_exist_ok=True
        )
        drills = "    sections:\n      - glob: exercises/drill/*\n"
        book.edit("_toc.yml", "first\n", f"first\n  - file: chapters/practice\n{drills}")
        return book

    @property
    def html(self):
        return self.root / self.site

    @property
    def pages(self):
        """The names of the pages in chapters/, in reading order."""
        from booktools import contents

        paths = [page.path for page in contents.pages(self.root)]
        return [path.stem for path in paths if path.parent.name == "chapters"]

    def python(self, *arguments, fails=False):
        """Run Python in the book's folder, check how it ended, and return all that it printed."""
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": OFFLINE, "PYTHONIOENCODING": "utf-8", "NO_COLOR": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert (done.returncode != 0) == fails, done.stdout
        assert fails or "network refused" not in done.stdout
        return done.stdout

    def build(self, *options, fails=False):
        """Plain `jupyter-book build .`, unless given options."""
        command = "from jupyter_book.cli.main import main; main()"
        return self.python("-c", command, "build", ".", *options, fails=fails)

    def student_edition(self):
        self.python("-m", "booktools.student")
        return Book(self.root, "_build/student/html")

    def make_notebooks(self, *options, fails=False):
        return self.python("-m", "booktools.notebooks", *options, fails=fails)

    def edit(self, path, old, new):
        text = (self.root / path).read_text(encoding="utf-8")
        assert old in text
        (self.root / path).write_text(text.replace(old, new, 1), encoding="utf-8")

    def page(self, name):
        """A built page, such as mcmc or exercises/warm-up/06-free-energy."""
        return read_html(self.html / ("" if "/" in name else "chapters") / f"{name}.html")

    def notebook(self, name):
        """The path of a page's notebook, from the root of the book or of its site."""
        from booktools.notebooks.layout import places

        return f"notebooks/{places(self.root)[name if '/' in name else f'chapters/{name}']}"

    def texts(self, name, selector="article"):
        """The text of each match in a built page, with its white space and anchors tidied."""
        found = self.page(name).select(selector)
        return [" ".join(element.text.replace("#", "").split()) for element in found]


def read_html(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
