"""Print a built site as one PDF, with its hints and solutions gathered at the end."""

import argparse
import io
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader

from boltzmann._core.storage import replacing
from booktools.browser import NO_BROWSER, find_browser
from booktools.builds import book_here
from booktools.pdf.binding import BindingError, bind
from booktools.pdf.navigation import with_bookmarks

TYPESET = """async () => {
  await MathJax.startup.promise;
  await document.fonts.ready;
  for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
}"""
MISSING = """() => [
  ...[...document.images].filter((image) => !image.naturalWidth).map((image) => image.src),
  ...[...document.querySelectorAll("mjx-merror")].map((error) => error.title),
  ...[...document.querySelectorAll("a.paged")]
    .filter((link) => !document.getElementById(decodeURIComponent(link.hash.slice(1))))
    .map((link) => link.textContent),
]"""
NUMBER = """pages => document.querySelectorAll("a.paged").forEach((link) => {
  link.querySelector(".page").textContent = pages[link.hash.slice(1)];
})"""


def print_with_page_numbers(page: Page) -> PdfReader:
    """Print twice: CSS cannot tell on which page a link ends, but the first PDF can."""
    draft = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    pages = {
        name.lstrip("/"): (draft.get_destination_page_number(place) or 0) + 1
        for name, place in draft.named_destinations.items()
    }
    page.evaluate(NUMBER, pages)
    final = page.pdf(prefer_css_page_size=True, print_background=True, tagged=True)
    return PdfReader(io.BytesIO(final))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m booktools.pdf", description=__doc__)
    parser.add_argument("site", type=Path, help="_build/html, or _build/student/html")
    parser.add_argument("pdf", type=Path, help="the file to write")
    options, book = parser.parse_args(), book_here()
    if not (options.site / "searchindex.js").is_file():
        parser.error(f"there is no site in {options.site}: build it first")
    if options.pdf.suffix != ".pdf":
        parser.error(f"the name of the file to write must end in .pdf, unlike {options.pdf}")
    if not (executable := find_browser()):
        sys.exit(NO_BROWSER)
    try:
        html, headings = bind(book, options.site.resolve())
    except BindingError as error:
        sys.exit(f"No PDF was written, because {error}.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        document = Path(folder) / "book.html"
        document.write_text(html, encoding="utf-8")
        unhinted = ["--font-render-hinting=none"]  # Or letters are spaced for a screen's pixels.
        page = playwright.chromium.launch(executable_path=executable, args=unhinted).new_page()
        page.emulate_media(media="print")
        page.goto(document.as_uri(), timeout=0)
        page.evaluate(TYPESET)
        if missing := page.evaluate(MISSING):
            sys.exit(f"No PDF was written, because it would lack: {', '.join(missing)}")
        pdf = with_bookmarks(print_with_page_numbers(page), headings)
    with replacing(options.pdf) as file:
        pdf.write(file)
    print(f"wrote {options.pdf}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
