"""Which pages and labels this build leaves out of the full book."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from boltzmann.checks import sources
from booktools import contents, labels

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cut:
    pages: list[contents.Page]
    kept: dict[str, labels.Source]  # By the page's name.
    dropped: dict[str, labels.Source]
    gone: dict[str, str]  # For each label that no kept page has, the dropped page that has it.


def source_of(book: Path, name: str) -> labels.Source:
    """An exercise's label and its full title come from the name of its file."""
    path = contents.source_of(book, name)
    source = labels.read(path)
    if not contents.is_exercise(name):
        return source
    label = f"ex-{path.stem.partition('-')[2]}".lower()
    title = f"{sources.label(path)}: {source.front_matter.get('title')}"
    targets = source.targets | {label: labels.Target("exercise", title, title)}
    return replace(source, title=title, label=label, targets=targets)


@cache
def cut(app: Sphinx) -> Cut:
    book = Path(app.srcdir)
    pages = contents.pages(book, app.config.external_site_map)
    kept = {page.name: source_of(book, page.name) for page in pages}
    names = contents.unlisted(book, kept)
    dropped = {name: source_of(book, name) for name in names}
    here = {label for source in kept.values() for label in source.targets}
    gone = {label: name for name in names for label in dropped[name].targets if label not in here}
    return Cut(pages, kept, dropped, gone)


def leave_out(app: Sphinx, config: Config) -> None:
    """Put our reading of the contents in place of sphinx-external-toc's, which keeps more."""
    book = Path(app.srcdir)
    config.external_site_map = contents.site_map(book, config.external_toc_path)
    dropped = cut(app).dropped
    files = [contents.source_of(book, name).relative_to(book).as_posix() for name in dropped]
    config.exclude_patterns = [*config.exclude_patterns, *files]
    # When this changes, Sphinx reads every page again. None runs again for that.
    config.contents_read = [[(p.name, p.part, p.above) for p in cut(app).pages], cut(app).gone]
    if dropped:
        logger.info("left out of this book: %s", ", ".join(dropped))


def setup(app: Sphinx) -> None:
    app.add_config_value("contents_read", [], "env")
    app.connect("config-inited", leave_out, priority=901)
