"""Build the site, running only some exercises and no other page, for a quick look."""

import argparse
import sys

from sphinx.errors import SphinxError

from booktools import contents
from booktools.builds import UNEXECUTED, book_here, built
from booktools.exercises.edition import selected


def main() -> int:
    prog = "python -m booktools.exercises.preview"
    parser = argparse.ArgumentParser(prog=prog, description=__doc__)
    parser.add_argument("names", nargs="+", help="such as free-energy, or warm-up for all those")
    names, book = parser.parse_args().names, book_here()
    try:
        shown = [exercise.page for exercise in selected(book, names)]
    except SphinxError as error:
        parser.error(str(error))
    others = [page.path for page in contents.pages(book) if page.name not in shown]
    unrun = [path.relative_to(book).as_posix() for path in others]
    html = book / "_build" / "preview" / "html"
    sound = built(book, html, nb_execution_excludepatterns=unrun, **UNEXECUTED)
    for page in shown:
        print(html / f"{page}.html")
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
