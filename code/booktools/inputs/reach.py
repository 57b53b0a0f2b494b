"""Which of the package's modules a page can use, of all those that were imported for it.

An `__init__.py` imports many modules only to pass their names on. Such a module is out of reach
if neither the page nor a module within reach names it or anything that is passed on from it.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

# With these, code can get at an object without spelling its name.
REFLECTION = re.compile(
    r"\b(getattr|vars|dir|help|eval|globals)\(|__(all|dict|import|subclasses)__"
    r"|\b(inspect|importlib|pkgutil|pickle|pydoc)\b|sys\.modules|^[\w.]+\?+$",
    re.MULTILINE,
)


@cache
def parse(source: bytes) -> ast.Module:
    return ast.parse(source)


def only_defines(statement: ast.stmt) -> bool:
    """Does it merely bind names, and so leave alone whoever does not use them?"""
    match statement:
        case ast.FunctionDef(decorator_list=marks) | ast.ClassDef(decorator_list=marks):
            return not any("register" in ast.unparse(mark) for mark in marks)
        case ast.Assign() | ast.AnnAssign():
            parts = [n for n in ast.walk(statement) if isinstance(n, ast.Attribute | ast.Subscript)]
            return not any(isinstance(part.ctx, ast.Store) for part in parts)
        case ast.Expr(value=ast.Constant()):
            return True
    return False


def on_import(source: bytes) -> list[ast.stmt]:
    """What importing a module does to others: its own imports, and any side effect."""
    return [statement for statement in parse(source).body if not only_defines(statement)]


def imports(module: ast.Module) -> Iterator[tuple[str, set[str]]]:
    """Each name that an import binds, with the words of its full path."""
    for node in ast.walk(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = f"{getattr(node, 'module', '')}.{alias.name}".split(".")
                yield alias.asname or alias.name.partition(".")[0], set(path)


@cache
def mentions(source: bytes, is_package: bool) -> tuple[set[str], dict[str, set[str]]]:
    """The words by which a module uses others, and those behind each name that it passes on."""
    nodes = list(ast.walk(parse(source)))
    own = {"*", *(node.id for node in nodes if isinstance(node, ast.Name))}
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    passed: dict[str, set[str]] = {}
    for name, words in imports(parse(source)):
        (passed.setdefault(name, set()) if is_package and name not in own else used).update(words)
    return used, passed


def out_of_reach(modules: Iterable[Path], code: str) -> set[Path]:
    """Those of the imported `modules` that `code` has no way to use."""
    if REFLECTION.search(code):
        return set()
    sources = {path: path.read_bytes() for path in modules}
    links = {path: mentions(text, path.stem == "__init__") for path, text in sources.items()}
    names = {path: path.parent.name if path.stem == "__init__" else path.stem for path in sources}
    known = set().union(*(used.union(*passed.values()) for used, passed in links.values()))
    words = set(re.findall(r"\w+", code))
    for path, source in sources.items():
        acts = not all(isinstance(s, ast.Import | ast.ImportFrom) for s in on_import(source))
        if acts or names[path] not in known:  # If no import names it, it was loaded on demand.
            words.add(names[path])
    count = 0
    while count < (count := len(words)):
        for path, (used, passed) in links.items():
            if names[path] in words:
                words.update(used, *(passed[name] for name in passed.keys() & words))
    return {path for path in sources if names[path] not in words}
