"""Run a page and record the state of its inputs, or say whether a record still holds."""

import ast
import hashlib
import json
import re
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import distributions, packages_distributions
from pathlib import Path
from tempfile import gettempdir

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from booktools import kernel
from booktools.inputs import reach, watcher

# The state of each input, by its kind and then its name. Paths in the book are relative to it.
Record = dict[str, dict[str, str]]
WATCHER = f"__import__('importlib').import_module('{watcher.__name__}')"
LIBRARIES = Path(sysconfig.get_path("purelib"))
# Versions stand for the files of Python and its libraries. The last three hold no real files.
UNWATCHED = (
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    *("/proc/", "/sys/", "/dev/"),
)
QUOTED_FILE = re.compile(r"""["']([\w./ -]{1,200}\.\w+)["']""")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@cache
def versions() -> dict[str, str]:
    installed = reversed(list(distributions()))  # The first on the path is the one in use.
    return {"Python": sys.version} | {found.name: found.version for found in installed}


providers = cache(packages_distributions)


def contents(path: Path) -> str:
    return digest(path.read_bytes()) if path.is_file() else "no file"


def entries(folder: Path) -> str:
    return digest(
        ascii(sorted({path.name for path in folder.glob("*")} - {"__pycache__"})).encode()
    )


def presence(path: Path) -> str:
    return "folder" if path.is_dir() else str(path.stat().st_size) if path.exists() else ""


def module_there(stem: Path) -> str:
    return "file" * Path(f"{stem}.py").is_file() + "folder" * stem.is_dir()


def effects(path: Path) -> str:
    return digest(ascii([ast.dump(line) for line in reach.on_import(path.read_bytes())]).encode())


def whole(folder: Path) -> str:
    paths = sorted(path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return digest(ascii([(str(p.relative_to(folder)), contents(p)) for p in paths]).encode())


STATES: dict[str, Callable[[Path], str]] = {
    state.__name__: state for state in (contents, entries, presence, module_there, effects, whole)
}


def state(kind: str, name: str, book: Path) -> str:
    if kind == "version":
        return versions().get(name, "")
    try:
        return STATES[kind](book / name)
    except (OSError, SyntaxError, ValueError) as error:
        return type(error).__name__


def checker(book: Path) -> Callable[[Record], bool]:
    """A test of whether a record holds. It looks at each input once, so make one for each build."""
    now = cache(lambda kind, name: state(kind, name, book))
    return lambda record: all(
        now(kind, name) == then for kind in record for name, then in record[kind].items()
    )


def files_used(
    seen: dict[str, list[str]], code: str, folder: Path, book: Path
) -> Iterator[tuple[str, Path]]:
    """Each path on which the outputs of `code`, run in `folder`, depend, and in what way."""
    read, imported, listed, sought = (
        {Path(name) for name in seen[kind] if not name.startswith(UNWATCHED)}
        for kind in ("read", "imported", "listed", "sought")
    )
    # A library may open a file from C, unseen.
    read |= {folder / name for name in QUOTED_FILE.findall(code)}
    package = {path for path in imported if path.is_relative_to(book / "code" / "boltzmann")}
    package = set(filter(Path.is_file, package))
    scripts = [p for p in (read | imported) - package if p.suffix in (".py", ".md", ".ipynb")]
    texts = [path.read_text("utf-8", "replace") for path in scripts if path.is_file()]
    unused = reach.out_of_reach(package, "\n".join([code, *texts])) - read
    tools = {Path(kernel.__file__), *Path(__file__).parent.glob("*.py")}
    yield from (("contents", path) for path in (read | imported | tools) - unused)
    yield from (("effects", path) for path in unused)
    yield from (("entries", path) for path in listed)
    scratch = {path for path in sought if path.parent == Path(gettempdir())}
    yield from (("presence", path) for path in sought - imported - scratch)
    # A new module may take the place of another, or be one that the page tried to import.
    for name in filter(str.isidentifier, {*seen["names"], *seen["loaded"]}):
        places = [folder, book / "code", *[LIBRARIES] * (name not in seen["loaded"])]
        yield from (("module_there", place / name) for place in places)
    if seen["programs"]:  # What another process reads cannot be seen.
        yield from (("whole", path) for path in (folder, book / "code", book / "data"))


def run(notebook: NotebookNode, path: Path, book: Path) -> Record:
    """Fill in the outputs of the page at `path`, and return what they depend on."""
    book, start = book.resolve(), time.time()
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    first, last = (new_code_cell(f"{WATCHER}.{step}()") for step in ("start", "report"))
    cells, notebook.cells = notebook.cells, [first, *notebook.cells, last]
    try:
        kernel.run(notebook, path, book, site=True)
    finally:
        notebook.cells = cells
    seen = json.loads("".join(output.text for output in last.outputs).splitlines()[-1])
    libraries = [library for name in seen["loaded"] for library in providers().get(name, [])]
    record = {"version": {name: state("version", name, book) for name in ["Python", *libraries]}}
    for kind, file in files_used(seen, code, path.parent.resolve(), book):
        name = (file.relative_to(book) if file.is_relative_to(book) else file).as_posix()
        found = state(kind, name, book)
        read = kind in ("contents", "effects") and str(file) not in seen["written"]
        if read and state("presence", name, book).isdecimal():
            found += " but edited meanwhile" * (start < file.stat().st_mtime <= time.time())
        record.setdefault(kind, {})[name] = found
    return record
