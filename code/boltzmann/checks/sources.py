"""Find and parse the exercises' files, `exercises/<kind>/<number>-<name>.md`.

The wheel holds the same files with all but the checks left out.
"""

import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
INSTALLED = PACKAGE / "exercises"
FOLDER = INSTALLED if INSTALLED.is_dir() else PACKAGE.parents[1] / "exercises"
PYTHON = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def files(folder: Path) -> dict[str, Path]:
    """Each exercise's file by its name, in order of kind and number."""
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("*/[!.]*-*.md")):
        name = path.stem.partition("-")[2]
        if found.setdefault(name, path) != path:
            raise ValueError(f"{found[name]} and {path} have the same name, {name}")
    return found


def label(path: Path) -> str:
    """What the book calls an exercise: warm-up/06-free-energy.md is Warm-up 6."""
    return f"{path.parent.name.capitalize()} {path.stem.partition('-')[0].lstrip('0')}"


def sections(text: str, marker: str) -> tuple[str, list[tuple[str, str]]]:
    """The text before the first heading of one level, and each such heading with its text."""
    first, *rest = map(str.strip, re.split(rf"^{marker} (.*)$", text, flags=re.MULTILINE))
    return first, list(zip(rest[::2], rest[1::2], strict=True))


def checks(path: Path) -> dict[int, str]:
    """The code of each check in an exercise, by the number of its part."""
    parts = sections(path.read_text(encoding="utf-8"), "##")[1]
    return {
        number: code[1]
        for number, (_, part) in enumerate(parts, 1)
        for heading, text in sections(part, "###")[1]
        if heading.startswith("Check") and (code := PYTHON.search(text))
    }
