"""The reference to the package, drawn from its docstrings, and the map that leads to it.

The source is parsed and never imported, so a build does not wait for PyTorch or need TensorFlow.
`api_groups` in `_config.yml` puts each module under a heading.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

logger = logging.getLogger(__name__)
Definition = ast.FunctionDef | ast.ClassDef
# A docstring explains an argument in a line such as "k: sweeps for each update."
ARGUMENT = re.compile(r"^(\w+(?:, \w+)*): ", re.MULTILINE)


def parse(path: Path) -> ast.Module:
    return ast.parse((path / "__init__.py" if path.is_dir() else path).read_bytes())


def defined(scope: ast.Module | ast.ClassDef) -> Iterator[Definition]:
    """The public functions and classes of a module, or the public methods of a class."""
    for node in scope.body:
        if isinstance(node, Definition) and not node.name.startswith("_"):
            yield node


def exported(path: Path) -> Iterator[Definition]:
    """What a module defines, and what a package imports from its own modules."""
    module = parse(path)
    yield from defined(module)
    for line in module.body:
        if path.is_dir() and isinstance(line, ast.ImportFrom) and line.level == 1 and line.module:
            names = {alias.name for alias in line.names}
            yield from (d for d in exported(path / f"{line.module}.py") if d.name in names)


def arguments(definition: Definition) -> str:
    """As a caller types them: with brackets and defaults, but without types or `self`."""
    if isinstance(definition, ast.ClassDef):
        for node in definition.body:
            if isinstance(node, ast.FunctionDef) and node.name == "__init__":
                return arguments(node)
        fields = [
            ast.unparse(node.target) + (f"={ast.unparse(node.value)}" if node.value else "")
            for node in definition.body
            if isinstance(node, ast.AnnAssign) and "init=False" not in ast.unparse(node)
        ]
        return f"({', '.join(fields)})" if fields else ""
    if any(ast.unparse(mark).endswith("property") for mark in definition.decorator_list):
        return ""
    given = definition.args
    given.args = [argument for argument in given.args if argument.arg not in ("self", "cls")]
    for argument in ast.walk(given):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"({ast.unparse(given)})"


def prose(documented: ast.Module | Definition) -> list[nodes.paragraph]:
    """A docstring is plain text, apart from its `code` and its lines about arguments."""
    summary, _, rest = (ast.get_docstring(documented) or "").partition("\n\n")
    paragraphs = []
    for block in filter(str.strip, [summary, *ARGUMENT.sub(r"\n\n`\1`: ", rest).split("\n\n")]):
        parts = enumerate(" ".join(block.split()).split("`"))
        inline = [nodes.literal(text=text) if i % 2 else nodes.Text(text) for i, text in parts]
        paragraphs.append(nodes.paragraph("", "", *inline))
    return paragraphs


def entries(definitions: Iterator[Definition], owner: str = "") -> list[nodes.definition_list]:
    items = []
    for definition in definitions:
        name = nodes.strong("", "", nodes.literal(text=owner + definition.name))
        term = nodes.term("", "", name)
        if typed := arguments(definition):
            term += nodes.literal(text=typed)
        body = nodes.definition("", *prose(definition))
        if isinstance(definition, ast.ClassDef):
            body += entries(defined(definition), f"{definition.name}.")
        items.append(nodes.definition_list_item("", term, body))
    return [nodes.definition_list("", *items, classes=["names"])] if items else []


class Reference(SphinxDirective):
    """Every module under its heading. Of those in the last group, only the purpose is given."""

    def run(self) -> list[nodes.Node]:
        package = Path(self.env.srcdir, "code", "boltzmann")
        found = [*package.glob("[!_]*.py"), *(p.parent for p in package.glob("*/__init__.py"))]
        paths = {path.stem: path for path in found}
        groups: list[tuple[str, str]] = self.config.api_groups
        listed = [name for _, names in groups for name in names.split()]
        if odd := sorted(n for n in {*paths, *listed} if n not in paths or listed.count(n) != 1):
            message = "api_groups in _config.yml must name each module once: see %s"
            logger.warning(message, ", ".join(odd), location=self.get_location())
        sections: list[nodes.Node] = []
        for title, names in groups:
            group = self.section(nodes.make_id(title), nodes.Text(title))
            for name in filter(paths.__contains__, names.split()):
                module = self.section(f"api-{name}", nodes.Text(f"boltzmann.{name}"))
                module += prose(parse(paths[name]))
                if title != groups[-1][0]:
                    module += entries(exported(paths[name]))
                group += module
            sections.append(group)
        return sections

    def section(self, label: str, title: nodes.Text) -> nodes.section:
        section = nodes.section("", nodes.title("", "", title), names=[label])
        self.state.document.note_explicit_target(section)
        return section


class Map(SphinxDirective):
    """The groups as a list, in which each module links to its place in the reference."""

    def run(self) -> list[nodes.Node]:
        items = []
        for title, names in self.config.api_groups:
            line = nodes.paragraph("", "", nodes.strong(text=f"{title}:"))
            for count, name in enumerate(names.split()):
                link = pending_xref("", nodes.inline(text=name), reftarget=f"api-{name}")
                link.attributes.update(
                    refdomain="std", reftype="ref", refexplicit=True, refwarn=True
                )
                line += [nodes.Text(", " if count else " "), link]
            items.append(nodes.list_item("", line))
        return [nodes.bullet_list("", *items)]


def setup(app: Sphinx) -> None:
    app.add_config_value("api_groups", [], "env")
    app.add_directive("api-reference", Reference)
    app.add_directive("package-map", Map)
