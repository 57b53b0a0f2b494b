"""A book cut to a course: what `_toc.yml` drops is not built, and the rest follows."""

from sphinx.application import Sphinx


def setup(app: Sphinx) -> None:
    for module in "dropped", "references", "entries", "front", "leftovers":
        app.setup_extension(f"{__name__}.{module}")
