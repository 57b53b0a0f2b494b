"""Write a resolved Sphinx doctree as the plain Markdown that JupyterLab and Colab display."""

import html
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from urllib.parse import quote, urlsplit

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx_proof.nodes import proof_node

from booktools.notebooks import solutions
from booktools.notebooks.layout import build_places

SPECIAL = re.compile(r"[\\`*_\[\]|~#]")
# At the start of a paragraph these would open a list.
LIST_MARKER = re.compile(r"^(\d+(?=[.)] )|(?=[-+] ))")


def fragment(cell: str) -> str:
    """The only kind of link that Colab follows: it names a cell by the id in its metadata."""
    return f"scrollTo={cell}"


def anchor(cell: str) -> str:
    """What JupyterLab needs at the top of that cell, to follow the same link."""
    return f'<a id="{fragment(cell)}"></a>'


def citation_id(key: str) -> str:
    return nodes.make_id(f"cite-{key}")[:64]


def is_part(node: nodes.Node) -> bool:
    """Whether this is a page or a section under a heading. A theorem's body is a section too."""
    return node.parent is None or (isinstance(node, nodes.section) and is_part(node.parent))


def cell_id(node: nodes.Element) -> str:
    """The id of the cell that begins with the top-level block around `node`, or "" if none does.

    A cell begins at each block that holds something that a link can lead to.
    """
    while not is_part(node) and not is_part(node.parent):
        node = node.parent
    for part in node.findall(nodes.Element):
        inline = isinstance(part, nodes.Inline) and not isinstance(part, addnodes.desc_signature)
        if part["ids"] and not inline:
            return nodes.make_id(part["ids"][0])[:64]
    return ""


@cache
def targets(env: BuildEnvironment, docname: str) -> dict[str, nodes.Element]:
    """What links can lead to on a page, by id. A page is slow to load, so this is kept."""
    elements = env.get_doctree(docname).findall(nodes.Element)
    return {name: node for node in elements for name in node["ids"]}


def one_line(tex: str) -> str:
    """Jupyter would take the `>` that starts each line of a quotation to be part of the formula."""
    return " ".join(re.sub(r"(?<!\\)%.*", "", tex).split())


def hang(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))


def quotation(*blocks: str) -> str:
    lines = "\n\n".join(filter(None, blocks)).split("\n")
    return "\n".join(f"> {line}".rstrip() for line in lines)


def dotted(number: Iterable[int]) -> str:
    return ".".join(map(str, number))


class Writer:
    """Converts the nodes of one page, and notes in `cited` the sources that they cite."""

    def __init__(self, env: BuildEnvironment, docname: str) -> None:
        self.env, self.docname = env, docname
        self.cited: set[str] = set()
        # The site's list of references holds every citation, in order.
        self.sources = {
            (source.bibliography_key.docname, source.citation_id): source
            for source in env.domaindata["cite"]["citations"]
        }

    def number(self, node: nodes.Element) -> str:
        """The site's number for an equation, figure, table or theorem, if it has one."""
        for counted in self.env.toc_fignumbers.get(self.docname, {}).values():
            if node["ids"] and node["ids"][0] in counted:
                return dotted(counted[node["ids"][0]])
        return ""

    def heading(self, section: nodes.section, level: int) -> str:
        place = "" if level == 1 else "#" + section["ids"][0]
        number = dotted(self.env.toc_secnumbers.get(self.docname, {}).get(place, ()))
        title = f"{number} {self.inline(section[0])}".strip()
        return f"{'#' * level} {title}"

    def relative(self, file: str) -> str:
        """The address, from this page's notebook, of a file given from the book's root."""
        folder = posixpath.dirname(f"/notebooks/{build_places(self.env)[self.docname]}")
        return quote(posixpath.relpath(f"/{file}", folder))

    def path_to(self, docname: str) -> str:
        return self.relative(f"notebooks/{build_places(self.env)[docname]}")

    def address(self, link: nodes.reference) -> str:
        """Links to pages lead to their notebooks, and citations to the end of this notebook."""
        uri = link.get("refuri") or "#" + link.get("refid", "")
        if not link.get("internal") and "refuri" in link:
            return quote(uri, safe="/:#?&=%+@,;~")
        url = urlsplit(uri)
        page = url.path.removesuffix(".html")
        docname = posixpath.normpath(posixpath.join(posixpath.dirname(self.docname), page))
        if source := self.sources.get((docname, url.fragment)):
            self.cited.add(source.key)
            return "#" + fragment(citation_id(source.key))
        target = targets(self.env, docname if page else self.docname).get(url.fragment)
        if not page:
            return "#" if target is None else "#" + fragment(cell_id(target))
        notebook = self.path_to(docname)
        # In a notebook that it has yet to open, JupyterLab finds a cell but not an anchor.
        return notebook if target is None else f"{notebook}#cell-id={cell_id(target)}"

    def link(self, node: nodes.reference, text: str) -> str:
        return f"[{text}]({self.address(node)})"

    def solution_link(self, solution: nodes.Element) -> str:
        if "withheld" in solution["classes"]:
            return f"*{self.inline(solution)}*"
        site = quote(self.env.config.html_baseurl.rstrip("/"), safe="/:%~")
        return solutions.pointer(site, f"{quote(self.docname)}.html#{quote(solution['ids'][0])}")

    def inline(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                text = html.escape(node.astext().replace("\n", " "), quote=False)
                return SPECIAL.sub(r"\\\g<0>", text).replace("$", "<span>$</span>")
            case nodes.math():
                return f"${one_line(node.astext())}$"
            case nodes.literal():
                return f"`` {node.astext()} ``" if "`" in node.astext() else f"`{node.astext()}`"
            case nodes.raw():
                return node.astext() if node["format"] == "html" else ""
            case nodes.image():
                uri = node["uri"] if urlsplit(node["uri"]).scheme else self.relative(node["uri"])
                return f"![{self.inline(nodes.Text(node.get('alt', '')))}]({uri})"
            case nodes.footnote_reference():
                return f"<sup>{node.astext()}</sup>"
        text = "".join(map(self.inline, node.children))
        match node:
            case nodes.emphasis():
                return f"*{text}*"
            case nodes.strong():
                return f"**{text}**"
            case nodes.reference():
                return self.link(node, text)
        return text

    def blocks(self, children: Iterable[nodes.Node]) -> str:
        return "\n\n".join(filter(None, map(self.block, children)))

    def block(self, node: nodes.Node) -> str:
        match node:
            case nodes.comment() | nodes.target() | nodes.system_message():
                return ""
            case nodes.math_block():
                return self.equation(node)
            case nodes.literal_block():
                fence = "`" * max([2, *map(len, re.findall("`+", node.astext()))]) + "`"
                return f"{fence}{node.get('language', '')}\n{node.astext().rstrip()}\n{fence}"
            case nodes.bullet_list():
                return "\n".join(hang("- ", self.blocks(item.children)) for item in node.children)
            case nodes.enumerated_list():
                items = enumerate(node.children, node.get("start", 1))
                return "\n".join(hang(f"{n}. ", self.blocks(item.children)) for n, item in items)
            case nodes.table():
                return self.table(node)
            case nodes.figure():
                return self.captioned("Figure", node)
            case nodes.block_quote():
                return quotation(self.blocks(node.children))
            case proof_node():
                return self.blocks(node.children[0].children) + "\n\n∎"
            case nodes.Admonition() if not isinstance(node, addnodes.desc):
                return self.aside(node)
            case nodes.footnote():
                return f"<sup>{node[0].astext()}</sup> {self.blocks(node.children[1:])}"
            case nodes.citation():
                return self.blocks(node.children[1:])
            case nodes.transition():
                return "---"
            case addnodes.desc_signature():
                return f"**`{node.astext()}`**"
            case nodes.rubric() | nodes.field_name():
                return f"**{self.inline(node)}**"
            case nodes.TextElement() | nodes.Text() | nodes.image():
                return LIST_MARKER.sub(r"\1\\", self.inline(node).strip())
        return self.blocks(node.children)

    def equation(self, node: nodes.math_block) -> str:
        tex = one_line(node.astext())
        if r"\\" in tex:
            tex = rf"\begin{{split}} {tex} \end{{split}}"
        if number := self.number(node):
            return f"$$ {tex} \\tag{{{number}}} $$"
        return f"$$ {tex} $$"

    def captioned(self, kind: str, node: nodes.Element) -> str:
        """A figure's caption follows its picture, which is most often the output of a cell."""
        parts = []
        for child in node.children:
            text = self.block(child)
            if isinstance(child, nodes.caption | nodes.title):
                text = f"**{kind} {self.number(node)}.** {text}"
            elif isinstance(child, nodes.tgroup) or "panels" in child["classes"]:
                continue
            parts.append(text)
        return "\n\n".join(parts)

    def table(self, node: nodes.table) -> str:
        def line(cells: Iterable[str]) -> str:
            return "| " + " | ".join(cells) + " |"

        rules = {"text-right": "--:", "text-center": ":-:"}
        rows = [row.children for row in node.findall(nodes.row)]
        lines = [line(map(self.inline, row)) for row in rows]
        lines.insert(1, line(rules.get("".join(cell["classes"]), ":--") for cell in rows[0]))
        return "\n\n".join([self.captioned("Table", node), "\n".join(lines)]).strip()

    def aside(self, node: nodes.Element) -> str:
        """A theorem or an admonition as a quotation; a dropdown as a fold."""
        heading, *body = node.children
        if not isinstance(heading, nodes.title):
            heading, body = nodes.title(text=node.tagname.title()), node.children
        if "dropdown" in node["classes"]:
            # Markdown is not read inside <summary>, but maths is.
            summary = "".join(
                self.inline(part) if isinstance(part, nodes.math) else html.escape(part.astext())
                for part in heading.children
            )
            fold = f"<details><summary><b>{summary}</b></summary>"
            return f"{fold}\n\n{self.blocks(body)}\n\n</details>"
        words = [node.get("realtype", "").title(), self.number(node), self.inline(heading).strip()]
        title = " ".join(filter(None, words))
        return quotation(f"**{title}**", self.blocks(body))
