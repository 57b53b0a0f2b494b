"""The book as a PDF."""

import re
import unicodedata

from pypdf import PdfReader

from books import ROOT, Book


def printed(book, folder):
    """The text of each page, without ligatures or spaces, which extraction only guesses at."""
    book.python("-m", "booktools.pdf", book.site, str(folder / "book.pdf"))
    pages = [page.extract_text() for page in PdfReader(folder / "book.pdf").pages]
    return [re.sub(r"\s", "", unicodedata.normalize("NFKC", text)) for text in pages]


def test_solutions_stand_at_the_end_on_the_page_that_their_pointers_give(
    browser, practice, tmp_path
):
    pages = printed(practice, tmp_path)

    def page_of(words):
        (number,) = (number for number, page in enumerate(pages, 1) if words in page)
        return number

    task, hint, solution = page_of("Canyou?"), page_of("UndoDrill"), page_of("secondmarker")
    assert task < page_of("Nothingfollows") < hint < page_of("prosemarker") <= solution
    assert f"Hint:page{hint}Solution:page{solution}" in pages[task - 1]
    assert f"setonpage{task}" in pages[solution - 1]
    assert f"14.2Practice{task}" in pages[page_of("Contents") - 1]
    assert "captionmarker" in pages[page_of("outputmarker") - 1]


def test_the_student_editions_pdf_has_hints_and_no_solution(browser, practice, tmp_path):
    text = "".join(printed(practice.student_edition(), tmp_path))
    assert "Addittoitself" in text
    assert "marker" not in text and "Solution" not in text


def test_the_books_pdf_has_every_section_and_no_raw_tex(browser, site, tmp_path):
    book = Book(ROOT)
    text = "".join(printed(book, tmp_path))
    for name in book.pages:
        assert text.count(book.texts(name, "article h1")[0].replace(" ", "")) >= 2
    assert not re.search(r"\\\(|\\\[|pageundefined|Showcode", text)
