"""The `cell-figure` directive: the images of the code cell above, as one numbered figure."""

import re
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from boltzmann.palette import GRID, INK, MUTED, PAPER
from booktools.kernel import PageError, is_executed

DARK = {INK: "#dde2e8", MUTED: "#a3abb6", GRID: "#5a6472", PAPER: "#121212"}


class CellFigure(SphinxDirective):
    """A figure with a caption and, until `gather_panels` has run, no image."""

    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {"alt": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        alts = [" ".join(alt.split()) for alt in self.options.get("alt", "").split("|")]
        content = self.parse_content_to_nodes()
        if not all(alts) or [type(node) for node in content] != [nodes.paragraph]:
            raise PageError(
                f"{self.get_location()}: cell-figure needs an :alt: text for each image,"
                " with | between them, and a caption of one paragraph"
            )
        caption = nodes.caption("", "", *content[0].children)
        figure = nodes.figure("", caption, classes=["cell-figure"], alts=alts)
        self.set_source_info(figure)
        self.options["name"] = self.arguments[0]
        self.add_name(figure)
        return [figure]


def is_cell(node: nodes.Node | None) -> bool:
    return isinstance(node, nodes.container) and node.get("nb_element") == "cell_code"


def take_images(cell: nodes.Element) -> list[nodes.image]:
    """Remove from a cell the outputs that would be shown as images, and return those images."""
    images = []
    for output in list(cell.findall(nodes.container)):
        if output.get("nb_element") == "mime_bundle":
            forms = {form["mime_type"]: form for form in output.children}
            kinds = [kind for kind in forms if kind.startswith("image/")]
            if kinds and "text/html" not in forms:
                images.append(forms["image/svg+xml" if "image/svg+xml" in forms else kinds[0]][0])
                outputs = output.parent
                outputs.remove(output)
                if not outputs.children:
                    outputs.parent.remove(outputs)
    return images


def themed(app: Sphinx, image: nodes.image, alt: str) -> list[nodes.image]:
    """An SVG image and its twin for the dark theme; any other image alone."""
    light = Path(app.env.relfn2path(image["uri"])[1])
    if light.suffix != ".svg":
        return [nodes.image(uri=image["uri"], alt=alt, classes=["dark-light"])]
    svg = light.read_text(encoding="utf-8")
    dark = re.sub("|".join(DARK), lambda colour: DARK[colour[0]], svg)
    light.with_suffix(".dark.svg").write_text(dark, encoding="utf-8")
    dark_uri = image["uri"].removesuffix(".svg") + ".dark.svg"
    # Lazily, so that the hidden twin is never fetched; with a size, so that it moves nothing.
    lazy = {}
    if points := re.search(r'<svg [^>]*width="([\d.]+)pt" height="([\d.]+)pt"', svg):
        width, height = (f"{float(length) * 4 / 3:.1f}px" for length in points.groups())
        lazy = {"loading": "lazy", "width": width, "height": height}
    return [
        nodes.image(uri=image["uri"], alt=alt, classes=["only-light", "no-scaled-link"], **lazy),
        nodes.image(uri=dark_uri, alt=alt, classes=["only-dark", "no-scaled-link"], **lazy),
    ]


def gather_panels(app: Sphinx, doctree: nodes.document) -> None:
    """Move each cell's images into the figure that follows it."""
    page = Path(app.env.doc2path(app.env.docname))
    if not is_executed(app, page):
        return
    for figure in list(doctree.findall(nodes.figure)):
        if "alts" not in figure:
            continue
        cell = figure.previous_sibling()
        images = take_images(cell) if is_cell(cell) else []
        if len(images) != len(figure["alts"]):
            raise PageError(
                f"{page}: {figure['names'][0]} has {len(figure['alts'])} alt text(s),"
                f" but {len(images)} image(s) come from a code cell directly above it"
            )
        panels = nodes.container(classes=["panels", f"panels-{len(images)}"])
        for image, alt in zip(images, figure["alts"], strict=True):
            panels += themed(app, image, alt)
        figure.insert(0, panels)
    for cell in list(doctree.findall(is_cell)):
        if take_images(cell):
            raise PageError(
                f"{page}: this cell draws an image, but no cell-figure follows it.\n\n"
                + cell.astext()
            )


def free_sizes(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Docutils fixes both lengths in a style. As attributes they let an image shrink in shape."""
    style = r'(<img [^>]*loading="lazy"[^>]*)style="width: ([\d.]+)px; height: ([\d.]+)px;"'
    context["body"] = re.sub(style, r'\1width="\2" height="\3"', context.get("body", ""))


def setup(app: Sphinx) -> None:
    app.add_directive("cell-figure", CellFigure)
    # Before Sphinx collects the page's images.
    app.connect("doctree-read", gather_panels, priority=400)
    app.connect("html-page-context", free_sizes)
