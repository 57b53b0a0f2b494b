"""The book as a PDF."""

import re
import unicodedata

from pypdf import PdfReader

from books import ROOT, STRICT, Book
from booktools import contents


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
    assert f"Drill2:Halving{task}" in pages[page_of("Contents") - 1]
    assert "captionmarker" in pages[page_of("outputmarker") - 1]


def bookmarks(pdf, outline, depth=0):
    for entry in outline:
        if isinstance(entry, list):
            yield from bookmarks(pdf, entry, depth + 1)
        else:
            yield "  " * depth + entry.title, pdf.get_destination_page_number(entry) + 1


PARTS = """\
format: jb-book
root: chapters/index
parts:
  - caption: Early <days>
    chapters:
      - file: chapters/first
        sections:
          - file: more/first
  - caption: Later
    chapters:
      - file: chapters/references
"""


def test_parts_and_nested_pages_are_printed_listed_and_bookmarked_or_the_pdf_is_refused(
    browser, book, tmp_path
):
    (book.root / "more").mkdir()
    (book.root / "more" / "first.md").write_text("(sec-more)=\n# More on $k$\n\nNestedmarker.\n")
    (book.root / "_toc.yml").write_text(PARTS)
    book.edit("_config.yml", "the Boltzmann Machines contributors", "Ada <i> Byron")
    book.build(*STRICT)
    pages, pdf = printed(book, tmp_path), PdfReader(tmp_path / "book.pdf")
    marks = dict(bookmarks(pdf, pdf.outline))
    assert list(marks) == [
        "A sample book",
        "Early <days>",
        "  14.1 The first page",
        "    A plain heading",
        "    14.1.1 A numbered heading",
        "    14.1.2 More on k",
        "Later",
        "  References",
    ]
    nested = marks["    14.1.2 More on k"]
    assert "Nestedmarker" in pages[nested - 1] and "LATER" in pages[marks["Later"] - 1]
    assert re.search(rf"Early<days>14.1Thefirstpage.*14.1.2Moreon\D*{nested}Later", pages[1])
    assert "AdaptedbyAda<i>Byronfrom" in pages[0] and pdf.metadata.title == "Boltzmann Machines"
    assert b"/Info" in (tmp_path / "book.pdf").read_bytes().split(b"%%EOF")[-2]  # The last trailer.

    def refusal():
        return book.python("-m", "booktools.pdf", book.site, "refused.pdf", fails=True)

    for image in book.html.glob("_images/*"):
        image.unlink()
    assert "it would lack: file:" in refusal()
    book.edit("_toc.yml", "        sections:\n          - file: more/first\n", "")
    assert "differs from _toc.yml at first.html" in refusal()
    assert not (book.root / "refused.pdf").exists()


def test_the_student_editions_pdf_has_hints_and_no_solution(browser, practice, tmp_path):
    text = "".join(printed(practice.student_edition(), tmp_path))
    assert "Addittoitself" in text
    assert "marker" not in text and "Solution" not in text


def test_the_books_pdf_has_every_section_and_no_raw_tex(browser, site, tmp_path):
    book = Book(ROOT)
    text = "".join(printed(book, tmp_path))
    for page in contents.pages(ROOT):
        title = book.texts(page.name, "article h1")[0]
        assert text.count(title.replace(" ", "")) >= 2
    assert not re.search(r"\\\(|\\\[|pageundefined|Showcode", text)
