"""A page with the licence of everything by others that the site carries, linked from footers."""

from collections.abc import Iterator
from html import escape
from importlib.metadata import files
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

PAGE, TITLE = "licences", "Third-party licences"
CODE = Path(__file__).parents[2]
# Python packages that put their own scripts, styles or icons on the site.
PACKAGES = (
    "sphinx",
    "sphinx-book-theme",
    "pydata-sphinx-theme",
    "myst-nb",
    "sphinx-copybutton",
    "sphinx-togglebutton",
    "sphinx-design",
    "sphinx-proof",
    "pygments",
    "accessible-pygments",
)


def texts() -> dict[str, str]:
    """Each licence by the name of what it covers.

    The folder `notices` has those of libraries that reach us inside a package but without theirs.
    """
    paths = {path.stem: [path] for path in CODE.glob("booktools/site/notices/*.txt")}
    paths["Vega and D3"] = [CODE / "boltzmann/demos/kit/vega-licences.txt"]
    paths["DejaVu fonts, in the figures"] = _installed("matplotlib", "LICENSE_DEJAVU")
    paths |= {
        name: _installed(name, "*LICENSE") + _installed(name, "LICENSE.rst") for name in PACKAGES
    }
    return {
        name: "\n\n".join(path.read_text(encoding="utf-8") for path in paths[name])
        for name in sorted(paths, key=str.lower)
    }


def _installed(package: str, pattern: str) -> list[Path]:
    return [Path(file.locate()) for file in files(package) or [] if file.match(pattern)]


def add_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    body = f"<h1>{TITLE}</h1><p>This site includes the following software, fonts and icons.</p>"
    for name, text in texts().items():
        body += f'<details class="fold licence"><summary>{escape(name)}</summary>'
        body += f"<pre>{escape(text)}</pre></details>"
    yield PAGE, {"title": TITLE, "body": body}, "page.html"


def link_page(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    link = f'<a href="{context["pathto"](PAGE)}">{TITLE}</a>'
    context["theme_extra_footer"] = f"{context.get('theme_extra_footer', '')} {link}"


def setup(app: Sphinx) -> None:
    app.connect("html-collect-pages", add_page)
    app.connect("html-page-context", link_page)
