"""Markdown tables: all of them in docs/timings.md, and a few rows in docs/speed.md."""

import os
import platform
import re
from importlib.metadata import distributions
from pathlib import Path

from boltzmann._core.storage import replacing
from experiments.record import processor_name

from .timing import Row

DOCS = Path(__file__).resolve().parents[2] / "docs"
OPENING = """# Timings

`python -m benchmarks --write NAME` writes the table NAME here, so do not edit this page.
[speed.md](speed.md) says how they are measured."""

# How the rows of the table `peers` that speed.md shows begin.
HEADLINES = (
    "MNIST, 128 hidden, batch 20, PCD-1",
    "MNIST, 500 hidden, batch 128, PCD-1",
    "Dense, 500 hidden, batch 128, PCD-1",
    "CD-10, 500 hidden",
    "To the peer's best",
    "Exact log Z",
    "Pseudo-likelihood",
    "AIS",
    "Likelihood weighting",
    "CD-1, 500 hidden, batch 100, GPU",
)
HEADLINE_PLACE = re.compile(r"(?s)(?<=<!-- headlines -->\n).*(?=\n<!-- /headlines -->)")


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


def written() -> dict[str, str]:
    """The text of each table in timings.md, by name."""
    page = DOCS / "timings.md"
    sections = page.read_text(encoding="utf-8").split("\n## ")[1:] if page.exists() else []
    return dict(section.strip().split("\n\n", 1) for section in sections)


def rows_of(text: str) -> list[Row]:
    """The cells of a written table, from its header on."""
    return [row[2:-2].split(" | ") for row in text.splitlines() if row.startswith("| ")]


def headlines(peers: str) -> str:
    """The rows of `HEADLINES` on one thread, and how many of all the rows miss their targets."""
    header, *rows = (row[:4] for row in rows_of(peers))
    shown = [line(row) for row in rows if row[0].startswith(HEADLINES)]
    measured = [row[3] for row in rows if "×" in row[3]]
    missed = sum("missed" in cell for cell in measured)
    count = f"Of all {len(measured)} rows measured on one thread, {missed} miss their targets."
    return "\n".join([peers.splitlines()[0], "", *heading(header), *shown, "", count])


def write(name: str, lines: list[str]) -> None:
    """Replace one table in timings.md, and the headlines if they come from it."""
    tables = written() | {name: "\n".join(lines)}
    sections = [f"## {title}\n\n{text}" for title, text in tables.items()]
    _save(DOCS / "timings.md", "\n\n".join([OPENING, *sections]) + "\n")
    if name == "peers":
        page = (DOCS / "speed.md").read_text(encoding="utf-8")
        before, after = HEADLINE_PLACE.split(page)
        _save(DOCS / "speed.md", before + headlines(tables[name]) + after)


def _save(page: Path, text: str) -> None:
    with replacing(page) as file:
        file.write(text.encode())
