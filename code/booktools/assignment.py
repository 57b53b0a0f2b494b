"""Put exercises into an nbgrader course, as the source notebooks of one assignment."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.errors import SphinxError

from booktools.builds import UNEXECUTED, book_here, built
from booktools.exercises.edition import selected


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m booktools.assignment", description=__doc__)
    parser.add_argument("folder", type=Path, help="such as ~/course/source/week1; new or empty")
    parser.add_argument("names", nargs="+", help="such as counting free-energy, or project for all")
    options, book = parser.parse_args(), book_here()
    folder = options.folder.expanduser()
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        parser.error(f"{folder} is in use, and may hold your changes: remove it or name another")
    try:
        names = [exercise.name for exercise in selected(book, options.names)]
    except SphinxError as error:
        parser.error(str(error))
    with tempfile.TemporaryDirectory() as scratch:
        html = Path(scratch) / "html"
        if not built(book, html, nb_execution_mode="off", graded_exercises=names, **UNEXECUTED):
            sys.exit("The pages have faults, so no notebook was written.")
        shutil.copytree(html / "graded", folder, dirs_exist_ok=True)
    for path in sorted(folder.iterdir()):
        print(f"wrote {path}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
