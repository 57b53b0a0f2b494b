"""Hatch's build hook: put Vega and the exercises' checks, but no solutions, into the wheel."""

import os
import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def checks_alone(code: dict[int, str]) -> str:
    """An exercise's file with nothing in it but its checks, given by the numbers of their parts."""
    return "".join(
        f"## Part {n}\n" + (f"### Check\n```python\n{code[n]}```\n" if n in code else "")
        for n in range(1, max(code, default=0) + 1)
    )


class Checks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = TemporaryDirectory()
        kit = Path(self.root, "code", "boltzmann", "demos", "kit")
        vega = Path(kit if version == "editable" else self.folder.name, "vega.js")
        script = runpy.run_path(f"{self.root}/code/booktools/vega.py")["script"]
        vega.write_text(script(lite=True), encoding="utf-8")
        if version == "editable":  # It reads the checkout's own files.
            self.link(build_data)
            return
        build_data["force_include"][str(vega)] = "boltzmann/demos/kit/vega.js"
        # The package cannot be imported here, where NumPy is not installed.
        sources = runpy.run_path(f"{self.root}/code/boltzmann/checks/sources.py")
        for path in sources["files"](Path(self.root, "exercises")).values():
            copy = Path(self.folder.name, path.name)
            copy.write_text(checks_alone(sources["checks"](path)), encoding="utf-8")
            build_data["force_include"][str(copy)] = (
                f"boltzmann/exercises/{path.parent.name}/{path.name}"
            )

    def link(self, build_data: dict[str, Any]) -> None:
        """Name `code/` in ASCII. Hatch would use UTF-8, on which Python may fail to start."""
        self.build_config.set_exclude_all()  # Hatch then finds no folder to name.
        code, link = os.fsencode(Path(self.root, "code")), Path(self.folder.name, "boltzmann.pth")
        link.write_text(f"import os, sys; sys.path.append(os.fsdecode({code!r}))\n", "ascii")
        build_data["force_include_editable"][str(link)] = link.name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
