"""Remove from the site what an earlier build wrote for pages that have gone or moved."""

from pathlib import Path

from sphinx.application import Sphinx

from booktools.notebooks.export import stamps
from booktools.notebooks.layout import build_places


def is_generated(path: Path, notebooks: Path) -> bool:
    """Not if somebody has worked in it, or saved it under another name."""
    return stamps(path.relative_to(notebooks).as_posix(), path.read_bytes())[1]


def remove_leftovers(app: Sphinx, error: Exception | None) -> None:
    """Only from the folders of pages, images and notebooks: whatever else is in the site stays."""
    if error or app.builder.name != "html":
        return
    site, names = Path(app.outdir), app.env.found_docs
    notebooks, downloads = site / "notebooks", site / "_static" / "notebooks"
    folders = {"chapters", "exercises", *(name.split("/")[0] for name in names if "/" in name)}
    files = {path for folder in folders for path in (site / folder).rglob("*.html")}
    files |= {*site.glob("_images/*"), *notebooks.rglob("*.ipynb"), *downloads.glob("*.ipynb.js")}
    files -= {site / f"{name}.html" for name in names}
    files -= {site / "_images" / name for _, name in app.env.images.values()}
    for place in build_places(app.env).values():
        files -= {notebooks / place, downloads / f"{Path(place).name}.js"}
    for path in files:
        if path.is_file() and (path.suffix != ".ipynb" or is_generated(path, notebooks)):
            path.unlink()
    for folder in sorted({parent for path in files for parent in path.parents[:2]}, reverse=True):
        if not any(folder.iterdir()):
            folder.rmdir()


def setup(app: Sphinx) -> None:
    # Before anything indexes the site.
    app.connect("build-finished", remove_leftovers, priority=100)
