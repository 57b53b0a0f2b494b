"""Join the pages of a built site into one HTML document, with hints and solutions at the end."""

from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml
from bs4 import BeautifulSoup

from booktools.contents import pages

HEAD = """\
<!doctype html>
<html lang="en" data-theme="light"><head><meta charset="utf-8"><title>{title}</title>{styles}
<script>
MathJax = {{chtml: {{matchFontHeight: false}}, options: {{processHtmlClass: "math"}}}};
</script>
<script defer src="{static}/mathjax/tex-chtml-full.js"></script>
<script defer src="{static}/fit-equations.js"></script></head>
<body><header><p class="title">{title}</p><p>by {author}</p><p class="note">On the website and in
the notebooks the demos move, and the code that draws the figures can be unfolded. Here each demo
stands still at the settings given above it. {licence}</p></header>"""
SCREEN_ONLY = (
    ".headerlink, script, form, .only-dark, .toctree-wrapper, p.withheld, details.above-input"
)
GATHERED = {"hint": "Hints", "solution": "Solutions"}


def parse(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")


def article_of(path: Path, names: list[str]) -> Any:
    """A page's text, with the page's name in front of each id so that all are unique."""
    article = parse(path.read_text(encoding="utf-8")).article
    for element in article.select(SCREEN_ONLY):
        element.extract()
    for element in article.select("[id]:not(svg *)"):
        element["id"] = f"{path.stem}--{element['id']}"
    article["id"] = f"{path.stem}--"
    for image in article.select("img[src]"):
        if not urlsplit(image["src"]).scheme:
            image["src"] = (path.parent / unquote(image["src"])).resolve().as_uri()
    for link in article.select("a[href]"):
        url = urlsplit(link["href"])
        page = Path(url.path).stem or path.stem
        if not url.scheme and page in names:
            link["href"] = f"#{page}--{url.fragment}"
        elif not url.scheme:
            link.unwrap()
    for details in article.select("details"):
        details["open"] = ""
    return article


def pointer(target: str, text: str) -> str:
    """A link with room for the number of the page that it leads to."""
    words = f'<span>{text}</span> <span class="page"></span>'
    return f'<a class="paged" href="#{escape(target)}">{words}</a>'


def gather(articles: list[Any], kind: str) -> Any:
    """Move the hints, or the solutions, to a chapter of their own, and leave pointers behind."""
    chapter = parse(f'<article id="{kind}s" class="{kind}s"><h1>{GATHERED[kind]}</h1></article>')
    last = None
    for count, fold in enumerate(f for a in articles for f in a.select(f"details.fold.{kind}")):
        exercise, part = fold.find_parent("article"), fold.find_parent(class_="part")
        if exercise is not last:
            title = exercise.h1.decode_contents()
            chapter.article.append(parse(f"<h2>{title}</h2>"))
        last, name = exercise, f"{kind}-{count}"
        fold.insert_before(
            parse(f'<p class="pointer">{pointer(name, f"{kind.title()}: page")}</p>')
        )
        title = "".join(map(str, part.h2.contents[:-1]))  # Without the marks.
        back = pointer(part["id"], "set on page")
        chapter.article.append(parse(f'<p class="rubric" id="{name}">{title}<em>{back}</em></p>'))
        fold.summary.extract()
        chapter.article.append(fold.extract())
        fold.unwrap()
    return chapter.article if last else None


def contents(articles: list[Any]) -> str:
    lines = []
    for article in articles:
        lines.append(f"<p>{pointer(article['id'], escape(article.h1.text))}</p>")
        for heading in article.select("h2:has(.section-number)"):
            lines.append(
                f'<p class="sub">{pointer(heading.parent["id"], escape(heading.text))}</p>'
            )
    return f"<nav><h1>Contents</h1>{''.join(lines)}</nav>"


def bind(book: Path, site: Path) -> str:
    config = yaml.safe_load((book / "_config.yml").read_bytes())
    files = [site / f"{page.name}.html" for page in pages(book)]
    articles = [article_of(path, [file.stem for file in files]) for path in files]
    articles += filter(None, [gather(articles, kind) for kind in GATHERED])
    sheets = [site / "_static" / "pygments.css", *site.glob("_static/demos.css")]
    sheets.append(Path(__file__).with_name("print.css"))
    head = HEAD.format(
        title=escape(config["title"]),
        author=escape(config["author"]),
        licence=escape(config["html"]["extra_footer"]),
        static=(site / "_static").as_uri(),
        styles="".join(f'<link rel="stylesheet" href="{sheet.as_uri()}">' for sheet in sheets),
    )
    return "".join([head, contents(articles), *map(str, articles), "</body></html>"])
