"""The notation and the glossary."""

import re

from books import ROOT, Book

REAL = Book(ROOT)


def test_the_glossary_is_in_order_and_each_term_is_on_the_page_that_it_links_to(site):
    entries = REAL.page("glossary").select("article p:has(> strong)")
    terms = [re.split(r"[,.(]", entry.strong.text)[0].strip().lower() for entry in entries]
    assert len(terms) > 50 and terms == sorted(terms)
    texts = {name: REAL.texts(name)[0].lower() for name in REAL.pages}
    pages = [entry.a["href"].split(".html")[0] for entry in entries]
    assert [term for term, page in zip(terms, pages, strict=True) if term not in texts[page]] == []


def test_the_summary_lists_every_stored_experiment(site):
    """Not a claim on the page, where an instructor's own file in data/ would stop the build."""
    listed = REAL.texts("summary", "#reproducing-every-table-and-figure td:first-child")
    assert sorted(listed) == sorted(path.stem for path in ROOT.glob("data/*.json"))
