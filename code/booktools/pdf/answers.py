"""Move the exercises' hints and solutions to the end, and leave pointers behind."""

from typing import Any

from booktools.pdf.articles import parse
from booktools.pdf.navigation import pointer

GATHERED = {"hint": "Hints", "solution": "Solutions"}


def gather(articles: list[Any], kind: str) -> Any:
    """The hints, or the solutions, as an article of their own, or None if there are none."""
    chapter = parse(f'<article id="{kind}s"><h1>{GATHERED[kind]}</h1></article>').article
    for article in articles:
        if not (folds := article.select(f".part details.fold.{kind}")):
            continue
        title = f"<h2>{article.h1.decode_contents()}</h2>"
        section = parse(f'<section id="{kind}s-{article["id"]}">{title}</section>').section
        chapter.append(section)
        for fold in folds:
            part = fold.find_parent(class_="part")
            name = f"{kind}-{part['id']}"
            onward = pointer(name, f"{kind.title()}: page")
            fold.insert_before(parse(f'<p class="pointer">{onward}</p>'))
            title = "".join(map(str, part.h2.contents[:-1]))  # Without the marks.
            back = pointer(part["id"], "set on page")
            section.append(parse(f'<p class="rubric" id="{name}">{title}<em>{back}</em></p>'))
            fold.summary.extract()
            section.append(fold.extract())
            fold.name = "div"  # With its id, to which a link may lead.
    return chapter if chapter.section else None
