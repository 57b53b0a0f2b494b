"""Where each page's notebook goes: a folder for each part, and names that sort in reading order.

    0-start-here.ipynb                                      the front page
    1-boltzmann-machines/09-exercises.ipynb                 the ninth page after it
    1-boltzmann-machines/09a-warm-up-06-free-energy.ipynb   a page under that one

The chapter's number is in no name, so changing it moves no student's work.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from string import ascii_lowercase

from sphinx.environment import BuildEnvironment

from boltzmann.checks import sources
from booktools import contents
from booktools.contents import Page

START = "0-start-here.ipynb"


def slug(words: str) -> str:
    return re.sub(r"[\W_]+", "-", words.lower()).strip("-")


def padded(count: int, last: int, least: int = 1) -> str:
    return str(count).zfill(max(least, len(str(last))))


def lettered(count: int, last: int) -> str:
    """a, b, c and so on; or aa, ab, ac if there are too many for one letter."""
    first, second = divmod(count - 1, len(ascii_lowercase))
    return ascii_lowercase[first] * (last > len(ascii_lowercase)) + ascii_lowercase[second]


def sorts_after(page: Page, previous: Page) -> bool:
    """Whether one exercise follows another by its own number, read as a text or as a number."""
    ours, theirs = (path.stem.partition("-")[0] for path in (page.path, previous.path))
    return page.path.parent == previous.path.parent and len(ours) == len(theirs) and ours > theirs


def names_under(
    parent: Page, prefix: str, pages: list[Page], exercises: set[Path]
) -> Iterator[tuple[Page, str]]:
    """Each page under `parent`, at any depth, with its notebook's name.

    A run of exercises shares one position, so that adding or dropping one renames no other.
    """
    children = [page for page in pages if page.above[-1:] == (parent.name,)]
    positions = [1]
    for previous, page in pairwise(children):
        same_run = {page.path, previous.path} <= exercises and sorts_after(page, previous)
        positions.append(positions[-1] + (not same_run))
    for page, position in zip(children, positions, strict=False):
        last = positions[-1]
        number = prefix + lettered(position, last) if prefix else padded(position, last, least=2)
        kind = f"{page.path.parent.name}-" if page.path in exercises else ""
        yield page, f"{number}-{kind}{page.path.stem}.ipynb"
        yield from names_under(page, number, pages, exercises)


def places(book: Path) -> dict[str, str]:
    """Each notebook's path inside notebooks/, by the name of its page, in reading order."""
    front, *pages = contents.pages(book)
    exercises = set(sources.files(book / "exercises").values())
    parts = [part for part, _ in groupby(page.part for page in pages)]
    found, count = {front.name: START}, 1
    for page, name in names_under(front, "", pages, exercises):
        count += page.part != parts[count - 1]
        folder = f"{padded(count, len(parts))}-{slug(page.part) or 'part'}/" if any(parts) else ""
        found[page.name] = folder + name
    return found


@cache
def build_places(env: BuildEnvironment) -> dict[str, str]:
    """The same for the book that Sphinx is building, worked out once."""
    return places(Path(env.srcdir))
