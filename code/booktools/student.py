"""Build the student edition, which has only the solutions that `_config.yml` releases."""

import argparse
import shutil
import sys
from pathlib import Path

from booktools.builds import book_here, built


def main() -> int:
    argparse.ArgumentParser(prog="python -m booktools.student", description=__doc__).parse_args()
    book = book_here()
    folder, draft = book / "_build" / "student", book / "_build" / "student-draft"
    # Sphinx never removes an image, so a solution that was once released would leave its figures.
    if draft.exists():
        shutil.rmtree(draft)
    cache = str(book / "_build")
    try:
        if not built(book, draft / "html", quiet=False, student_edition=True, cache_parent=cache):
            print(f"The build failed, so {folder} is as it was.", file=sys.stderr)
            return 1
        move_in(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    print(f"The student edition is in {folder / 'html'}")
    for pdf in folder.glob("*.pdf"):
        print(f"{pdf} is from an earlier build: `make student-pdf` renews it.")
    return 0


def move_in(draft: Path, folder: Path) -> None:
    """Put each part of the draft in the place of its namesake, and leave the rest of `folder`."""
    folder.mkdir(exist_ok=True)
    for new in list(draft.iterdir()):
        place, old = folder / new.name, draft / f"{new.name}.old"
        try:
            if place.exists():
                place.rename(old)
            new.rename(place)
        finally:
            if old.exists() and not place.exists():
                old.rename(place)


if __name__ == "__main__":
    sys.exit(main())
