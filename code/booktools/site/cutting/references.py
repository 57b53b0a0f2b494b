"""A reference to what was dropped says in words what it led to, and links to the full book.

It has no number, since the same number may stand for something else in this book.
"""

import re
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join

from booktools.labels import Target
from booktools.site.addresses import site_address, split
from booktools.site.cutting.dropped import Cut, cut

# After these an equation's number is a noun, as in "by (3)".
BEFORE_A_NOUN = re.compile(
    r"[(:;]\s*$|\b(about|after|and|apply|as|at|before|between|but|by|enters|for|from|gives|in"
    r"|insert|into|is|like|of|on|or|put|recall|returns|see|since|so|than|that|then|to|under|use"
    r"|using|with)\s+$",
    re.IGNORECASE,
)
SENTENCE_BEGINS = re.compile(r"(^|(?<!e\.g|i\.e|.cf)[.?!]\s)\s*$")


def destination(book: Cut, node: pending_xref, here: str) -> tuple[str, str, Target] | None:
    """The dropped page that a reference leads to, the anchor there, and what stands at it."""
    label = node["reftarget"]
    if node["reftype"] == "doc" or node["refdomain"] == "doc":
        page = docname_join(here, label) if node["reftype"] == "doc" else label
        if page not in book.dropped:
            return None
        source = book.dropped[page]
        target = source.targets.get(source.label) or Target("page", source.title, source.title)
        return page, node.get("reftargetid") or "", target
    if node["refdomain"] not in ("std", "math", "prf", "", None) or label.lower() not in book.gone:
        return None
    page = book.gone[label.lower()]
    target = book.dropped[page].targets[label.lower()]
    return page, nodes.make_id(f"equation-{label}" if target.kind == "equation" else label), target


def noun(target: Target) -> str:
    if target.title:
        return f"the full book\N{RIGHT SINGLE QUOTATION MARK}s {target.kind} “{target.title}”"
    article = "an" if target.kind[0] in "aeiou" else "a"
    return f"{article} {target.kind} in {noun(Target('section', target.section, ''))}"


def typeset(words: str) -> list[nodes.Node]:
    """A title may hold mathematics. Any other markup in it is left off."""
    pieces = enumerate(words.split("$"))
    return [nodes.math(p, p) if n % 2 else nodes.Text(re.sub("[*`]", "", p)) for n, p in pieces]


def text_before(node: nodes.Element) -> str:
    """From the start of its paragraph."""
    text = "".join(part.astext() for part in node.parent.children[: node.parent.index(node)])
    return text_before(node.parent) + text if isinstance(node.parent, nodes.Inline) else text


def is_aside(node: nodes.Element) -> bool:
    """Whether an equation's number only follows its name, as in "the free energy (3)"."""
    before, after = text_before(node), node.next_node(nodes.Text, descend=False, siblings=True)
    if before.rstrip().endswith(","):  # "A sweep, (3), is" but not "If so, (3) holds".
        return after is None or not after.astext()[:1].isspace()
    return not BEFORE_A_NOUN.search(before)


def trim_before(node: nodes.Element, pattern: str, replacement: str = "") -> None:
    if isinstance(text := node.previous_sibling(), nodes.Text):
        place = node.parent.index(node) - 1
        node.parent[place] = nodes.Text(re.sub(pattern, replacement, text.astext()))


def wording(node: pending_xref, target: Target) -> tuple[str, list[nodes.Node], str]:
    """The words to link in place of `node`, with the text that goes before and after them."""
    if node.get("refexplicit") and not re.search(r"%s|\{(number|name)\}", node.astext()):
        own = node[0].children if isinstance(node[0], nodes.Element) else node.children
        return "", list(own), " (in the full book)"
    named = re.search(rf"(?i)\b{target.kind}\s+$", text_before(node))  # As in "by equation (3)".
    trim_before(node, rf"(?i)\b{target.kind}\s+$")
    words = noun(target)
    if SENTENCE_BEGINS.search(text_before(node)):
        words = words[0].upper() + words[1:]
    elif target.kind == "equation" and not named and is_aside(node):
        trim_before(node, r",\s+$", " ")
        return "(see ", typeset(noun(Target("section", target.section, ""))), ")"
    return "", typeset(words), ""


def full_book_link(config: Config, path: str, words: list[nodes.Node]) -> list[nodes.Node]:
    """The words, as a link to a place in the full book if its address is known."""
    if not config.full_book_url:
        return words
    return [nodes.reference("", "", *words, refuri=f"{config.full_book_url}/{path}")]


class DroppedReferences(SphinxPostTransform):
    default_priority = 5  # Before MyST and Sphinx look for the targets.

    def run(self, **kwargs: Any) -> None:
        for node in list(self.document.findall(pending_xref)):
            here = node.get("refdoc", self.env.docname)
            if found := destination(cut(self.app), node, here):
                page, anchor, target = found
                before, words, after = wording(node, target)
                path = quote(f"{page}.html") + (anchor and f"#{quote(anchor)}")
                link = full_book_link(self.config, path, words)
                new = nodes.inline("", before, *link, nodes.Text(after), classes=["dropped"])
                node.parent.replace(node, new)


def check_address(app: Sphinx, config: Config) -> None:
    if config.full_book_url:
        config.full_book_url = "".join(split(site_address(config.full_book_url), "full_book_url"))


def setup(app: Sphinx) -> None:
    app.add_config_value("full_book_url", "", "env")
    app.connect("config-inited", check_address)
    app.add_post_transform(DroppedReferences)
