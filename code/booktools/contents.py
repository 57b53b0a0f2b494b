"""The one reader of `_toc.yml`: the book's pages in reading order, with their parts and nesting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sphinx.util.matching import patmatch
from sphinx_external_toc.api import FileItem, GlobItem, SiteMap
from sphinx_external_toc.parsing import parse_toc_yaml

SUFFIXES = (".md", ".ipynb", ".rst", ".myst")


@dataclass(frozen=True)
class Page:
    name: str  # Sphinx's name for it, such as chapters/mcmc.
    path: Path  # Its source.
    part: str  # The caption of its part, if any.
    above: tuple[str, ...]  # The pages that it stands under, from the front page down.


def name_of(file: str) -> str:
    """The contents may give a file with its suffix or without."""
    return file.removesuffix(Path(file).suffix) if file.endswith(SUFFIXES) else file


def source_of(book: Path, file: str) -> Path:
    paths = [book / f"{name_of(file)}{suffix}" for suffix in SUFFIXES]
    return next(filter(Path.is_file, paths), paths[0])


def matches(book: Path, pattern: str) -> list[str]:
    """The names that a `glob:` stands for, in Sphinx's order."""
    folder = re.split(r"[*?[]", pattern)[0].rpartition("/")[0]
    paths = (book / folder).rglob("*")
    files = (path.relative_to(book).as_posix() for path in paths if path.suffix in SUFFIXES)
    return sorted({name for name in map(name_of, files) if patmatch(name, pattern)})


def walk(book: Path, toc: SiteMap, file: str, part: str, above: tuple[str, ...]) -> Iterator[Page]:
    yield Page(name_of(file), source_of(book, file), part, above)
    for tree in toc[file].subtrees if file in toc else []:
        files: list[str] = []
        for item in tree.items:
            if isinstance(item, FileItem):
                files.append(str(item))
            elif isinstance(item, GlobItem):
                files += matches(book, item)
        caption = part if above else tree.caption or ""
        for child in reversed(files) if tree.reversed else files:
            yield from walk(book, toc, child, caption, (*above, name_of(file)))


def pages(book: Path) -> list[Page]:
    """The pages of the book in the folder `book`, in reading order. The front page is first."""
    toc = parse_toc_yaml(book / "_toc.yml")
    return list(walk(book, toc, toc.root.docname, "", ()))
