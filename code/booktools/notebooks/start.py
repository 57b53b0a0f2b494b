"""What the front page's notebook opens with: what to do, and the contents as links."""

import re
from pathlib import Path

from docutils import nodes

from booktools import contents
from booktools.exercises.edition import Edition
from booktools.notebooks.cells import Json, markdown_cell
from booktools.notebooks.markdown import Writer, dotted

TITLE = re.compile(r"^# .*$", re.MULTILINE)
WHAT_TO_DO = """\
## Start here

Each page of this book is a notebook. They are listed below, and their files sort in the same order.

1. **Open** a notebook from the contents.
2. **Run** it, a cell at a time with Shift+Enter, or whole from the Run menu. Figures and demos
   appear only once their cells have run.
3. **Change** the code, and run it again. In an exercise, write your code where a function says
   `raise NotImplementedError`, and run the check below it.

Work in the files as they are: `make notebooks` never replaces one that you have changed."""


def title_of(page: str, writer: Writer) -> str:
    number = dotted(writer.env.toc_secnumbers.get(page, {}).get("", ()))
    return f"{number} {writer.inline(writer.env.titles[page])}".strip()


def linked_contents(writer: Writer, edition: Edition) -> str:
    """A line for each page. The exercises under one page share a line."""
    text, part, in_exercises = "## Contents\n", "", None
    for page in contents.pages(Path(writer.env.srcdir))[1:]:
        if page.part != part:
            part = page.part
            text += f"\n\n**{writer.inline(nodes.Text(part or 'More'))}**\n"
        exercise = edition.at(page.path)
        words = (
            writer.inline(nodes.Text(exercise.label)) if exercise else title_of(page.name, writer)
        )
        link = f"[{words}]({writer.path_to(page.name)})"
        group = exercise and (page.above, exercise.kind)
        bullet = f"\n{'  ' * (len(page.above) - 1)}- "
        text += (" · " if group and group == in_exercises else bullet) + link
        in_exercises = group
    return text.replace("\n\n\n", "\n\n")


def with_start(first: Json, writer: Writer, edition: Edition) -> list[Json]:
    """The notebook's first cell, with these put between its title and its text."""
    title = TITLE.search(first["source"])
    cut = title.end() if title else 0
    top, opening = first["source"][:cut], first["source"][cut:].strip()
    return [
        first | {"source": f"{top}\n\n{WHAT_TO_DO}".strip()},
        markdown_cell(linked_contents(writer, edition)),
        markdown_cell(f"## Introduction\n\n{opening}".strip()),
    ]
