"""Bring notebooks/ up to date with the pages, without touching one that somebody has changed."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from booktools.builds import UNEXECUTED, book_here, built
from booktools.notebooks.export import STAMP, stamp_of


def generate(book: Path) -> dict[str, str]:
    """The text of each notebook by its file name, from a build of the site that runs no code."""
    with tempfile.TemporaryDirectory() as folder:
        html = Path(folder) / "html"
        if not built(book, html, nb_execution_mode="off", **UNEXECUTED):
            sys.exit("The pages have faults, so no notebook was written.")
        return {path.name: path.read_text("utf-8") for path in html.glob("notebooks/*.ipynb")}


def intact_stamp(name: str, content: str | bytes) -> str | None:
    """A notebook's stamp, or None if the notebook is no longer as it was generated."""
    try:
        notebook = json.loads(content)
        stamp = stamp_of(notebook, name)
        return stamp if stamp == notebook["metadata"][STAMP] else None
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def replace(path: Path, text: str) -> None:
    """In one step: half a file would look like somebody's work, and never be replaced."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(text.encode())
    draft.replace(path)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m booktools.notebooks", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail unless current")
    check = parser.parse_args().check
    book = book_here()

    fresh = generate(book)
    ours = {
        path.name: stamp
        for path in book.glob("notebooks/*.ipynb")
        if (stamp := intact_stamp(path.name, path.read_bytes()))
    }
    current = True
    for name in sorted(fresh.keys() | ours.keys()):
        path = book / "notebooks" / name
        if name in ours and ours[name] == intact_stamp(name, fresh.get(name, "")):
            continue
        if name not in ours and path.exists():
            current = False
            print(f"kept notebooks/{name}, which has been changed: rename it to get a new one")
        elif check:
            current = False
            print(f"notebooks/{name} is out of date: run `make notebooks`")
        elif name in fresh:
            replace(path, fresh[name])
            print(f"wrote notebooks/{name}")
        else:
            path.unlink()
            print(f"removed notebooks/{name}, whose page is gone")
    return 0 if current else 1


if __name__ == "__main__":
    sys.exit(main())
