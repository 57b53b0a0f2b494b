"""A cell that brings along the modules which a page imports from beside itself.

A notebook is opened far from its page: in notebooks/, as a download or on Colab.
"""

import re
from pathlib import Path

from booktools.notebooks.cells import Json, code_cell

IMPORT = re.compile(r"^[ \t]*(?:from +(\w+)|import +([\w., ]+))", re.MULTILINE)
UNPACK = """\
import sys
import tempfile
from pathlib import Path


def _unpack(files):
    folder = Path(tempfile.mkdtemp())
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    sys.path.insert(0, str(folder))


_unpack({{
{files}}})"""


def imported(code: str, folder: Path) -> dict[str, str]:
    """The text of each file in `folder` that `code` imports, directly or not, by its path there."""
    found: dict[str, str] = {}
    texts = [code]
    while texts:
        lists = ",".join(map("".join, IMPORT.findall(texts.pop())))
        for name in re.findall(r"(?:^|,) *(\w+)", lists):
            for path in sorted([*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]):
                if (file := path.relative_to(folder).as_posix()) not in found:
                    found[file] = path.read_text(encoding="utf-8-sig")
                    texts.append(found[file])
    return found


def literal(text: str) -> str:
    """A string as Python source, in which it keeps its lines."""
    escaped = text.replace("\\", "\\\\").replace("'''", r"\'\'\'")
    return f"'''\\\n{escaped.rstrip()}\n'''"


def module_cells(cells: list[Json], folder: Path) -> list[Json]:
    """The cell that must run before `cells`, of a page in `folder`, if they need one."""
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    if not (modules := imported(code, folder)):
        return []
    files = "".join(f"{name!r}: {literal(text)},\n" for name, text in modules.items())
    return [code_cell(UNPACK.format(files=files), f"This page's own code: {', '.join(modules)}")]
