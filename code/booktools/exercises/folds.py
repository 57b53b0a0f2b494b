"""The directives that stand in an exercise's text: folds for hints and solutions, and stubs."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from booktools.exercises.edition import edition


class fold(nodes.Admonition, nodes.Element):
    """A title and a body, closed at first."""


class fold_end(nodes.Element):
    """Where the fold before it ends."""


class plate(nodes.figure):
    """A figure in a solution. Sphinx gives it no number, so every edition counts alike."""


class work(nodes.container):
    """Where the student answers. The site shows the stub; a notebook has cells here."""


class FoldStart(SphinxDirective):
    """Arguments: hint, solution or withheld; the exercise's name; the part's number."""

    required_arguments = 3

    def run(self) -> list[nodes.Node]:
        kind, name, part = self.arguments
        if kind == "hint":
            return [fold("", nodes.title(text="Hint"), classes=["dropdown", kind])]
        marks = {"ids": [f"solution-{name}-{part}"], "classes": [kind], "solution": True}
        if kind == "solution":
            return [fold("", nodes.title(text="Solution"), **marks)]
        return [nodes.paragraph(text="This solution has not been released.", **marks)]


class FoldEnd(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [fold_end()]


class Work(SphinxDirective):
    """Arguments: the exercise's name and the part's number."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        name, number = self.arguments[0], int(self.arguments[1])
        stub = edition(self.env.app).named(name).parts[number - 1].stub
        shown = [nodes.literal_block(stub, stub, language="python")] if stub else []
        return [work("", *shown, classes=["stub"], exercise=name, part=number)]


def mark_parts(app: Sphinx, doctree: nodes.document) -> None:
    """Give each part's section an anchor that outlasts a change in its title or marks."""
    for place in doctree.findall(work):
        section, number = place.parent, place["part"]
        section["classes"].append("part")
        section["ids"].insert(0, f"part-{place['exercise']}-{number}")
        if place.children:
            section["checked"] = f"{place['exercise']}-{number}"


def open_section(writer: Any, node: nodes.section) -> None:
    type(writer).visit_section(writer, node)
    if "checked" in node:
        tag = f'<section data-part="{writer.attval(node["checked"])}"'
        writer.body[-1] = writer.body[-1].replace("<section", tag, 1)


def fill_folds(app: Sphinx, doctree: nodes.document) -> None:
    for start in list(doctree.findall(fold)):
        siblings = start.parent.children
        after = siblings.index(start) + 1
        while not isinstance(node := siblings.pop(after), fold_end):
            start += node
        if start.get("solution"):
            for figure in list(start.findall(nodes.figure)):
                figure.replace_self(plate("", *figure.children))


def open_fold(writer: Any, node: fold) -> None:
    """The browser's own <details> needs no script, and takes the mouse and the keyboard."""
    writer.body.append(f'<details class="fold {node["classes"][-1]}"')
    writer.body += [f' id="{name}"' for name in node["ids"]]
    writer.body.append(f"><summary>{writer.encode(node[0].astext())}</summary>\n")
    for child in node.children[1:]:
        child.walkabout(writer)
    writer.body.append("</details>\n")
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_node(fold, html=(open_fold, None))
    app.add_node(nodes.section, override=True, html=(open_section, None))
    app.add_js_file("open-folds.js", loading_method="defer", priority=900)
    app.add_directive("fold-start", FoldStart)
    app.add_directive("fold-end", FoldEnd)
    app.add_directive("exercise-work", Work)
    # After the figures have their images, and before Sphinx lists the page's headings.
    app.connect("doctree-read", mark_parts, priority=450)
    app.connect("doctree-read", fill_folds, priority=450)
