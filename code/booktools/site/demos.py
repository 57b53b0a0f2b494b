"""Give the pages that hold a demo, and no others, the script and styles that draw it."""

import shutil
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

import boltzmann
from booktools import vega
from booktools.inputs import record

SCRIPT, STYLE = "demos.js", "demos.css"
REPLAY = [Path(__file__).with_name(name) for name in ("replay.js", "replay.css")]


@cache
def edition_of_assets(app: Sphinx) -> str:
    """Changes with the demos' kit, the palette, the tools or a library."""
    kit = Path(boltzmann.__file__).parent / "demos" / "kit"
    states = [record.whole(kit), *map(record.contents, REPLAY), app.config.tools_digest]
    return record.digest(" ".join(states).encode())


def write_assets(folder: Path) -> None:
    from boltzmann.demos.kit import markup  # Slow to import, and most builds can do without.

    folder.mkdir(parents=True, exist_ok=True)
    wiring, controls = (path.read_text(encoding="utf-8") for path in REPLAY)
    libraries = vega.script(lite=False) + markup.read("demo.js")
    # Not a module, which a browser would refuse to load from file://.
    script = f'(() => {{"use strict";\n{libraries}\n{wiring}\n}})();\n'
    (folder / SCRIPT).write_text(script, encoding="utf-8")
    (folder / STYLE).write_text(markup.style() + controls, encoding="utf-8")


def link_assets(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    outputs = doctree.findall(nodes.raw) if doctree else []
    if not any('data-demo="' in output.astext() for output in outputs):
        return
    cached = Path(app.config.nb_execution_cache_path) / "demos" / edition_of_assets(app)
    if not (cached / STYLE).is_file():
        shutil.rmtree(cached.parent, ignore_errors=True)
        write_assets(cached)
    # Before the links, which carry the files' checksums.
    shutil.copytree(cached, app.outdir / "_static", dirs_exist_ok=True)
    app.add_js_file(SCRIPT, loading_method="defer")
    app.add_css_file(STYLE, priority=950)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", link_assets)
