"""Stop the build at a broken reference or citation, before any page has run.

Sphinx finds these too, but only at the end. It remains the judge of what is not checked here.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import urlsplit

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import docname_join
from sphinxcontrib.bibtex.citation_target import parse_citation_targets

from booktools import contents, labels
from booktools.kernel import PageError
from booktools.site.cutting.dropped import cut

ROLES = {"numref", "eq", "math:numref", "prf:ref", "ref"}
# Any other link without a file may lead to a heading, or to a name in the package.
OUR_LABEL = re.compile(r"#?(sec|eq|fig|def|thm|prop|ex)-[\w-]+$")


class Proofreader:
    def __init__(self, app: Sphinx) -> None:
        self.app, self.cut = app, cut(app)
        self.pages = self.cut.kept | self.cut.dropped
        included = [
            labels.read(Path(app.env.relfn2path(file, name)[1]))
            for name, source in self.cut.kept.items()
            for directive, file in source.directives
            if directive == "include"
        ]
        self.labels = {name for page in [*self.pages.values(), *included] for name in page.targets}
        self.sources = app.env.domaindata["cite"]["bibdata"].data.entries

    def is_label(self, label: str) -> bool:
        patterns = self.app.config.generated_labels
        return label.lower() in self.labels or any(fnmatch(label, p) for p in patterns)

    def is_link(self, target: str, page: str) -> bool:
        """Only a link to a page's file is judged."""
        if ":" in target or not urlsplit(target).path.endswith(contents.SUFFIXES):
            return True
        return Path(self.app.env.relfn2path(urlsplit(target).path, page)[1]).is_file()

    def fault(self, reference: labels.Reference, page: str) -> str:
        role, target = reference.role, reference.target
        if role == "link" and OUR_LABEL.match(target):
            role, target = "ref", target.lstrip("#")
        if role in ROLES and not self.is_label(target):
            return f"no page has the label '{target}'"
        if role == "doc" and docname_join(page, target) not in self.pages:
            return f"there is no page '{target}'"
        if role == "link" and not self.is_link(target, page):
            return f"there is no file '{target}'"
        if role.partition(":")[0] == "cite":
            keys = [cited.key for cited in parse_citation_targets(target)]
            if unknown := [key for key in keys if key not in self.sources]:
                return f"the bibliography has no entry '{unknown[0]}'"
        return ""

    def faults(self) -> Iterator[str]:
        for page in self.cut.pages:
            source = self.cut.kept[page.name]
            if not page.path.is_file():
                yield f"_toc.yml lists {page.name}, but there is no such file"
            for reference in source.references:
                if fault := self.fault(reference, page.name):
                    yield f"{page.path}:{reference.line}: {fault}"
            conditions = [words.split() for name, words in source.directives if name == "if-kept"]
            for label in (label for some in [source.needs, *conditions] for label in some):
                if not self.is_label(label):
                    yield f"{page.path}: no page has the label '{label}'"
        kept = self.cut.kept.values()
        cites = any(r.role.startswith("cite") for source in kept for r in source.references)
        if cites and not any(name == "bibliography" for s in kept for name, _ in s.directives):
            yield "pages cite sources, so _toc.yml must list the page of references"


def proofread(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    if faults := list(Proofreader(app).faults()):
        advice = "To drop a page, take it out of _toc.yml but keep its file."
        raise PageError("\n".join([*faults, advice]))


def setup(app: Sphinx) -> None:
    # Patterns for labels that no source spells out, because a directive or Sphinx makes them.
    app.add_config_value("generated_labels", [], "")
    app.connect("env-before-read-docs", proofread, priority=100)
