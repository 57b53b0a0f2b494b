"""What the book says of itself: a map of the pages that it has, and whose it is."""

from html import escape
from itertools import groupby
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxDirective

from booktools import contents, labels
from booktools.site.cutting.dropped import cut
from booktools.site.cutting.references import full_book_link

ORIGINAL, AUTHORS = "Boltzmann Machines", "the Boltzmann Machines contributors"


def map_item(page: contents.Page, source: labels.Source) -> str:
    if source.label.startswith("sec-"):
        name = f"{{numref}}`{source.label}`, **{source.title}**"
    else:
        name = f"**{{doc}}`/{page.name}`**"
    stop = "" if source.title.endswith(("?", "!")) else "."
    description = " ".join(str(source.front_matter.get("description", "")).split())
    return f"{'  ' * (len(page.above) - 1)}- {name}{stop} {description}"


class BookMap(SphinxDirective):
    """The pages by part, each with the `description` in its front matter. Exercises have lists."""

    def run(self) -> list[nodes.Node]:
        book, found = cut(self.env.app), []
        pages = [page for page in book.pages[1:] if not contents.is_exercise(page.name)]
        for page in pages:
            self.env.note_dependency(str(page.path))
        for part, these in groupby(pages, lambda page: page.part):
            items = "\n".join(map_item(page, book.kept[page.name]) for page in these)
            found += [nodes.rubric(text=part)] * bool(part) + self.parse_text_to_nodes(items)
        return found


def credit(config: Config) -> str:
    """The text's licence asks that an adaptation name the original, and say that it is one."""
    if config.author == AUTHORS:
        return f"By {AUTHORS}."
    return f"Adapted by {config.author} from the book “{ORIGINAL}”, by {AUTHORS}."


class EditionNote(SphinxDirective):
    """Whose edition this is, and that it is cut. The original book has no such note."""

    def run(self) -> list[nodes.Node]:
        note = nodes.paragraph(classes=["edition-note"])
        if self.config.author != AUTHORS:
            note += nodes.Text(f"{credit(self.config)} ")
        if cut(self.env.app).dropped:
            link = full_book_link(self.config, "", [nodes.Text("the full book")])
            note += [nodes.Text("This edition leaves out some pages of "), *link, nodes.Text(".")]
        return [note] if note.children else []


def sign(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    signature = f'<span class="credit">{escape(credit(app.config))}</span>'
    context["theme_extra_footer"] = f"{signature} {context.get('theme_extra_footer', '')}"


def setup(app: Sphinx) -> None:
    app.add_directive("book-map", BookMap)
    app.add_directive("edition-note", EditionNote)
    app.connect("html-page-context", sign)
