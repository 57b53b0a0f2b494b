"""The reference to the package, which autodoc writes, and the map that leads to it.

`api_groups` in `_config.yml` puts modules under headings. Those that it omits come last.
"""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.ext.autodoc.mock import mock
from sphinx.util.docutils import SphinxDirective

from booktools import contents
from booktools.site.api import docstrings, names

OPTIONS = {
    "class": " :members:\n :undoc-members:\n :inherited-members:\n :special-members: __call__",
    "function": "",
    "data": " :no-value:",  # It may be a path on the computer that builds the book.
}


def inner_modules(book: Path, package: str) -> list[str]:
    """Those inside a subpackage from which a page imports, such as fast.tensors."""
    paths = [page.path for page in contents.pages(book) if page.path.is_file()]
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return sorted(set(re.findall(rf"^from {package}\.([a-z]\w*\.[\w.]+) import", text, re.M)))


def choose_headings(app: Sphinx, config: Config) -> None:
    """Sphinx reads the pages again when this setting changes, as it does with a new module."""
    folders = import_module(config.api_package).__path__
    found = [module.name for module in pkgutil.iter_modules(folders) if module.name[0] != "_"]
    groups = {title: listed.split() for title, listed in config.api_groups}
    groups["Other modules"] = [n for n in found if not any(n in g for g in groups.values())]
    modules = sorted([*found, *inner_modules(Path(app.srcdir), config.api_package)])
    for title, group in groups.items():
        groups[title] = [m for name in group for m in modules if m.partition(".")[0] == name]
    config.api_headings = [(title, group) for title, group in groups.items() if group]


class Reference(SphinxDirective):
    """The package's own names, and then every module under its heading."""

    def run(self) -> list[nodes.Node]:
        package, headings = self.config.api_package, self.config.api_headings
        with mock(self.config.autodoc_mock_imports):
            top = import_module(package)
            modules = [import_module(f"{package}.{n}") for _, group in headings for n in group]
        for path in Path(top.__path__[0]).rglob("*.py"):
            self.env.note_dependency(str(path))
        self.entries = names.entries([*modules, top])
        sections = [self.module(package, "api-everyday", "The everyday names")]
        for title, group in headings:
            sections.append(self.section(nodes.make_id(title), title))
            for name in group:
                sections[-1] += self.module(f"{package}.{name}", f"api-{name}", f"{package}.{name}")
        return list(sections)

    def module(self, name: str, label: str, title: str) -> nodes.section:
        own, borrowed = self.entries[name]
        blocks = [f".. automodule:: {name}"]
        if borrowed:
            links = ", ".join(f":py:obj:`{alias} <{path}>`" for alias, path in borrowed.items())
            blocks.append(f"{'Also import' if own else 'Import'} from ``{name}``: {links}.")
        for path, kind in own.items():
            blocks.append(f".. auto{kind}:: {path}\n{OPTIONS[kind]}")
        section = self.section(label, title)
        section += self.parse_text_to_nodes("\n\n".join(["```{eval-rst}", *blocks, "```"]))
        return section

    def section(self, label: str, title: str) -> nodes.section:
        section = nodes.section("", nodes.title(text=title), names=[label])
        self.state.document.note_explicit_target(section)
        return section


class Map(SphinxDirective):
    """The groups as a list, in which each module links to its place in the reference."""

    def run(self) -> list[nodes.Node]:
        items = []
        for title, group in self.config.api_headings:
            line = nodes.paragraph("", "", nodes.strong(text=f"{title}:"))
            for count, name in enumerate(name for name in group if "." not in name):
                # In a book without the reference, such a link is plain text.
                target = {"reftype": "mod", "reftarget": f"{self.config.api_package}.{name}"}
                link = pending_xref("", nodes.inline(text=name), refdomain="py", **target)
                line += [nodes.Text(", " if count else " "), link]
            items.append(nodes.list_item("", line))
        return [nodes.bullet_list("", *items)]


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.setup_extension("sphinx.ext.napoleon")
    app.add_config_value("api_package", "boltzmann", "env")
    app.add_config_value("api_groups", [], "env")
    app.add_config_value("api_headings", [], "env")
    app.add_directive("api-reference", Reference)
    app.add_directive("package-map", Map)
    app.connect("config-inited", choose_headings)
    app.connect("autodoc-skip-member", names.is_foreign)
    app.connect("autodoc-process-signature", docstrings.tidy_signature)
    app.connect("autodoc-process-docstring", docstrings.convert, priority=400)  # Before napoleon.
