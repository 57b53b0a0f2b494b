"""The one reader of `_toc.yml`: the book's pages in reading order, with their parts and nesting.

A page of the full book that the contents do not list is *dropped*. So is a page whose front matter
`needs` a label of a dropped page, and a list of exercises that has none left.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sphinx.util.matching import patmatch
from sphinx_external_toc.api import Document, FileItem, GlobItem, SiteMap, TocTree
from sphinx_external_toc.parsing import parse_toc_yaml

from booktools import labels

SUFFIXES = (".md", ".ipynb", ".rst", ".myst")
EXERCISES = "exercises/*/*"
FULL_BOOK = ("chapters/**", EXERCISES)


@dataclass(frozen=True)
class Page:
    name: str  # Sphinx's name for it, such as chapters/mcmc.
    path: Path  # Its source.
    part: str  # The caption of its part, if any.
    above: tuple[str, ...]  # The pages that it stands under, from the front page down.


def name_of(file: str) -> str:
    """The contents may give a file with its suffix or without."""
    return file.removesuffix(Path(file).suffix) if file.endswith(SUFFIXES) else str(file)


def source_of(book: Path, file: str) -> Path:
    paths = [book / f"{name_of(file)}{suffix}" for suffix in SUFFIXES]
    return next(filter(Path.is_file, paths), paths[0])


def is_exercise(file: str) -> bool:
    return bool(patmatch(name_of(file), EXERCISES))


def matches(book: Path, pattern: str) -> list[str]:
    """The names that a `glob:` stands for, in Sphinx's order. Hidden files are no pages."""
    folder = re.split(r"[*?[]", pattern)[0].rpartition("/")[0]
    paths = (path for path in (book / folder).rglob("*") if path.suffix in SUFFIXES)
    names = {name_of(path.relative_to(book).as_posix()) for path in paths}
    return sorted(name for name in names if patmatch(name, pattern) and "/." not in f"/{name}")


def unlisted(book: Path, files: Iterable[str]) -> list[str]:
    listed = set(map(name_of, files))
    return [name for pattern in FULL_BOOK for name in matches(book, pattern) if name not in listed]


def expand_globs(book: Path, toc: SiteMap, tree: TocTree) -> None:
    """A glob adds the pages not listed elsewhere. One that matches none stays, for a warning."""
    for glob in tree.globs():
        if names := matches(book, glob):
            listed = set(map(name_of, toc))
            new = [FileItem(name) for name in names if name not in listed]
            toc.update({name: Document(str(name)) for name in new})
            place = tree.items.index(GlobItem(glob))
            tree.items[place : place + 1] = new


def remove(toc: SiteMap, file: str) -> None:
    """Take out a page, with those under it, and a part that is left empty."""
    for child in toc[file].child_files():
        remove(toc, child)
    del toc[file]
    for document in toc.values():
        for tree in document.subtrees:
            tree.items = [item for item in tree.items if item != file]
        document.subtrees = [tree for tree in document.subtrees if tree.items]


def stranded(book: Path, toc: SiteMap) -> list[str]:
    """The listed pages that must go with what has been dropped."""
    if not (dropped := unlisted(book, toc)):
        return []
    sources = {file: labels.read(source_of(book, file)) for file in toc}
    gone = {label for name in dropped for label in labels.read(source_of(book, name)).targets}
    gone.difference_update(*(source.targets for source in sources.values()))
    kinds = {Path(file).parent.name for file in toc if is_exercise(file)}
    return [
        file
        for file, source in sources.items()
        if gone.intersection(source.needs)
        or (source.lists and kinds.isdisjoint(source.lists) and not toc[file].subtrees)
    ]


def site_map(book: Path, file: str = "_toc.yml") -> SiteMap:
    """The contents as sphinx-external-toc takes them, less what is dropped with other pages."""
    toc = parse_toc_yaml(book / file)
    for document in list(toc.values()):
        for tree in document.subtrees:
            expand_globs(book, toc, tree)
    while going := stranded(book, toc):
        remove(toc, going[0])
    return toc


def walk(book: Path, toc: SiteMap, file: str, part: str, above: tuple[str, ...]) -> Iterator[Page]:
    yield Page(name_of(file), source_of(book, file), part, above)
    for tree in toc[file].subtrees:
        caption = part if above else tree.caption or ""
        for child in reversed(tree.files()) if tree.reversed else tree.files():
            yield from walk(book, toc, child, caption, (*above, name_of(file)))


def pages(book: Path, toc: SiteMap | None = None) -> list[Page]:
    """The pages of the book in the folder `book`, in reading order. The front page is first."""
    toc = toc or site_map(book)
    return list(walk(book, toc, toc.root.docname, "", ()))
