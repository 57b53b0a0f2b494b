"""The package's source, parsed but not imported, since TensorFlow may be absent."""

import ast
from functools import cache
from pathlib import Path

SUPPORT = Path(__file__).parent
CODE = SUPPORT.parents[1] / "code"


def module_name(path):
    return ".".join(path.relative_to(CODE).with_suffix("").parts).removesuffix(".__init__")


FILES = {module_name(path): path for path in sorted(CODE.glob("boltzmann/**/*.py"))}
TREES = {name: ast.parse(path.read_bytes()) for name, path in FILES.items()}


def public_definitions():
    """Each public class, function and method, by its full name."""

    def inside(parent, prefix):
        for node in parent.body:
            if isinstance(node, ast.ClassDef | ast.FunctionDef) and (
                node.name == "__init__" or not node.name.startswith("_")
            ):
                yield f"{prefix}.{node.name}", node
                if isinstance(node, ast.ClassDef):
                    yield from inside(node, f"{prefix}.{node.name}")

    return dict(pair for name, tree in TREES.items() for pair in inside(tree, name))


@cache
def imports(module, for_types=True):
    """The modules that `module` imports, anywhere in it: the package's own and others.

    for_types: whether to count those under `if TYPE_CHECKING`, which never run.
    """
    found, parts = set(), TREES[module].body
    if not for_types:
        parts = [p for p in parts if not ast.unparse(p).startswith("if TYPE_CHECKING")]
    folder = FILES[module].relative_to(CODE).parts
    for node in ast.walk(ast.Module(parts, [])):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            start = folder[: -node.level] if node.level else ()
            base = ".".join(filter(None, [*start, node.module]))
            names = (f"{base}.{alias.name}" for alias in node.names)
            found |= {name if name in FILES else base for name in names}
    return found
