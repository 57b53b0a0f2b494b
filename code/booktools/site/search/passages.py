"""Cut a built page into the passages at which a search can open it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bs4 import BeautifulSoup, NavigableString

# The browser counts passages by the same two selectors. An empty one does not count.
PASSAGES = "h1, h2, h3, h4, h5, h6, p, dt.sig, pre, tr, div.math"
SKIPPED = ".demo *, tr *, summary *, .toctree-wrapper *"
IMPORT = re.compile(r"^ *(from [\w.]+ )?import (\([^)]*\)|.*)\n?", re.MULTILINE)
FORMULA = "\0"  # Stands on both sides of each formula's TeX.


@dataclass
class Passage:
    page: str
    place: int  # How many passages come before it on its page.
    anchor: str  # The nearest id around it.
    kind: str  # heading, entry (of the package), label (of a theorem or aside), code or text.
    text: str
    folded: str  # Solution or Hint, if it lies in one.
    element: Any
    names: dict[str, float] = field(default_factory=dict)  # What it defines, and how surely.

    def row(self) -> list[Any]:
        return [self.page, self.place, self.anchor, self.kind, self.text, self.folded, self.names]


def pieces(element: Any) -> Iterator[str]:
    if isinstance(element, NavigableString):
        yield element if type(element) is NavigableString else ""  # No comment or script.
    elif "math" in element.get("class", []):
        tex = "".join(element.find_all(string=True, recursive=False)).strip()[2:-2]
        yield f"{FORMULA}{tex}{FORMULA}"
        yield from (f" {text_of(number)}" for number in element.find_all(class_="eqno"))
    elif "headerlink" not in element.get("class", []):
        yield " · " * (element.name in ("td", "th") and element.find_previous_sibling() is not None)
        for child in element.children:
            yield from pieces(child)


def text_of(element: Any) -> str:
    text = "".join(pieces(element))
    return IMPORT.sub("", text).strip() if element.name == "pre" else " ".join(text.split())


def kind_of(element: Any) -> str:
    if "admonition-title" in element.get("class", []):
        return "label"
    kinds = {"dt": "entry", "pre": "code", "p": "text", "tr": "text", "div": "text"}
    return kinds.get(element.name, "heading")


def read(page: str, html: str) -> Iterator[Passage]:
    # Parsing the menus as well would take most of the time.
    body = html[html.index('<article class="bd-article') : html.rindex("</article>")]
    article = BeautifulSoup(body, "html.parser")
    for frame in article.select(", ".join(re.findall(r"(\S+) \*", SKIPPED))):
        for element in frame.find_all(True):
            element["data-skipped"] = ""
    counted = (e for e in article.select(PASSAGES) if not e.has_attr("data-skipped"))
    for place, element in enumerate(e for e in counted if e.text.strip()):
        around: list[Any] = [element, *element.parents]
        anchor = next((e["id"] for e in around if is_anchor(e)), "")
        fold = next((e.summary.text for e in around if "fold" in e.get("class", [])), "")
        if text := text_of(element):
            yield Passage(page, place, anchor, kind_of(element), text, fold, element)


def is_anchor(element: Any) -> bool:
    """A theorem's body has an id from a counter, and the theorem itself a lasting one."""
    return bool(element.get("id")) and not element["id"].startswith("statement-")
