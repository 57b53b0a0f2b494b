"""Bring notebooks/ up to date with the pages, without touching one that somebody has changed."""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from boltzmann._core.storage import replacing
from booktools.builds import UNEXECUTED, book_here, built
from booktools.notebooks.export import stamps


def generate(book: Path) -> dict[str, bytes]:
    """Each notebook by its path inside notebooks/, from a build of the site that runs no code."""
    with tempfile.TemporaryDirectory() as folder:
        html = Path(folder) / "html"
        if not built(book, html, nb_execution_mode="off", **UNEXECUTED):
            sys.exit("The pages have faults, so no notebook was written.")
        return read_all(html / "notebooks")


def read_all(folder: Path) -> dict[str, bytes]:
    paths = [*folder.glob("*.ipynb"), *folder.glob("[!.]*/*.ipynb")]
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def unnumbered(name: str) -> str:
    """What stays of a notebook's path when its page moves in the contents."""
    return re.sub(r"^(.*/)?(\d+[a-z]*-)?", "", name)


def kept(name: str, stamp: str | None, fresh: dict[str, bytes]) -> str:
    """What to say of a notebook that somebody has changed: nothing, if it is no page's."""
    said = f"kept notebooks/{name}, which has your changes"
    if name in fresh:
        if stamp == stamps(name, fresh[name])[0]:
            return said
        return f"{said}; its page has changed too: rename the file to get the new version"
    moved = [other for other in fresh if stamp and unnumbered(other) == unnumbered(name)]
    return f"{said}; its page's notebook is now notebooks/{moved[0]}" if moved else ""


def refresh(folder: Path, fresh: dict[str, bytes], *, write: bool) -> Iterator[str]:
    """Make `folder` hold the `fresh` notebooks, as far as that loses nothing, and say how."""
    present = {name: stamps(name, content) for name, content in read_all(folder).items()}
    for name in sorted(fresh.keys() | present.keys()):
        path = folder / name
        stamp, intact = present.get(name, (None, not path.exists()))
        if not intact:
            # A copy of one's own, beside the book's notebooks, leaves them current.
            if (write or name in fresh) and (said := kept(name, stamp, fresh)):
                yield said
        elif name in fresh and stamp == stamps(name, fresh[name])[0]:
            continue
        elif not write:
            yield f"notebooks/{name} is out of date: run `make notebooks`"
        elif name in fresh:
            with replacing(path) as file:  # Half a file would look like somebody's work.
                file.write(fresh[name])
            yield f"wrote notebooks/{name}"
        else:
            path.unlink()
            if not any(path.parent.iterdir()) and path.parent != folder:
                path.parent.rmdir()
            yield f"removed notebooks/{name}, whose page has moved or gone"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m booktools.notebooks", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail unless current")
    check, book = parser.parse_args().check, book_here()
    report = list(refresh(book / "notebooks", generate(book), write=not check))
    if report or not check:
        print("\n".join(report) or "The notebooks are up to date.")
    return 1 if check and report else 0


if __name__ == "__main__":
    sys.exit(main())
