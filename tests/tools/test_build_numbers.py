"""A page that states its own number."""

import nbformat


def test_a_stated_number_holds_on_the_site_and_in_the_notebook_and_may_not_go_back(book):
    book.edit("chapters/first.md", "---\n", "---\nsection_number: 10\n")
    book.edit("chapters/second.md", "---\n", "---\nsection_number: 3\n")
    assert "must be a whole number above 10, not 3" in book.build()
    assert book.texts("first", ".bd-sidenav a")[1:3] == [
        "14.10 The first page",
        "14.11 The second page",
    ]
    assert book.texts("index", "article p a")[:2] == ["Section 14.11", "Section 14.11.1"]
    notebook = nbformat.read(book.html / book.notebook("first"), as_version=4)
    assert any("# 14.10 The first page" in cell.source for cell in notebook.cells)
