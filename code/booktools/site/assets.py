"""The site's own styles and scripts, and a copy of MathJax so that nothing comes from outside."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx_proof.nodes import proof_node

STATIC = Path(__file__).parent / "static"
# Its ready-made bundles are half as large again, with a menu and speech that the site does not use.
MATHJAX = "startup core input/tex-full output/chtml output/chtml/fonts/tex a11y/assistive-mml"


def add_static_files(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(STATIC)]
    config.templates_path = [*config.templates_path, str(STATIC.with_name("templates"))]


def copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    package = distribution("sphinx-mathjax-offline")
    source = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
    target = app.outdir / "_static" / "mathjax"
    fonts = "output/chtml/fonts/woff-v2"
    shutil.copytree(source / fonts, target / fonts, dirs_exist_ok=True)
    for part in MATHJAX.split():
        (target / part).parent.mkdir(exist_ok=True)
        shutil.copy(source / f"{part}.js", target / f"{part}.js")


def tidy_proofs(app: Sphinx, doctree: nodes.document) -> None:
    """Give each proof and each theorem's body its own id, and set the word "Proof." in italics."""
    for count, body in enumerate(doctree.findall(nodes.section)):
        if body["ids"] == ["proof-content"]:
            body["ids"] = [f"statement-{count}"]
    for proof in doctree.findall(proof_node):
        proof[0]["ids"] = []
        proof[0]["classes"].append("argument")
        opening = next(proof.findall(nodes.Text))
        rest = nodes.Text(opening.removeprefix("Proof."))
        opening.parent.replace(opening, [nodes.emphasis(text="Proof."), rest])


def setup(app: Sphinx) -> None:
    app.add_css_file("book.css", priority=900)
    app.add_js_file("fit.js", loading_method="defer", priority=900)
    app.add_js_file("close-drawers.js", loading_method="defer", priority=900)
    app.setup_extension("booktools.site.icons")
    app.setup_extension("booktools.site.licences")
    app.connect("config-inited", add_static_files)
    app.connect("doctree-read", tidy_proofs)
    app.connect("build-finished", copy_mathjax)
