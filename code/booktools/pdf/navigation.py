"""One list of headings, as the table of contents and as the bookmarks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit

from booktools.pdf.articles import parse


@dataclass(frozen=True)
class Heading:
    title: str
    target: str  # The id to which it leads.
    level: int  # 0 is the outermost.
    style: str  # Its class in the contents: "caption", "title" or "sub". With none it is left out.


def pointer(target: str, text: str) -> str:
    """A link with room for the number of the page that it leads to."""
    words = f'<span>{text}</span> <span class="page"></span>'
    return f'<a class="paged" href="#{escape(target)}">{words}</a>'


def begin_part(article: Any, caption: str) -> Heading:
    """Set a part's caption above its first page."""
    target = f"part-{article['id']}"
    article.insert(0, parse(f'<p class="caption-of-part" id="{target}">{escape(caption)}</p>'))
    return Heading(caption, target, 0, "caption")


def headings_of(article: Any, level: int, *, nested: bool = False) -> Iterator[Heading]:
    yield Heading(article.h1.text, article["id"], level, "sub" if nested else "title")
    if article.select_one(".exercise-list"):
        return  # The exercises follow, and would all seem to stand under its last heading.
    for heading in article.select("section[id] > :is(h2, h3)"):
        style = "sub" if heading.select_one(".section-number") else ""
        yield Heading(heading.text, heading.parent["id"], level + int(heading.name[1]) - 1, style)


def contents(headings: list[Heading]) -> str:
    """Those left out are there unseen: Chromium says where an id is only if a link leads to it."""
    indent = -any(heading.style == "caption" for heading in headings)
    lines = [
        f'<p class="{h.style or "unlisted"}" style="--depth: {max(h.level + indent, 0)}">'
        f"{pointer(h.target, escape(h.title))}</p>"
        for h in headings
    ]
    return f"<nav><h1>Contents</h1>{''.join(lines)}</nav>"


def with_bookmarks(pdf: PdfReader, headings: list[Heading]) -> PdfWriter:
    """Chromium's own know nothing of parts, and lose the mathematics in a heading."""
    places = {name.lstrip("/"): place for name, place in pdf.named_destinations.items()}
    writer = PdfWriter(pdf, incremental=True)
    # pypdf keeps the metadata, and so the title, only if some of it changes.
    writer.add_metadata({"/Creator": "Jupyter Book and Chromium"})
    above: list[Any] = []
    for heading in headings:
        place = places[heading.target]
        del above[heading.level :]
        bookmark = writer.add_outline_item(
            title=" ".join(re.sub(r"\\[()]", "", heading.title).split()),
            page_number=pdf.get_destination_page_number(place),
            parent=above[-1] if above else None,
            fit=Fit.xyz(top=place.top),
            is_open=heading.style == "caption",
        )
        above.append(bookmark)
    return writer
