"""The site's search, in place of Sphinx's, which knows pages but no place within them.

The index is one script, since from file:// a browser loads scripts and fetches nothing.
`static/search/` has the rest: words, ranking, the page of results, and the marks on arrival.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.search.en import SearchEnglish

from booktools import contents
from booktools.site.search import definitions, passages


def replace_search(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False


def add_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    settings = {"mathjax": app.config.mathjax3_config, "mathjax_path": app.config.mathjax_path}
    yield "search", settings, "search.html"


def write_index(app: Sphinx, error: Exception | None) -> None:
    """From the pages as written, so it holds the numbers that they show and nothing withheld."""
    if error or app.builder.name != "html":
        return
    names = [page.name for page in contents.pages(Path(app.srcdir))]
    found: list[passages.Passage] = []
    for name in filter(app.env.found_docs.__contains__, names):
        address = f"{name}.html"
        found += passages.read(address, (app.outdir / address).read_text(encoding="utf-8"))
    definitions.name_all(found)
    index = {"stopwords": sorted(SearchEnglish.stopwords), "passages": [p.row() for p in found]}
    script = f"const SEARCH_INDEX = {json.dumps(index, separators=(',', ':'))};\n"
    (app.outdir / "searchindex.js").write_text(SearchEnglish.js_stemmer_code + script, "utf-8")


def setup(app: Sphinx) -> None:
    selectors = {"data-passages": passages.PASSAGES, "data-skipped": passages.SKIPPED}
    app.add_js_file("search/arrive.js", priority=950, loading_method="defer", **selectors)
    app.connect("builder-inited", replace_search)
    app.connect("html-collect-pages", add_page)
    app.connect("build-finished", write_index)
