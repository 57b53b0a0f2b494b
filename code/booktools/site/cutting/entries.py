"""Directives for text that goes when the section that it is about is dropped."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from booktools import labels
from booktools.site.cutting.dropped import cut

# An item of a list, a row of a table, or a paragraph that opens in bold.
ENTRY = re.compile(r"^(?=- |\|)|(?<=\n\n)(?=\*\*)", re.MULTILINE)


class nothing_left(nodes.Element):
    """Where a list would have stood. A heading that has only this under it goes too."""


class Entries(SphinxDirective):
    """Each entry stays unless its first reference leads to a dropped page."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        gone, text, left = cut(self.env.app).gone, "", 0
        for entry in ENTRY.split("\n".join(self.content) + "\n"):
            first = [reference.target for reference in labels.scan(entry).references[:1]]
            if gone.keys().isdisjoint(map(str.lower, first)):
                text, left = text + entry, left + len(first)
        if not left:
            return [nothing_left()]
        return self.parse_text_to_nodes(text, offset=self.content_offset)


class IfKept(SphinxDirective):
    """The content, if the book has any of the labels that are given as arguments."""

    has_content = True
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        if cut(self.env.app).gone.keys() >= set(self.arguments[0].lower().split()):
            return [nothing_left()]
        return self.parse_content_to_nodes()


def remove_empty_sections(app: Sphinx, doctree: nodes.document) -> None:
    for marker in list(doctree.findall(nothing_left)):
        section = marker.parent
        section.remove(marker)
        subheading = all(isinstance(node, nodes.section) for node in (section, section.parent))
        if subheading and len(section) == 1:
            section.parent.remove(section)


def setup(app: Sphinx) -> None:
    app.add_directive("entries", Entries)
    app.add_directive("if-kept", IfKept)
    # Before Sphinx collects the page's headings.
    app.connect("doctree-read", remove_empty_sections, priority=400)
