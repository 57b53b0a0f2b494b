"""A page of the built site as one article of a long document."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

SCREEN_ONLY = (
    ".headerlink, script, form, .only-dark, .toctree-wrapper, p.withheld, details.above-input"
)


def parse(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")


def local_file(page: Path, address: str) -> Path:
    """The file to which a relative address in `page` leads."""
    path = unquote(urlsplit(address).path)
    return (page.parent / path).resolve() if path else page


def article_of(page: Any, path: Path, prefixes: dict[Path, str]) -> Any:
    """A page's text, with a prefix of its own on each id so that all are unique."""
    article = page.article
    for element in article.select(SCREEN_ONLY):
        element.extract()
    for element in article.select("[id]:not(svg *)"):
        element["id"] = prefixes[path] + element["id"]
    article["id"] = prefixes[path]
    for image in article.select("img[src]"):
        del image["loading"]  # An image that waits to be scrolled to would print blank.
        if not urlsplit(image["src"]).scheme:
            image["src"] = local_file(path, image["src"]).as_uri()
    for link in article.select("a[href]"):
        url = urlsplit(link["href"])
        if not url.scheme and (prefix := prefixes.get(local_file(path, link["href"]))):
            link["href"] = f"#{prefix}{url.fragment}"
        elif not url.scheme:
            link.unwrap()
    for details in article.select("details"):
        details["open"] = ""
    return article
