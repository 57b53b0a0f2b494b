"""Join the pages of a built site into one HTML document, in the order of the contents."""

from html import escape
from itertools import zip_longest
from pathlib import Path
from typing import Any

import yaml

from booktools import contents
from booktools.pdf import navigation
from booktools.pdf.answers import GATHERED, gather
from booktools.pdf.articles import article_of, local_file, parse

HEAD = """\
<!doctype html>
<html lang="en" data-theme="light"><head><meta charset="utf-8"><title>{title}</title>{styles}
<script>
MathJax = {{chtml: {{matchFontHeight: false}}, options: {{processHtmlClass: "math"}},
  loader: {{load: ["input/tex-full", "output/chtml"]}}}};
</script>
<script defer src="{static}/mathjax/startup.js"></script>
<script defer src="{static}/fit.js"></script></head>
<body><header><p class="title">{title}</p><p>{credit}</p><p class="note">On the website and in
the notebooks the demos move, and the code that draws the figures can be unfolded. Here each demo
stands still at the settings given above it. {licence}</p></header>"""


class BindingError(Exception):
    """The PDF would lack something."""


def read_site(paths: list[Path]) -> list[Any]:
    """The pages, provided that the site has just these and in this order."""
    pages = []
    for path, following in zip_longest(paths, paths[1:]):
        page = parse(path.read_text(encoding="utf-8") if path.is_file() else "")
        link = page.select_one("link[rel=next]")
        if not page.article or (link and local_file(path, link["href"])) != following:
            raise BindingError(f"the site differs from _toc.yml at {path.name}: build it again")
        if not page.article.h1:
            raise BindingError(f"{path.name} has no title")
        pages.append(page)
    return pages


def head(book: Path, site: Path, front_page: Any) -> str:
    config = yaml.safe_load((book / "_config.yml").read_bytes())
    sheets = [site / "_static" / "pygments.css", *site.glob("_static/demos.css")]
    sheets.append(Path(__file__).with_name("print.css"))
    return HEAD.format(
        title=escape(str(config["title"])),
        credit=escape(front_page.select_one(".extra_footer .credit").text),
        licence=escape(parse(config["html"]["extra_footer"]).text),
        static=(site / "_static").as_uri(),
        styles="".join(f'<link rel="stylesheet" href="{sheet.as_uri()}">' for sheet in sheets),
    )


def bind(book: Path, site: Path) -> tuple[str, list[navigation.Heading]]:
    """The document, and its headings."""
    pages = contents.pages(book)
    paths = [(site / f"{page.name}.html").resolve() for page in pages]
    prefixes = {path: f"page{count}--" for count, path in enumerate(paths)}
    built = read_site(paths)
    articles = [article_of(html, path, prefixes) for html, path in zip(built, paths, strict=True)]
    answers = list(filter(None, [gather(articles, kind) for kind in GATHERED]))
    headings, part = [], ""
    for page, article in zip(pages, articles, strict=True):
        if page.part and page.part != part:
            headings.append(navigation.begin_part(article, page.part))
        part, depth = page.part, max(len(page.above) - 1, 0)
        headings += navigation.headings_of(article, bool(part) + depth, nested=depth > 0)
    for article in answers:
        headings += navigation.headings_of(article, 0)
    text = [head(book, site, built[0]), navigation.contents(headings), *articles, *answers]
    return "".join([*map(str, text), "</body></html>"]), headings
