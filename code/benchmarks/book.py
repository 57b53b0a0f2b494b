"""The slow group: each exercise's checks, each notebook, and the cold and warm build."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import nbformat
from threadpoolctl import threadpool_limits

from boltzmann.checks import sources
from boltzmann.checks.verdicts import RIGHT, judge
from booktools import pages
from booktools.exercises.audit import solved
from booktools.exercises.source import read

from .calls import isolated
from .timing import Options, Row, Table, duration, timed

ROOT = Path(__file__).resolve().parents[2]


def _checks(name: str, path: Path, options: Options) -> list[Row]:
    """Each check, run on the solution."""
    names, times = solved(name), []
    with threadpool_limits(1):
        for part in (part for part in read(path).parts if part.check):
            answers = [names[function] for function in part.names]
            seconds, verdict = timed(partial(judge, part.check, answers), options)
            if verdict.outcome != RIGHT:
                raise ValueError(f"{name}, part {part.number}: {verdict.reason}")
            times.append(duration(seconds))
    return [[f"{sources.label(path)}, {name}", ", ".join(times)]] if times else []


def _notebook(path: Path, options: Options) -> list[Row]:
    """Run All, on one thread."""
    usage = pages.measure(nbformat.read(path, 4), path, ROOT)
    return [[path.stem, *re.findall(r"[\d.]+", usage)]]


def _build(options: Options) -> list[Row]:
    """In a copy of the book, by the clock on the wall."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(
            ROOT, Path(folder, "book"), ignore=shutil.ignore_patterns(".*", "_build")
        )
        rows = []
        for work, target in [("Cold build", 240), ("After a prose edit", 20)]:
            start = time.perf_counter()
            command = [str(Path(sys.executable).with_name("jupyter-book")), "build", "--quiet", "."]
            subprocess.run(command, cwd=copy, check=True, stdout=subprocess.DEVNULL)
            seconds = time.perf_counter() - start
            rows.append([work, f"{target} s", duration(seconds) + ", missed" * (seconds > target)])
            with (copy / "chapters" / "energy.md").open("a", encoding="utf-8") as page:
                page.write("\nOne more sentence.\n")
    return rows


CHECKS = Table(
    ["Exercise", "Each check, on the solution"],
    {
        f"check-{name}": partial(isolated, _checks, name, path)
        for name, path in sources.files(sources.FOLDER).items()
    },
)
NOTEBOOKS = Table(
    ["Notebook", "Wall, s", "Processor, s", "Peak, MB"],
    {
        f"notebook-{path.stem}": partial(_notebook, path)
        for path in sorted(ROOT.glob("notebooks/**/*.ipynb"))
        if ".ipynb_checkpoints" not in path.parts
    },
)
BUILD = Table(["Build", "Target", "Time"], {"build": _build})
