"""Markdown tables, and their places in docs/speed.md."""

import os
import platform
import re
from importlib.metadata import distributions
from pathlib import Path

from boltzmann._core.storage import replacing
from experiments.record import processor_name

from .timing import Row

PAGE = Path(__file__).resolve().parents[2] / "docs" / "speed.md"


def line(row: Row) -> str:
    return f"| {' | '.join(row)} |"


def heading(header: Row) -> list[str]:
    return [line(header), "|---" * len(header) + "|"]


def provenance(command: str, packages: list[str]) -> str:
    """The command, the hardware and the versions."""
    found = [one for name in packages for one in distributions(name=name)]
    versions = ", ".join(f"{one.name} {one.version}" for one in found)
    hardware = f"{processor_name()}, {os.cpu_count()} cores"
    return f"`{command}` on {hardware}; Python {platform.python_version()}, {versions}."


def write(name: str, lines: list[str], page: Path) -> None:
    """Put the lines between `<!-- name -->` and `<!-- /name -->`."""
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    parts = re.split(f"(?s){start}.*{end}", page.read_text(encoding="utf-8"))
    if len(parts) != 2:
        raise ValueError(f"{page} needs the lines {start} and {end}")
    with replacing(page) as file:
        file.write("\n".join([parts[0] + start, *lines, end + parts[1]]).encode())
