"""Find what each passage defines, so that a search can put the defining place first."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from posixpath import dirname, join, normpath

from booktools.site.search.passages import FORMULA, Passage, text_of

# How surely a passage is the place for a name. A query written like code puts the package first.
POINTED, NUMBERED, HEADING, BOLD, POINTER = 1.1, 1.0, 1.0, 0.95, 0.85
FUNCTION, METHOD, LISTING, MENTION = 0.8, 0.78, 0.7, 0.4
NUMBER = r"\d+(?:\.\d+)+"


def parts(title: str) -> list[str]:
    """A title has several names: those on each side of a colon, or in and out of brackets."""
    if FORMULA in title:
        return [title]
    return [title, *filter(None, map(str.strip, re.split(r"[:(),]|\.(?!\d)", title)))]


def own_names(passage: Passage) -> Iterator[tuple[str, float]]:
    element, text = passage.element, passage.text
    if passage.kind == "entry":
        words = passage.anchor.split(".")
        weight = METHOD if element.parent.find_parent("dl") else FUNCTION
        yield from ((".".join(words[n:]), weight) for n in range(len(words)))
    elif passage.kind == "code":
        found = re.findall(r"^ *(?:def|class) (\w+)", text, re.MULTILINE)
        yield from ((name, LISTING) for name in found)
    elif passage.kind == "heading":
        number, title = re.findall(rf"(?:({NUMBER}) )?(.+)", text)[0]
        minor = passage.anchor.startswith(("module-", "part-"))
        yield from ((name, FUNCTION if minor else HEADING) for name in parts(title))
        yield from ((name, NUMBERED + 0.01) for name in (number, f"Section {number}") if number)
    elif passage.kind == "label":
        weight = NUMBERED if re.search(NUMBER, text) else MENTION
        yield from ((name, weight) for name in parts(text))
    elif number := element.find(class_="eqno"):
        yield from ((f"{word}{text_of(number)}", NUMBERED) for word in ("", "Equation "))
    elif number := element.find(class_="caption-number"):
        yield text_of(number), NUMBERED
    else:
        for bold in element.find_all("strong"):
            # Bold that ends in a stop is a small heading, and defines nothing.
            minor = bool(passage.folded) or text_of(bold).endswith((".", ":", "?"))
            argument = bold.find_parent(class_="field-list")
            yield from ((n, MENTION if minor or argument else BOLD) for n in parts(text_of(bold)))


def terms(entry: Passage) -> list[str]:
    """Those that a paragraph of the glossary or a row of the notation explains."""
    if entry.element.name == "tr":
        return [text_of(math) for math in entry.element.find(True).find_all(class_="math")]
    return parts(text_of(entry.element.strong).rstrip(".")) if entry.element.strong else []


def pointed_to(entry: Passage, names: list[str], book: list[Passage]) -> Passage | None:
    """Where the entry's link leads. In a section, that is the passage that brings in the term."""
    link = entry.element.find("a", class_="internal")
    page, _, anchor = link["href"].partition("#") if link else ("", "", "")
    page = normpath(join(dirname(entry.page), page))
    there = [passage for passage in book if passage.page == page]
    target = there and there[0].element.find_parent("article").find(id=anchor)
    if not target:
        return None
    first = target.parent if target.name == "span" else target
    rest = list(
        dropwhile(lambda p: all(e is not first for e in [p.element, *p.element.parents]), there)
    )
    if first.name != "section":
        return next(iter(rest), None)
    words = [re.escape(name.strip(FORMULA).partition("(")[0].strip()) for name in names]
    term = re.compile(rf"(?<!\w)({'|'.join(words)})s?\b", 0 if FORMULA in names[0] else re.I)
    using = [p for p in rest if p.kind != "code" and term.search(p.text)]
    naming = [p for p in using if any(term.fullmatch(n) and p.names[n] >= BOLD for n in p.names)]
    return next(
        iter(naming or [p for p in using if not p.element.find_parent(class_="goals")]), None
    )


def name_all(book: list[Passage]) -> None:
    for passage in book:
        passage.names = dict(own_names(passage))
    for entry in book:
        if entry.page.endswith(("/glossary.html", "/notation.html")) and (names := terms(entry)):
            entry.names = dict.fromkeys(names, POINTER)
            if place := pointed_to(entry, names, book):
                place.names |= dict.fromkeys(names, POINTED)
