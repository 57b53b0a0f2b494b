"""Remove from the site what an earlier build wrote for pages that are no longer in it."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder


def remove_leftovers(app: Sphinx, error: Exception | None) -> None:
    """Only from the folders of pages and of their images: what else lies in the site stays."""
    if error or app.builder.name != "html":
        return
    assert isinstance(app.builder, StandaloneHTMLBuilder)
    site, names = Path(app.outdir), app.env.found_docs
    folders = {"chapters", "exercises", *(name.split("/")[0] for name in names if "/" in name)}
    files = [path for folder in folders for path in (site / folder).rglob("*.html")]
    files += site.glob("_images/*")
    current = {site / f"{name}.html" for name in names}
    current |= {site / "_images" / name for _, name in app.env.images.values()}
    for path in set(files) - current:
        path.unlink()


def setup(app: Sphinx) -> None:
    # Before anything indexes the site.
    app.connect("build-finished", remove_leftovers, priority=100)
